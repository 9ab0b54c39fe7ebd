import type { DType, TypedArray } from "../dtype.js";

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
