// Bytes that come without TFRecord framing: pasted as text, or saved as a file of their own.

import { countRecords, createWriter, encodeExample, findTensors, inferSchema } from "tensorwire";

export async function framed(records: Uint8Array[]): Promise<Uint8Array<ArrayBuffer>> {
  const writer = createWriter(null);
  for (const record of records) await writer.write(record);
  return (await writer.close()).data as Uint8Array<ArrayBuffer>;
}

/** A file of one record, if the values are a tensor, sparse triples or an Example. */
export async function asRecordFile(values: Uint8Array[], name: string): Promise<File | undefined> {
  const isTensor = findTensors(values).length > 0;
  if (values.length > 1 && !isTensor) return undefined;
  const data = await framed([values.length > 1 ? encodeExample({ pasted: values }) : values[0]!]);
  if (!isTensor) {
    const { features, featureLists } = await inferSchema(data);
    if (features.length + featureLists.length === 0) return undefined;
  }
  return new File([data], name);
}

const PYTHON_LITERAL = /\b[bB](?:'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")/gs;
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

const fromBinary = (text: string): Uint8Array => Uint8Array.from(text, (c) => c.charCodeAt(0));

function fromPython(literal: string): Uint8Array {
  if (/\P{ASCII}/u.test(literal)) throw new Error("A Python bytes literal holds only ASCII.");
  return fromBinary(
    literal.replace(/\\(x[\da-fA-F]{2}|[0-7]{1,3}|.)/gs, (whole, code: string) => {
      if (/^x./.test(code)) return String.fromCharCode(parseInt(code.slice(1), 16));
      return /^[0-7]/.test(code)
        ? String.fromCharCode(parseInt(code, 8))
        : (ESCAPED[code] ?? whole);
    }),
  );
}

function fromHex(text: string): Uint8Array | undefined {
  const digits = text.replace(/0x|\\x|:/gi, "");
  if (digits.length % 2 !== 0 || /[^\da-f]/i.test(digits)) return undefined;
  return Uint8Array.from(digits.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

/** Takes the standard and the URL-safe alphabet. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    return fromBinary(atob(text.replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return undefined;
  }
}

/** Each way to read the text as a list of values, the likeliest first. */
function readings(text: string): Uint8Array[][] {
  const literals = [...text.matchAll(PYTHON_LITERAL)].map((m) => fromPython(m[1] ?? m[2]!));
  if (literals.length > 0) return [literals, [Uint8Array.from(literals.flatMap((b) => [...b]))]];
  // A line break may part two values or wrap one, and so may a comma or a space.
  const bare = text.replace(/[[\]()"']/g, "");
  const splits = [bare.split(/\n/), bare.split(/,/), bare.split(/[\s,]/), [bare]].map((parts) =>
    parts.map((part) => part.replace(/[\s,]/g, "")).filter(Boolean),
  );
  return [fromHex, fromBase64]
    .flatMap((decode) => splits.map((parts) => parts.map(decode)))
    .filter((values): values is Uint8Array[] => values.length > 0 && values.every(Boolean));
}

export async function pastedFile(text: string): Promise<File> {
  const name = "Pasted";
  const all = readings(text);
  if (all.length === 0) throw new Error("This is not base64, hex or a Python bytes literal.");
  for (const values of all) {
    const whole = values.length === 1 && (values[0] as Uint8Array<ArrayBuffer>);
    if (whole && (await countRecords(whole).catch(() => 0)) > 0) return new File([whole], name);
    const file = await asRecordFile(values, name);
    if (file) return file;
  }
  throw new Error("These bytes are not a serialized tensor, a sparse triple or an Example.");
}
