// Bytes as programs print them: base64, hex, or the literals of Python, NumPy and tf.print.

import { fromBase64, grouped } from "#internal";
import { countRecords } from "tensorwire";
import { asRecordFile } from "./loose.js";

/** A quote that is never closed takes the rest of the text. */
const LITERAL = /'([^'\\]*(?:\\.[^'\\]*)*)(?:(')|\\?$)|"([^"\\]*(?:\\.[^"\\]*)*)(?:(")|\\?$)/gs;
const ESCAPED: Record<string, string> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
};
/** What a terminal puts in place of a byte that is not UTF-8. All such bytes are 0x80 or more. */
const LOST = "\ufffd";

const SHORTENED =
  'This print is shortened: "..." stands for values that were left out. Print them all, as with print(x.numpy().tolist()) or tf.print(x, summarize=-1).';

/** Each character is one byte. */
const bytesOf = (binary: string): Uint8Array => Uint8Array.from(binary, (c) => c.charCodeAt(0));

const asUtf8 = (text: string): string =>
  text.replace(/[^\0-\x7f\ufffd]+/g, (run) =>
    String.fromCharCode(...new TextEncoder().encode(run)),
  );

const unescaped = (literal: string): string =>
  literal
    .replaceAll(LOST, "\x80")
    .replace(/\\(x[\da-fA-F]{2}|[0-7]{1,3}|.)/gs, (whole, code: string) => {
      if (/^x./.test(code)) return String.fromCharCode(parseInt(code.slice(1), 16));
      return /^[0-7]/.test(code)
        ? String.fromCharCode(parseInt(code, 8))
        : (ESCAPED[code] ?? whole);
    });

function fromHex(text: string): Uint8Array | undefined {
  const digits = text.replace(/0x|\\x|[:\s]/gi, "");
  if (digits.length % 2 !== 0 || /[^\da-f]/i.test(digits)) return undefined;
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** Takes the standard and the URL-safe alphabet. */
export function anyBase64(text: string): Uint8Array | undefined {
  try {
    return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}

/** The ways to divide quoted text into values, and what is left of it without the quotes. */
function literalsIn(text: string): { splits: string[][]; around: string; isCut: boolean } {
  const [single, joined]: [string[], string[]] = [[], []];
  let [around, at, isCut] = ["", 0, false];
  for (const match of text.matchAll(LITERAL)) {
    const before = text.slice(at, match.index);
    [around, at] = [around + before, match.index + match[0].length];
    if ((isCut = !(match[2] ?? match[4]))) break;
    const body = match[1] ?? match[3]!;
    single.push(body);
    // Python joins literals with no comma between them, and NumPy prints values so.
    joined.push(joined.length > 0 && /^\s*b?$/i.test(before) ? joined.pop()! + body : body);
  }
  const splits = single.length > 0 ? [single, joined, [single.join("")]] : [];
  return { splits, around: around + text.slice(at), isCut };
}

/** Each way to read the text as a list of values, the likeliest first. */
function* readings(text: string, quoted: string[][]): Generator<(Uint8Array | undefined)[]> {
  for (const parts of quoted) {
    const escaped = parts.map(unescaped);
    yield parts.map((part) => bytesOf(unescaped(asUtf8(part))));
    if (escaped.every((part) => !/[^\0-\xff]/.test(part))) yield escaped.map(bytesOf);
    for (const decode of [fromHex, anyBase64]) yield escaped.map(decode);
  }
  // A line break may part two values or wrap one, and so may a comma or a space.
  const bare = text.replace(/[[\]()]/g, "");
  for (const decode of quoted.length > 0 ? [] : [fromHex, anyBase64]) {
    for (const parts of [bare.split(/\n/), bare.split(/,/), bare.split(/[\s,]/), [bare]])
      yield parts
        .map((part) => part.replace(/[\s,]/g, ""))
        .filter(Boolean)
        .map(decode);
  }
}

/** The bytes of a TFRecord file, and what is doubtful about them. */
export async function readPasted(
  text: string,
): Promise<{ data: Uint8Array<ArrayBuffer>; warnings: string[] }> {
  const { splits, around, isCut } = literalsIn(text);
  if (/\.\.\.|…/.test(around)) throw new Error(SHORTENED);
  const warnings: string[] = [];
  const lost = text.split(LOST).length - 1;
  if (lost > 0)
    warnings.push(
      `The terminal replaced ${grouped(lost)} of the bytes with ${LOST}. Each is read as 0x80, so values may be wrong. print(x.numpy().tolist()) loses nothing.`,
    );
  if (isCut || around.split("[").length > around.split("]").length)
    warnings.push("The text is cut off, so values are missing at its end.");

  const lists = [...readings(text, splits)].filter(
    (values): values is Uint8Array[] => values.length > 0 && values.every(Boolean),
  );
  if (lists.length === 0 && !isCut)
    throw new Error("This is not base64, hex or a Python bytes literal.");
  for (const values of lists) {
    const whole = values.length === 1 && (values[0] as Uint8Array<ArrayBuffer>);
    const data =
      whole && (await countRecords(whole).catch(() => 0)) > 0 ? whole : await asRecordFile(values);
    if (data) return { data, warnings };
  }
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
