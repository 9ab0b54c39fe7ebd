// The core slices a tree's structure, and says which runs of each leaf's values were chosen.

import { arrayIn, type CoreArray, leafArray, makeArray, stringsOf } from "../../engine/array.js";
import { call } from "../../engine/runtime.js";
import { DTYPES } from "../../base/types/dtype.js";
import { keyIn, type KeyPart } from "./key.js";

function mapLeaves(array: CoreArray, convert: (leaf: CoreArray) => CoreArray): CoreArray {
  const isLeaf = array.layout !== "struct" && array.children.length === 0;
  return isLeaf
    ? convert(array)
    : { ...array, children: array.children.map((child) => mapLeaves(child, convert)) };
}

/** `runs` has the beginning and the count of each. One run is a view. */
function takeRuns(leaf: CoreArray, runs: Uint32Array): CoreArray {
  if (runs.length <= 2) {
    const [begin = 0, length = 0] = runs;
    return leaf.layout === "binary"
      ? { ...leaf, length, offsets: leaf.offsets.subarray(begin, begin + length + 1) }
      : { ...leaf, length, values: leaf.values.subarray(begin, begin + length) };
  }
  const spans = Array.from(
    { length: runs.length / 2 },
    (_, i) => [runs[2 * i]!, runs[2 * i]! + runs[2 * i + 1]!] as const,
  );
  if (leaf.layout === "binary")
    return leafArray(
      "string",
      spans.flatMap(([begin, end]) => stringsOf(leaf, begin, end)),
    );
  const values = new DTYPES[leaf.dtype].array(
    spans.reduce((sum, [begin, end]) => sum + end - begin, 0),
  );
  let at = 0;
  for (const [begin, end] of spans)
    for (let i = begin; i < end; i++) values[at++] = leaf.values[i]!;
  return leafArray(leaf.dtype, values);
}

export function getItem(tree: CoreArray, key: readonly KeyPart[]): CoreArray {
  const leaves: CoreArray[] = [];
  const structure = arrayIn(
    mapLeaves(tree, (leaf) => makeArray("null", leaf.length, { listSize: leaves.push(leaf) - 1 })),
  );
  const chosen = call((core) => core.getItem(structure, keyIn(key)));
  return mapLeaves(chosen, ({ listSize, values }) =>
    takeRuns(leaves[listSize]!, values as Uint32Array),
  );
}
