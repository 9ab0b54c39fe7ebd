// A tensor's entries as text, and finding some among them.

import { floatText } from "#internal";
import { asText, clipped, hex } from "./format.js";
import type { TensorModel } from "./model.js";
import { distanceFrom, FINE } from "./plane.js";

const SHOWN_CHARACTERS = 60;

export const indexOf = ({ indices, shape }: TensorModel, entry: number): bigint[] => [
  ...indices.subarray(entry * shape.length, (entry + 1) * shape.length),
];

export const indexText = (tensor: TensorModel, entry: number): string =>
  `[${indexOf(tensor, entry).join(", ")}]`;

/** Text is in quotes, so that its spaces and line breaks show. */
export function wholeText({ values: { dtype, values }, numbers }: TensorModel, at: number): string {
  if (dtype === "string") {
    const text = asText(values[at]!);
    return text === undefined ? hex(values[at]!) : JSON.stringify(text);
  }
  if (dtype === "variant") return `${values[at]!.dtype} tensor`;
  if (dtype === "bool") return String(values[at] !== 0);
  if (dtype === "complex64" || dtype === "complex128") {
    const text = dtype === "complex64" ? floatText : String;
    return `${text(values[2 * at]!)}+${text(values[2 * at + 1]!)}j`.replace("+-", "-");
  }
  return dtype.includes("int") || dtype === "float64"
    ? String(values[at])
    : floatText(numbers[at]!);
}

export const valueText = (tensor: TensorModel, at: number): string =>
  clipped(wholeText(tensor, at), SHOWN_CHARACTERS);

function valueTest(tensor: TensorModel, typed: string): (entry: number) => boolean {
  const { dtype, numbers } = tensor;
  if (dtype === "string") {
    const wanted = /^".*"$/s.test(typed) ? typed : JSON.stringify(typed);
    return (entry) => wholeText(tensor, entry) === wanted;
  }
  const number = Number(typed.replace(/^([+-]?)inf(inity)?$/i, "$1Infinity"));
  if (/^nan$/i.test(typed)) return (entry) => Number.isNaN(numbers[entry]);
  if (Number.isNaN(number)) return (entry) => wholeText(tensor, entry) === typed;
  if (!Number.isSafeInteger(number) && dtype.includes("int"))
    return (entry) => numbers[entry] === number && wholeText(tensor, entry) === typed;
  const wanted = dtype.includes("int") || dtype === "float64" ? number : Math.fround(number);
  return (entry) => numbers[entry] === wanted;
}

/** `query` is `#` and an entry's number, `=` and a value, or the first parts of an index, with `:` for any. */
export function findEntries(tensor: TensorModel, query: string): Uint32Array {
  const text = query.trim();
  const parts = text
    .replace(/^[[(]|[\])]$/g, "")
    .trim()
    .split(/[\s,]+/);
  let passes: (entry: number) => boolean;
  if (/^#\s*\d[\d,]*$/.test(text)) {
    const number = Number(text.replace(/\D/g, ""));
    passes = (entry) => entry === number;
  } else if (/^=+\s*\S/.test(text)) {
    passes = valueTest(tensor, text.replace(/^=+\s*/, ""));
  } else if (
    parts.every((part) => /^(-?\d{1,19}|[:*])$/.test(part)) &&
    parts.length <= tensor.shape.length
  ) {
    const distances = parts.flatMap((part, d) =>
      /\d/.test(part) ? distanceFrom(tensor, d, BigInt(part) * FINE) : [],
    );
    passes = (entry) => distances.every((distance) => distance(entry) === 0);
  } else {
    throw new Error(
      `Type an index of up to ${tensor.shape.length} numbers, with : for any; or = and a value; or # and an entry's number.`,
    );
  }
  return new Uint32Array(tensor.faults.length).map((_, entry) => entry).filter(passes);
}
