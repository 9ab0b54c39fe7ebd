import { checkStrings } from "../base/check.js";
import { type DType, DTYPES, type TypedArray } from "../base/types/dtype.js";

/** In the order of the core's Layout. */
export const LAYOUTS = ["null", "primitive", "binary", "list", "fixedList", "struct"] as const;

/** The core's Array (core/array/array.h) in JavaScript's memory. Unused buffers are empty. */
export interface CoreArray {
  layout: (typeof LAYOUTS)[number];
  dtype: DType;
  length: number;
  listSize: number;
  validity: Uint8Array | null;
  offsets: Int32Array;
  values: TypedArray;
  children: CoreArray[];
  names: string[];
}

export const NO_OFFSETS = new Int32Array(0);
export const NO_BYTES = new Uint8Array(0);

export function makeArray(
  layout: CoreArray["layout"],
  length: number,
  parts: Partial<CoreArray> = {},
): CoreArray {
  const {
    dtype = "string",
    listSize = 0,
    validity = null,
    offsets = NO_OFFSETS,
    values = NO_BYTES,
    children = [],
    names = [],
  } = parts;
  return { layout, dtype, length, listSize, validity, offsets, values, children, names };
}

export function offsetsOf(lists: readonly { length: number }[]): Int32Array {
  const offsets = new Int32Array(lists.length + 1);
  for (let i = 0; i < lists.length; i++) offsets[i + 1] = offsets[i]! + lists[i]!.length;
  return offsets;
}

/** A primitive or binary array. */
export function leafArray(dtype: DType, values: TypedArray | Uint8Array[]): CoreArray {
  if (!Array.isArray(values)) return makeArray("primitive", values.length, { dtype, values });
  const offsets = offsetsOf(checkStrings(values, "the strings"));
  const bytes = new Uint8Array(offsets[values.length]!);
  values.forEach((string, i) => bytes.set(string, offsets[i]));
  return makeArray("binary", values.length, { offsets, values: bytes });
}

/** The form in which the module takes an array. */
export function arrayIn(array: CoreArray): object {
  const { layout, dtype, validity, children } = array;
  return {
    ...array,
    layout: LAYOUTS.indexOf(layout),
    dtype: DTYPES[dtype].code,
    validity: validity ?? NO_BYTES,
    children: children.map(arrayIn),
  };
}

export function isValid(validity: Uint8Array | null, index: number): boolean {
  return validity === null || ((validity[index >> 3]! >> (index & 7)) & 1) === 1;
}

/** Views of the strings from `begin` to `end` of a binary array. */
export function stringsOf(
  { values, offsets }: Pick<CoreArray, "values" | "offsets">,
  begin = 0,
  end = offsets.length - 1,
): Uint8Array[] {
  const { buffer, byteOffset } = values;
  const strings = new Array<Uint8Array>(end - begin);
  for (let i = begin; i < end; i++) {
    strings[i - begin] = new Uint8Array(
      buffer,
      byteOffset + offsets[i]!,
      offsets[i + 1]! - offsets[i]!,
    );
  }
  return strings;
}
