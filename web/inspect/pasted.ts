// Records and tensors as programs print them: base64, hex, the literals of Python, NumPy and tf.print,
// protobuf's text format, or JSON.

import { fromBase64, grouped, tryDecodeText } from "#internal";
import { countRecords, encodeExample, findTensors } from "tensorwire";
import { framed } from "./frames.js";
import { type Literal, literalsIn } from "./literals.js";
import { asRecordFile } from "./loose.js";
import { recordsOfJson } from "./tables.js";
import { fromTextFormat } from "./text-format.js";

type Values = (Uint8Array | undefined)[];

/** What a terminal puts in place of a byte that is not UTF-8. */
const LOST = "\ufffd";
const ADVICE = "print(x.numpy().tolist()) loses nothing.";

function fromHex(text: string): Uint8Array | undefined {
  const digits = text.replace(/0x|\\x|[:\s]/gi, "");
  if (digits.length % 2 !== 0 || /[^\da-f]/i.test(digits)) return undefined;
  return new Uint8Array(digits.length / 2).map((_, i) =>
    parseInt(digits.slice(2 * i, 2 * i + 2), 16),
  );
}

/** Takes the standard and the URL-safe alphabet. */
export function anyBase64(text: string): Uint8Array | undefined {
  try {
    return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}

function joined(parts: Uint8Array[]): Uint8Array {
  const all = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/** Python joins literals that have no comma between them, and NumPy prints separate values so. */
function* quotedReadings(literals: Literal[]): Generator<Values> {
  const runs: Literal[][] = [];
  for (const one of literals) {
    if (one.isAdjacent && runs.length > 0) runs.at(-1)!.push(one);
    else runs.push([one]);
  }
  for (const groups of [literals.map((one) => [one]), runs, [literals]]) {
    const values = groups.map((group) => joined(group.map(({ bytes }) => bytes)));
    yield values;
    if (literals.some(({ latin1 }) => latin1))
      yield groups.map((group) => joined(group.map(({ bytes, latin1 }) => latin1 ?? bytes)));
    const texts = values.map((value) => tryDecodeText(value) ?? "?");
    for (const decode of [fromHex, anyBase64]) yield texts.map(decode);
  }
}

/** A line break may part two values or wrap one, and so may a comma or a space. Words may come first. */
function* bareReadings(text: string): Generator<Values> {
  for (const rest of new Set([text, text.replace(/^[^:\n]* [^:\n]*:\s/, "")])) {
    const bare = rest.replace(/[[\]()]/g, "");
    for (const decode of [fromHex, anyBase64]) {
      for (const parts of [bare.split(/\n/), bare.split(/,/), bare.split(/[\s,]/), [bare]])
        yield parts
          .map((part) => part.replace(/[\s,]/g, ""))
          .filter(Boolean)
          .map(decode);
    }
  }
}

/** A dict of tensors is a record with a feature for each. */
function recordOfDict(literals: Literal[]): Uint8Array | undefined {
  const features = new Map<string, Uint8Array[]>();
  for (const { key, bytes } of literals) {
    if (key === undefined) return undefined;
    (features.get(key) ?? features.set(key, []).get(key)!).push(bytes);
  }
  const record = encodeExample(Object.fromEntries(features));
  return findTensors(record).length > 0 ? record : undefined;
}

/** The bytes of a TFRecord file, and what is doubtful about them. */
export async function readPasted(
  text: string,
): Promise<{ data: Uint8Array<ArrayBuffer>; warnings: string[] }> {
  const lost = text.split(LOST).length - 1;
  if (lost > 0)
    throw new Error(
      `The terminal has replaced ${grouped(lost)} of the bytes with ${LOST}. ${ADVICE}`,
    );
  const printed = fromTextFormat(text);
  if (printed) return { data: await framed([printed]), warnings: [] };
  if (/^\s*\{\s*"/.test(text)) return recordsOfJson(text);

  const { literals, around, isCut } = literalsIn(text);
  if (/\.\.\.|…/.test(around))
    throw new Error(
      `This print is shortened: "..." stands for values that were left out. ${ADVICE}`,
    );
  const warnings =
    isCut || around.split("[").length > around.split("]").length
      ? ["The text is cut off, so values are missing at its end."]
      : [];
  const dict = literals.length > 0 && recordOfDict(literals);
  if (dict) return { data: await framed([dict]), warnings };

  const lists: Uint8Array[][] = [];
  for (const reading of literals.length > 0 ? quotedReadings(literals) : bareReadings(text)) {
    if (reading.length === 0 || !reading.every(Boolean)) continue;
    const values = reading as Uint8Array<ArrayBuffer>[];
    const isFile = values.length === 1 && (await countRecords(values[0]!).catch(() => 0)) > 0;
    const data = isFile ? values[0] : await asRecordFile(values);
    if (data) return { data, warnings };
    lists.push(values);
  }
  if (lists.length === 0 && !isCut)
    throw new Error("This is not base64, hex, a Python bytes literal or a print of an Example.");
  for (const values of lists.filter(({ length }) => length > 2)) {
    const data = await asRecordFile(values.slice(0, -1));
    if (data)
      return {
        data,
        warnings: [...warnings, "The last value is not a whole tensor, and was left out."],
      };
  }
  throw new Error(
    ["These bytes are not a serialized tensor, a sparse triple or an Example.", ...warnings].join(
      " ",
    ),
  );
}
