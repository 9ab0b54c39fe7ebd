import type { DType } from "./dtype.js";

/** What holds each dtype's elements. */
export interface TensorValues {
  int8: Int8Array;
  int16: Int16Array;
  int32: Int32Array;
  int64: BigInt64Array;
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  uint64: BigUint64Array;
  /** The bits of each number. */
  float16: Uint16Array;
  /** The bits of each number. */
  bfloat16: Uint16Array;
  float32: Float32Array;
  float64: Float64Array;
  /** Real and imaginary parts in turn. */
  complex64: Float32Array;
  /** Real and imaginary parts in turn. */
  complex128: Float64Array;
  /** 0 or 1. */
  bool: Uint8Array;
  string: Uint8Array[];
  variant: Tensor[];
}

interface TensorOf<D extends DType> {
  dtype: D;
  shape: number[];
  /** Flat, in row-major order. */
  values: TensorValues[D];
}

/** A dense tensor, as plain data. Testing `dtype` narrows `values`. */
export type Tensor<D extends DType = DType> = { [Each in D]: TensorOf<Each> }[D];

export interface SparseTensor<D extends DType = DType> {
  /** [entries, rank] */
  indices: Tensor<"int64">;
  /** [entries] */
  values: Tensor<D>;
  /** [rank] */
  denseShape: Tensor<"int64">;
}

/** Row i has the columns and values from `rowPointers[i]` up to `rowPointers[i + 1]`. */
export interface CsrMatrix<D extends DType = DType> {
  rowPointers: Tensor<"int64">;
  columnIndices: Tensor<"int64">;
  values: Tensor<D>;
  denseShape: Tensor<"int64">;
}

export interface RaggedTensor<D extends DType = DType> {
  /** It may have dense inner dimensions. */
  values: Tensor<D>;
  /** Outermost first. Each cuts the rows of the next, and the last cuts those of `values`. */
  rowSplits: Tensor<"int32" | "int64">[];
}
