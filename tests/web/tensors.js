// Serialized tensors, written by hand from tensor.proto.

import { bytes, field, varint } from "../package/support.js";

export const proto = (dtype, shape, content) =>
  bytes([8, dtype], field(2, ...shape.map((size) => field(2, [8], varint(size)))), content);

export const int64Proto = (shape, list) =>
  proto(9, shape, field(4, BigInt64Array.from(list, BigInt).buffer));
export const floatProto = (list) =>
  proto(1, [list.length], field(4, Float32Array.from(list).buffer));
export const inString = (values) =>
  proto(7, [values.length], bytes(...values.map((one) => field(8, one))));

export const triple = (indices, values, shape) => [
  int64Proto([indices.length, indices[0].length], indices.flat()),
  typeof values[0] === "number" ? floatProto(values) : inString(values),
  int64Proto([shape.length], shape),
];

export const MATRIX = triple(
  [
    [0, 1],
    [1, 0],
    [2, 3],
  ],
  [1.5, -2, 0.1],
  [3, 4],
);
export const FACTS = "dtype float32 shape 3 × 4 entries 3 density 25%";

/** As Python's repr writes it. */
export const python = (part) =>
  `b'${[...part].map((byte) => (byte === 34 ? '"' : byte === 9 ? "\\t" : `\\x${byte.toString(16).padStart(2, "0")}`)).join("")}'`;

/** Python's print of a vector that has all its entries. */
export function longPrint(length) {
  const numbers = Array.from({ length }, (_, i) => i);
  const parts = [int64Proto([length, 1], numbers), floatProto(numbers), int64Proto([1], [length])];
  return `[${parts.map(python).join(", ")}]`;
}

/** As the clipboard gives it, in either browser. */
export async function pasteLarge(page, text) {
  await page.waitForSelector("textarea");
  await page.$eval(
    "textarea",
    (box, pasted) => {
      const event = new Event("paste", { bubbles: true, cancelable: true });
      box.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => pasted } }));
    },
    text,
  );
}
