// The growing arrays that a tape's values are gathered in.

import { checkBytes, typeTag } from "../base/check.js";
import { mustBe } from "../base/errors.js";
import { encodeText } from "../base/text.js";
import { toInteger } from "../values/tensor/from-js.js";

type Numbers = Uint8Array | Int32Array | Float32Array;

export class Growing<T extends Numbers> {
  length = 0;
  array: T;

  constructor(private readonly Type: new (length: number) => T) {
    this.array = new Type(16);
  }

  /** Makes room for `count` more, and returns the array to put them in from `length`. */
  room(count: number): T {
    if (this.length + count > this.array.length) {
      const grown = new this.Type(Math.max(this.length + count, 2 * this.array.length));
      grown.set(this.array);
      this.array = grown;
    }
    return this.array;
  }

  /** Not through `room`, which sees every type of array and is the slower for it. */
  push(this: Growing<Int32Array>, value: number): void {
    if (this.length === this.array.length) this.room(1);
    this.array[this.length++] = value;
  }

  used(): T {
    return this.array.subarray(0, this.length) as T;
  }
}

const EACH = "each value";

/** Returns how many of the first values were such. */
function addSmallIntegers(values: unknown[], halves: Int32Array, at: number): number {
  const { length } = values;
  for (let i = 0; i < length; i++) {
    const value = values[i];
    if (typeof value !== "number" || (value | 0) !== value) return i;
    halves[at++] = value;
    halves[at++] = value >> 31;
  }
  return length;
}

/** Adds each as two 32-bit halves, which spares a plain number the cost of becoming a BigInt. */
export function addInt64s(values: ArrayLike<unknown>, out: Growing<Int32Array>): void {
  const halves = out.room(2 * values.length);
  let at = out.length;
  out.length += 2 * values.length;
  if (!Array.isArray(values) && typeTag(values) === "BigInt64Array") {
    return new BigInt64Array(halves.buffer, 4 * at, values.length).set(values as BigInt64Array);
  }
  const done = Array.isArray(values) ? addSmallIntegers(values, halves, at) : 0;
  at += 2 * done;
  for (let i = done; i < values.length; i++) {
    const value = values[i];
    if (Number.isSafeInteger(value)) {
      halves[at++] = value as number;
      halves[at++] = Math.floor((value as number) / 2 ** 32);
    } else {
      const exact = toInteger(value, "int64", EACH) as bigint;
      halves[at++] = Number(BigInt.asIntN(32, exact));
      halves[at++] = Number(exact >> 32n);
    }
  }
}

export function addSafeInteger(value: number, out: Growing<Int32Array>): void {
  out.push(value | 0);
  out.push(Math.floor(value / 2 ** 32));
}

export function addFloat(value: number, out: Growing<Float32Array>): void {
  if (out.length === out.array.length) out.room(1);
  out.array[out.length++] = value;
}

export function addFloats(values: ArrayLike<unknown>, out: Growing<Float32Array>): void {
  const floats = out.room(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== "number" && typeof value !== "bigint")
      throw mustBe(EACH, "a number", value);
    floats[out.length++] = Number(value);
  }
}

/** Whether `text` was short ASCII, and has been added. That is much quicker than an encoder's call. */
export function addAscii(text: string, out: Growing<Uint8Array>): boolean {
  const { length } = text;
  if (length > 64) return false;
  const at = out.length;
  const bytes = at + length <= out.array.length ? out.array : out.room(length);
  let all = 0;
  for (let i = 0; i < length; i++) all |= bytes[at + i] = text.charCodeAt(i);
  if (all < 0x80) out.length += length;
  return all < 0x80;
}

export function addStrings(
  values: ArrayLike<unknown>,
  out: Growing<Uint8Array>,
  ends: Growing<Int32Array>,
): void {
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value !== "string" || !addAscii(value, out)) {
      const bytes =
        typeof value === "string"
          ? encodeText(value, "a string")
          : checkBytes(value, `${EACH} that is not a string`);
      out.room(bytes.length).set(bytes, out.length);
      out.length += bytes.length;
    }
    ends.push(out.length);
  }
}
