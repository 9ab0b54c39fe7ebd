// Ranges of Arrow's buffers. The library does not check them, so a damaged file is noticed here.

import { type Data, DataType, makeData, Binary, vectorFromArray } from "apache-arrow";
import { TensorwireError } from "tensorwire";

/** A byte for each element, 1 where it is not null. Null if none is. */
export type Presence = Uint8Array | null;

export interface Range {
  data: Data;
  begin: number;
  end: number;
}

export function checkSound(isSound: boolean): void {
  if (!isSound)
    throw new TensorwireError(
      "MALFORMED",
      "it is damaged: a column is shorter than its offsets say",
    );
}

export function bitsOf(bitmap: Uint8Array, { data, begin, end }: Range): Uint8Array {
  checkSound(bitmap.length * 8 >= data.offset + end);
  const bits = new Uint8Array(end - begin);
  for (let i = 0, at = data.offset + begin; i < bits.length; i++, at++)
    bits[i] = (bitmap[at >> 3]! >> (at & 7)) & 1;
  return bits;
}

/** Where both the range's elements and `outer`, such as the struct around them, are not null. */
export function presenceOf(range: Range, outer: Presence): Presence {
  const { data, begin, end } = range;
  checkSound(end <= data.length);
  if (DataType.isNull(data.type)) return new Uint8Array(end - begin);
  if (data.nullCount === 0) return outer;
  const present = bitsOf(data.nullBitmap, range);
  for (let i = 0; outer && i < present.length; i++) present[i]! &= outer[i]!;
  return present;
}

export function toBitmap(present: Presence): Uint8Array | null {
  if (!present) return null;
  const bitmap = new Uint8Array(Math.ceil(present.length / 8));
  for (let i = 0; i < present.length; i++) bitmap[i >> 3]! |= present[i]! << (i & 7);
  return bitmap;
}

/** Every column of single values has the same offsets. */
let lastEven: Int32Array = new Int32Array(1);

/** It may be shared, and must not be changed. */
export function evenOffsets(count: number, step: number): Int32Array {
  if (lastEven.length === count + 1 && lastEven[count] === count * step) return lastEven;
  const offsets = new Int32Array(count + 1);
  for (let i = 1; i <= count; i++) offsets[i] = i * step;
  return (lastEven = offsets);
}

/** Of lists or strings: offsets from 0, and the part of the `size` items or bytes that they cut. */
export function offsetsOf(
  { data, begin, end }: Range,
  size: number,
): { offsets: Int32Array; begin: number; end: number } {
  const stored = data.valueOffsets as Int32Array | BigInt64Array | undefined;
  if (begin === end) return { offsets: new Int32Array(1), begin: 0, end: 0 };
  const first = stored ? Number(stored[begin]) : begin * data.stride;
  const last = stored ? Number(stored[end]) : end * data.stride;
  checkSound(first >= 0 && first <= last && last <= size);
  if (last - first >= 2 ** 31)
    throw new TensorwireError("LIMIT", "a row has more than 2 GiB in one column");
  if (!stored) return { offsets: evenOffsets(end - begin, data.stride), begin: first, end: last };
  const offsets = new Int32Array(end - begin + 1);
  let rises = true;
  for (let i = 1; i < offsets.length; i++)
    rises &&= (offsets[i] = Number(stored[begin + i]) - first) >= offsets[i - 1]!;
  checkSound(rises);
  return { offsets, begin: first, end: last };
}

const isView = (type: DataType): boolean =>
  DataType.isUtf8View(type) || DataType.isBinaryView(type);

/** The bytes of a string, or of a value of a fixed size. */
function bytesAt(data: Data, i: number): Uint8Array {
  const values = data.values as Uint8Array;
  const part = (all: Uint8Array | undefined, at: number, size: number): Uint8Array => {
    checkSound(all !== undefined && at >= 0 && size >= 0 && at + size <= all.byteLength);
    return new Uint8Array(all!.buffer, all!.byteOffset + at, size);
  };
  if (isView(data.type)) {
    // A size, and then up to twelve bytes, or else a prefix, a buffer's number and an offset.
    const view = new DataView(values.buffer, part(values, 16 * i, 16).byteOffset, 16);
    const size = view.getInt32(0, true);
    if (size <= 12) return part(values, 16 * i + 4, size);
    return part(data.variadicBuffers[view.getInt32(8, true)], view.getInt32(12, true), size);
  }
  const offsets = data.valueOffsets as Int32Array | undefined;
  if (offsets) return part(values, Number(offsets[i]), Number(offsets[i + 1]) - Number(offsets[i]));
  const size = values.BYTES_PER_ELEMENT * data.stride;
  return part(values, i * size, size);
}

/** The same elements stored plainly, if they are in a dictionary or are views. */
export function plainly(range: Range): Range {
  const { data, begin, end } = range;
  const isDictionary = DataType.isDictionary(data.type);
  if (!isDictionary && !isView(data.type)) return range;
  const type = (
    isDictionary ? (data.type as { dictionary?: DataType }).dictionary : data.type
  ) as DataType;
  const length = end - begin;
  const present = presenceOf(range, null) ?? new Uint8Array(length).fill(1);
  const indices = data.values as Int32Array;
  if (isDictionary && (type.children?.length || DataType.isBool(type) || DataType.isNull(type))) {
    const values = Array.from(present, (is, i): unknown =>
      is ? data.dictionary!.get(Number(indices[begin + i])) : null,
    );
    return { data: vectorFromArray(values, type).data[0]!, begin: 0, end: length };
  }

  const chunks = isDictionary ? (data.dictionary?.data ?? []) : [data];
  const pieces = Array.from(present, (is, i) => {
    if (!is) return undefined;
    let [at, chunk] = [isDictionary ? Number(indices[begin + i]) : begin + i, 0];
    while (chunk < chunks.length && at >= chunks[chunk]!.length) at -= chunks[chunk++]!.length;
    checkSound(at >= 0 && chunk < chunks.length);
    const stored = chunks[chunk] as Data;
    present[i] = Number(stored.getValid(at));
    return present[i] ? bytesAt(stored, at) : undefined;
  });
  const isString = /Utf8|Binary/.test(type[Symbol.toStringTag]);
  const width = isString
    ? 0
    : (type.ArrayType as typeof Uint8Array).BYTES_PER_ELEMENT * (chunks[0]?.stride ?? 1);
  const valueOffsets = new Int32Array(length + 1);
  pieces.forEach((piece, i) => (valueOffsets[i + 1] = valueOffsets[i]! + (piece?.length ?? width)));
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + (piece?.length ?? width), 0));
  pieces.forEach((piece, i) => piece && bytes.set(piece, valueOffsets[i]));
  const parts = { length, nullBitmap: toBitmap(present), data: bytes, valueOffsets };
  return {
    data: makeData({ ...parts, type: isString ? new Binary() : type } as never),
    begin: 0,
    end: length,
  };
}
