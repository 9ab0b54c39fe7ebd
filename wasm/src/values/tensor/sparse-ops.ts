import { checkObject, isNumbers } from "../../base/check.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { call } from "../../engine/runtime.js";
import type { DType, TypedArray } from "../../base/types/dtype.js";
import type { CsrMatrix, SparseTensor, Tensor } from "../../base/types/tensor.js";
import { sparseIn, sparseOut, tensorIn, tensorOut } from "./crossing.js";
import { dtypeOfArray, type Nested, type Scalar, tensor, toInt64s } from "./from-js.js";

/** Throws unless the parts agree and every index is in bounds and after the one before it. */
export function validateSparse(sparse: SparseTensor): void {
  call((core) => core.validateSparse(sparseIn(sparse)));
}

/** The numbers of the entries that have each fault. An entry has at most one. */
export interface SparseFaults {
  outOfBounds: number[];
  /** It belongs before the entry that it follows. */
  outOfOrder: number[];
  /** An earlier entry has the same index. */
  repeated: number[];
}

/** Every bad entry, where `validateSparse` names only the first. */
export function findSparseFaults(sparse: SparseTensor): SparseFaults {
  const faults: SparseFaults = { outOfBounds: [], outOfOrder: [], repeated: [] };
  const lists = [undefined, faults.outOfBounds, faults.outOfOrder, faults.repeated];
  call((core) => core.findSparseFaults(sparseIn(sparse))).forEach((fault, entry) =>
    lists[fault]?.push(entry),
  );
  return faults;
}

/** A copy in row-major order. Entries with the same index keep their order. */
export function reorderSparse<D extends DType>(sparse: SparseTensor<D>): SparseTensor<D> {
  return sparseOut(call((core) => core.reorderSparse(sparseIn(sparse)))) as SparseTensor<D>;
}

/** As `tf.sparse.slice`: the box from `start` of the given `size`, cut off at the tensor's edges. */
export function sliceSparse<D extends DType>(
  sparse: SparseTensor<D>,
  start: ArrayLike<number | bigint>,
  size: ArrayLike<number | bigint>,
): SparseTensor<D> {
  return sparseOut(
    call((core) =>
      core.sliceSparse(sparseIn(sparse), toInt64s(start, "start"), toInt64s(size, "size")),
    ),
  ) as SparseTensor<D>;
}

/** By the text of a key, such as "2:5, ::2". A sparse result is in row-major order. */
export function sliceByKey(source: Tensor | SparseTensor, key: string): Tensor | SparseTensor {
  return "denseShape" in source
    ? sparseOut(call((core) => core.sliceByKey(sparseIn(source), true, key)))
    : tensorOut(call((core) => core.sliceByKey(tensorIn(source, "the tensor"), false, key)));
}

/** Entries may be in any order. The other elements are `defaultValue`, else zero or the empty string. */
export function sparseToDense<D extends DType>(
  sparse: SparseTensor<D>,
  options: Limits & { defaultValue?: Nested | undefined } = {},
): Tensor<D> {
  const [input, limits] = [sparseIn(sparse), coreLimits(options)];
  const { defaultValue } = options;
  const fill =
    defaultValue === undefined
      ? undefined
      : tensorIn(tensor<DType>(defaultValue, sparse.values.dtype), "defaultValue");
  return tensorOut(call((core) => core.sparseToDense(input, fill, limits))) as Tensor<D>;
}

/** The elements other than zero and the empty string. */
export function denseToSparse<D extends DType>(dense: Tensor<D>): SparseTensor<D> {
  return sparseOut(
    call((core) => core.denseToSparse(tensorIn(dense as Tensor, "the tensor"))),
  ) as SparseTensor<D>;
}

/** The tensor must be a matrix that passes `validateSparse`. */
export function sparseToCsr<D extends DType>(
  sparse: SparseTensor<D>,
  limits: Limits = {},
): CsrMatrix<D> {
  const parts = call((core) => core.sparseToCsr(sparseIn(sparse), coreLimits(limits)));
  const [rowPointers, columnIndices, values, denseShape] = parts.map(tensorOut);
  return { rowPointers, columnIndices, values, denseShape } as CsrMatrix<D>;
}

type Integers = Tensor | ArrayLike<number | bigint>;

/** Each part may be a tensor, a typed array or an array. Indices may be of any integer type. */
export function csrToSparse<D extends DType>(matrix: {
  rowPointers: Integers;
  columnIndices: Integers;
  values: Tensor<D> | TypedArray | readonly Scalar[];
  denseShape: Integers;
}): SparseTensor<D> {
  checkObject(matrix, "a CSR matrix");
  const parts = (["rowPointers", "columnIndices", "values", "denseShape"] as const).map((name) => {
    const given = matrix[name];
    if (Array.isArray(given) || isNumbers(given))
      return tensorIn(
        tensor(given as Nested, name === "values" ? dtypeOfArray(given) : "int64"),
        name,
      );
    const part = tensorIn(given as Tensor, name);
    const { dtype, shape, values } = given as Tensor;
    if (name === "values" || dtype === "int64" || !dtype.includes("int")) return part;
    return tensorIn(tensor(values as Nested, "int64", shape), name);
  });
  return sparseOut(call((core) => core.csrToSparse(parts))) as SparseTensor<D>;
}
