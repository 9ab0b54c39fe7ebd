import { checkBytes, checkObject } from "../../base/check.js";
import { mustBe } from "../../base/errors.js";
import { call } from "../../engine/runtime.js";
import type { SlicesOut } from "../../engine/tensor-bindings.js";
import type { DType } from "../../base/types/dtype.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";
import { partsOf, sparseIn, sparseOut } from "./crossing.js";

export interface SparseSliceIterator<D extends DType = DType> extends IterableIterator<
  SparseTensor<D>
> {
  readonly prefix: string;
  /** The position, as 24 bytes that any process can restore, given an equal tensor. */
  save(): Uint8Array;
  restore(checkpoint: Uint8Array): void;
}

/** TensorFlow's SparseTensorSliceDataset. */
export interface SparseSlices<D extends DType = DType> extends Iterable<SparseTensor<D>> {
  /** How many slices there are, empty ones included. */
  readonly cardinality: number;
  /** Of each slice's indices, values and shape. A size that varies is null. */
  readonly dtypes: ["int64", D, "int64"];
  readonly shapes: (number | null)[][];
  readonly typeString: string;
  readonly nodeName: string;
  /** The iterator's prefix is built on `parentPrefix`, by default "Iterator". */
  iterator(parentPrefix?: string): SparseSliceIterator<D>;
  [Symbol.iterator](): SparseSliceIterator<D>;
}

/** Makes views on the entries, which the core has grouped by row. */
function iterate(slices: SlicesOut, all: SparseTensor, parentPrefix: string): SparseSliceIterator {
  const rows = slices.groups[0].values as BigInt64Array;
  const splits = slices.groups[1].values as Int32Array;
  const cardinality = Number(slices.cardinality);
  const { dtype, values } = all.values;
  const [rank, parts] = [all.denseShape.values.length, partsOf(dtype)];
  let [row, group] = [0, 0];
  return {
    prefix: parentPrefix + slices.prefixEnding,
    next() {
      if (row >= cardinality) return { done: true, value: undefined };
      const begin = splits[group]!;
      if (group < rows.length && Number(rows[group]) === row) group++;
      const end = splits[group]!;
      row++;
      const part = Array.isArray(values)
        ? values.slice(begin, end)
        : values.subarray(begin * parts, end * parts);
      const value: SparseTensor = {
        indices: {
          dtype: "int64",
          shape: [end - begin, rank],
          values: all.indices.values.subarray(begin * rank, end * rank),
        },
        values: { dtype, shape: [end - begin], values: part } as Tensor,
        denseShape: { dtype: "int64", shape: [rank], values: all.denseShape.values.slice() },
      };
      return { done: false, value };
    },
    save: () => call((core) => core.saveCheckpoint(slices.fingerprint, BigInt(row))),
    restore(checkpoint) {
      checkBytes(checkpoint, "the checkpoint");
      row = call((core) =>
        core.restoreCheckpoint(checkpoint, slices.fingerprint, slices.cardinality),
      );
      group = rows.findLastIndex((used) => used < row) + 1;
    },
    [Symbol.iterator]() {
      return this;
    },
  };
}

/** The slices of the first dimension, made as they are asked for. Entries must be ordered by row. */
export function sparseSlices<D extends DType>(
  sparse: SparseTensor<D>,
  options: { nodeName?: string } = {},
): SparseSlices<D> {
  const slices = call((core) => core.sparseSlices(sparseIn(sparse)));
  const all = sparseOut(slices.entries);
  const iterator = (parentPrefix = "Iterator"): SparseSliceIterator<D> => {
    if (typeof parentPrefix !== "string") throw mustBe("the prefix", "a string", parentPrefix);
    return iterate(slices, all, parentPrefix) as SparseSliceIterator<D>;
  };
  return {
    cardinality: Number(slices.cardinality),
    dtypes: ["int64", sparse.values.dtype, "int64"],
    shapes: slices.shapes.map((shape) => shape.map((size) => (size < 0 ? null : size))),
    typeString: slices.typeString,
    nodeName: checkObject(options, "options").nodeName ?? slices.nodeName,
    iterator,
    [Symbol.iterator]: () => iterator(),
  };
}
