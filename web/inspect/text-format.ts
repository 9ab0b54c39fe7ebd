// An Example or a SequenceExample as Python prints it, in protobuf's text format.

import { decodeText } from "#internal";
import { encodeExample, encodeSequenceExample, type Feature, type Kind } from "tensorwire";
import { unescaped } from "./literals.js";

/** Each field with all its values. A scalar is its token. */
type Message = Map<string, (Message | string)[]>;

const TOKEN = /"(?:[^"\\\n]|\\.)*"|[\w.+-]+|[^\s,:;]/g;
const START = /\b(features|context|feature_lists)\s*\{/;

function parse(text: string): Message {
  const open: Message[] = [new Map<string, string[]>()];
  let [name, isInList] = [undefined as string | undefined, false];
  for (const [token] of text.matchAll(TOKEN)) {
    const message = open.at(-1)!;
    if (token === "[" || token === "]") {
      isInList = token === "[";
      if (!isInList) name = undefined;
    } else if (name === undefined) {
      if (token !== "}") name = token;
      else if (open.length > 1) open.pop();
    } else {
      const value: Message | string = token === "{" ? new Map() : token;
      (message.get(name) ?? message.set(name, []).get(name)!).push(value);
      if (value instanceof Map) open.push(value);
      if (!isInList) name = undefined;
    }
  }
  if (open.length > 1) throw new Error("This print of an Example is cut off.");
  return open[0]!;
}

const messagesAt = (message: Message | undefined, name: string): Message[] =>
  (message?.get(name) ?? []).filter((value) => value instanceof Map);

function stringOf(token: unknown): Uint8Array {
  if (typeof token !== "string" || !/^".*"$/.test(token))
    throw new Error(`In this print of an Example, ${String(token)} is no string.`);
  return unescaped(new TextEncoder().encode(token.slice(1, -1)));
}

function numberOf(token: unknown): number {
  const number = Number(String(token).replace(/inf$/, "Infinity"));
  if (!Number.isNaN(number) || /^-?nan$/.test(String(token))) return number;
  throw new Error(`In this print of an Example, ${String(token)} is no number.`);
}

function featureOf(feature: Message | undefined): Feature {
  const [list] = feature?.keys() ?? [];
  const tokens = messagesAt(feature, list!)[0]?.get("value") ?? [];
  if (list === "bytes_list") return tokens.map(stringOf);
  if (list === "float_list") return Float32Array.from(tokens, numberOf);
  return list === "int64_list" ? BigInt64Array.from(tokens as string[], BigInt) : null;
}

/** Undefined if the text is no such print. */
export function fromTextFormat(text: string): Uint8Array | undefined {
  const start = text.search(START);
  if (start < 0 || /['"]/.test(text.slice(0, start).replace(/\w'\w/g, ""))) return undefined;
  const root = parse(text.slice(start));
  if ((root.get("features") ?? root.get("context") ?? []).length > 1)
    throw new Error("These are prints of several Examples; paste one.");
  const kinds: Record<string, Kind> = {};
  const entries = <T>(
    part: string,
    field: string,
    valueOf: (value?: Message) => T,
  ): Record<string, T> =>
    Object.fromEntries(
      messagesAt(messagesAt(root, part)[0], field).map((entry) => {
        const name = decodeText(stringOf(entry.get("key")?.[0] ?? '""'));
        const value = valueOf(messagesAt(entry, "value")[0]);
        if (Array.isArray(value) && part !== "feature_lists") kinds[name] = "bytes";
        return [name, value];
      }),
    );
  if (root.has("features"))
    return encodeExample(entries("features", "feature", featureOf), { kinds });
  const context = entries("context", "feature", featureOf);
  const featureLists = entries("feature_lists", "feature_list", (list) =>
    messagesAt(list, "feature").map(featureOf),
  );
  return encodeSequenceExample({ context, featureLists }, { kinds });
}
