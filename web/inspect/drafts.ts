// What is typed in the builder, to records and back.

import { decodeText, fromBase64, toBase64 } from "#internal";
import {
  type DType,
  encodeExample,
  type Nested,
  readJsonLines,
  readRecords,
  serializeSparse,
  type SparseTensor,
  sparseTensor,
  tensor,
  TensorwireError,
  toJS,
} from "tensorwire";
import { indexOf, wholeText } from "../shared/entries.js";
import { asText, count } from "../shared/format.js";
import type { Draft, Mistake, SparseDraft, TensorModel } from "../shared/model.js";
import { sourceOf } from "./frames.js";
import { unescaped } from "./literals.js";
import { recordsOfJson, TYPED } from "./tables.js";

/** A text box stays usable up to about this. */
const LONGEST_DRAFT = 2 ** 21;
/** The feature that holds a tensor which is saved by itself. */
export const TENSOR_NAME = "x";

export class DraftError extends Error {
  constructor(readonly mistake: Mistake) {
    super(mistake.reason);
  }
}

const reasonOf = (error: unknown): string =>
  error instanceof TensorwireError ? error.reason : (error as Error).message;

function integersIn(text: string, what: string): bigint[] {
  const words = text.split(/[\s,×[\]()]+|(?<=[\d\s])x/).filter(Boolean);
  const odd = words.find((word) => !/^-?\d+$/.test(word));
  if (odd !== undefined) throw new Error(`${what} is whole numbers, and ${odd} is not one`);
  const numbers = words.map(BigInt);
  tensor(numbers, "int64");
  return numbers;
}

function realIn(text: string): number {
  const number = Number(text.replace(/inf(inity)?$/i, "Infinity") || NaN);
  if (Number.isNaN(number) && !/^\+?nan$/i.test(text))
    throw new Error(text === "" ? "a value is missing" : `${text} is no number`);
  return number;
}

/** Bare, quoted as in JSON or Python, or as `cat` prints bytes. */
function stringIn(text: string): Nested {
  const base64 = /^\{\s*"base64"\s*:\s*"(.*)"\s*\}$/.exec(text)?.[1];
  if (base64 !== undefined) return fromBase64(base64);
  if (text.startsWith('"')) return JSON.parse(text) as string;
  const literal = /^b?(['"])(.*)\1$/.exec(text)?.[2];
  return literal === undefined ? text : unescaped(new TextEncoder().encode(literal));
}

/** As Python prints it: 1, 2j or (1+2j). */
function complexIn(text: string): number[] {
  const bare = text.replace(/[()\s]/g, "");
  const [, real = "0", imaginary] = /^(.*[^e](?=[+-]))?(.+)j$/i.exec(bare) ?? [];
  return imaginary === undefined ? [realIn(bare), 0] : [realIn(real), realIn(imaginary)];
}

function valueIn(text: string, dtype: DType): Nested {
  if (dtype === "string") return stringIn(text);
  if (dtype === "bool" && /^(true|false)$/i.test(text)) return /^t/i.test(text);
  if (dtype.includes("int")) {
    const isDigits = /^[+-]?\d+$/.test(text);
    if (!isDigits && Math.abs(realIn(text)) > Number.MAX_SAFE_INTEGER)
      throw new Error(`write ${text} with all its digits`);
    return isDigits ? BigInt(text) : realIn(text);
  }
  const typed = dtype.startsWith("complex") ? complexIn(text) : [realIn(text)];
  const value = typed.length > 1 ? typed : typed[0]!;
  // The dtype says to round, but not to lose the number.
  const stored = (toJS(tensor([value], dtype)) as unknown[]).flat().map(Number);
  const isOrdinary = (number: number): boolean => number !== 0 && Number.isFinite(number);
  const lost = stored.find((number, i) => isOrdinary(typed[i]!) && !isOrdinary(number));
  if (lost !== undefined) throw new Error(`${text} would become ${lost} as ${dtype}`);
  return value;
}

/** Indices stay as they are typed, right or wrong, as they do in TensorFlow. */
function sparseIn({ text, shape, dtype }: SparseDraft): SparseTensor {
  const within = <T>(place: Omit<Mistake, "reason">, read: () => T): T => {
    try {
      return read();
    } catch (error) {
      throw new DraftError({ ...place, reason: reasonOf(error) });
    }
  };
  const sizes = within({ field: "shape" }, () => integersIn(shape, "a shape"));
  if (sizes.some((size) => size < 0n))
    throw new DraftError({ field: "shape", reason: "a size cannot be negative" });
  const [indices, values]: [bigint[][], Nested[]] = [[], []];
  for (const [i, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    within({ field: "text", line: i + 1 }, () => {
      const sign = line.indexOf("=");
      if (sign < 0) throw new Error("write an index, = and a value, as in 0, 2 = 1.5");
      const index = integersIn(line.slice(0, sign), "an index");
      if (index.length !== sizes.length)
        throw new Error(
          `this index has rank ${index.length}, and the shape has rank ${sizes.length}`,
        );
      const value = valueIn(line.slice(sign + 1).trim(), dtype);
      tensor([value], dtype);
      indices.push(index);
      values.push(value);
    });
  }
  return sparseTensor(indices, values, sizes, dtype);
}

async function recordsIn(data: Uint8Array): Promise<Uint8Array[]> {
  const records: Uint8Array[] = [];
  for await (const record of readRecords(data)) records.push(record);
  return records;
}

/** The import names the line on which a record begins, so the feature's own is looked for from there. */
function mistakeInJson(text: string, error: unknown): Mistake {
  const [, start = "1", reason = ""] = /^(?:line (\d+): )?(.*)/s.exec(reasonOf(error))!;
  const name = error instanceof TensorwireError ? error.feature?.split("/").at(-1) : undefined;
  const own = text
    .split("\n")
    .findIndex((line, i) => i + 1 >= Number(start) && line.includes(JSON.stringify(name)));
  const line = name === undefined || own < 0 ? Number(start) : own + 1;
  return { field: "text", line, reason: reason.replace(/( in line \d+)?; [^;]*--.*/s, "") };
}

/** Throws a DraftError for a mistake. A sparse tensor is an Example with that as its one feature. */
export async function recordsOfDraft(
  draft: Draft,
): Promise<{ records: Uint8Array[]; notes: string[] }> {
  if (draft.kind === "Sparse tensor")
    return {
      records: [encodeExample({ [TENSOR_NAME]: serializeSparse(sparseIn(draft)).values })],
      notes: [],
    };
  const { data, warnings } = await recordsOfJson(draft.text).catch((error: unknown) => {
    throw new DraftError(mistakeInJson(draft.text, error));
  });
  const records = await recordsIn(data);
  if (records.length === 0)
    throw new DraftError({ field: "text", line: 1, reason: "type an object" });
  return {
    records,
    notes: warnings.map((text) => text.replace(new RegExp(`^${TYPED}: (line \\d+: )?`), "")),
  };
}

/** Each member of an object on a line of its own, down to a depth. */
function indented(json: string, deepest: number): string {
  const open: string[] = [];
  const line = (): string =>
    open.length <= deepest && open.at(-1) === "{" ? `\n${"  ".repeat(open.length)}` : "";
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|[{}[\],:]/g, (token) => {
    if (token === "{" || token === "[") return (open.push(token), token + line());
    if (token === "}" || token === "]") {
      const end = line().slice(0, -2);
      return (open.pop(), end + token);
    }
    return token === "," || token === ":" ? token + ((token === "," && line()) || " ") : token;
  });
}

function shortEnough(text: string): string {
  if (text.length <= LONGEST_DRAFT) return text;
  throw new Error(
    `That is too large to edit, at ${count(text.length)} characters. Slice it first, or use convert.`,
  );
}

/** In protobuf's own JSON where the plain form would lose something, such as the kind of an empty list. */
export async function draftOfRecord(record: Uint8Array): Promise<Draft> {
  const print = async (one: Uint8Array, format: "json" | "proto-json"): Promise<string> => {
    let text = "";
    for await (const chunk of readJsonLines(await sourceOf([one]), { format }))
      text += decodeText(chunk);
    return shortEnough(text.trim());
  };
  const [plain, exact] = [await print(record, "json"), await print(record, "proto-json")];
  const text = indented(plain, plain.startsWith('{"context":{') ? 2 : 1);
  const again = await recordsOfDraft({ kind: "Example", text }).catch(() => undefined);
  const isWhole = again && (await print(again.records[0]!, "proto-json")) === exact;
  return { kind: "Example", text: isWhole ? text : indented(exact, 3) };
}

export function draftOfTensor(model: TensorModel): Draft {
  const { values, faults, dtype } = model;
  if (dtype === "variant") throw new Error("A tensor of variants cannot be typed.");
  const lines: string[] = [];
  for (let entry = 0, size = 0; entry < faults.length; entry++) {
    const bytes = values.dtype === "string" ? values.values[entry]! : undefined;
    const isBinary = bytes && asText(bytes) === undefined;
    const value = isBinary ? `{"base64": "${toBase64(bytes)}"}` : wholeText(model, entry);
    lines.push(`${indexOf(model, entry).join(", ")} = ${value}`);
    if ((size += lines.at(-1)!.length) > LONGEST_DRAFT)
      throw new Error(`${count(faults.length)} entries are too many to edit. Take a range first.`);
  }
  return { kind: "Sparse tensor", dtype, shape: model.shape.join(", "), text: lines.join("\n") };
}
