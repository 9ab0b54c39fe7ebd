// Trees of arrays as one buffer and one table of numbers: the form in which they leave the module,
// and cross between threads. Cloning a batch's hundreds of objects would take half as long as decoding it.

import { dtypeOf, viewAs } from "../base/types/dtype.js";
import { type CoreArray, LAYOUTS, NO_BYTES, NO_OFFSETS } from "./array.js";

/** Layout, dtype, length, list size and number of children; then an offset and a size for each buffer. */
export const WORDS_OF_AN_ARRAY = 11;
export const FIRST_BUFFER_WORD = 5;

export interface Packed {
  bytes: Uint8Array;
  /** The arrays, depth first. Their buffers are the values, the offsets and the validity. */
  words: Uint32Array;
  /** Of each struct's children, in the same order. */
  names: string[];
}

export function unpack({ bytes: { buffer }, words, names }: Packed): CoreArray[] {
  let [word, name] = [0, 0];
  const read = (): CoreArray => {
    const at = word;
    word += WORDS_OF_AN_ARRAY;
    const layout = LAYOUTS[words[at]!]!;
    const dtype = dtypeOf(words[at + 1]!);
    const childCount = words[at + 4]!;
    const hasValues = layout === "primitive" || layout === "binary";
    const array: CoreArray = {
      layout,
      dtype,
      length: words[at + 2]!,
      listSize: words[at + 3]!,
      values: hasValues ? viewAs(dtype, buffer, words[at + 5]!, words[at + 6]!) : NO_BYTES,
      offsets: words[at + 8]
        ? new Int32Array(buffer, words[at + 7], words[at + 8]! / 4)
        : NO_OFFSETS,
      validity: words[at + 10] ? new Uint8Array(buffer, words[at + 9], words[at + 10]) : null,
      children: [],
      names: layout === "struct" ? names.slice(name, (name += childCount)) : [],
    };
    while (array.children.length < childCount) array.children.push(read());
    return array;
  };
  const arrays: CoreArray[] = [];
  while (word < words.length) arrays.push(read());
  return arrays;
}
