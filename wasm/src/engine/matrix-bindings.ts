// The types of what wasm/bindings exports for matrices, arrays, and exports with tensors.

import type { CoreLimits } from "../base/limits.js";
import type { CoreArray } from "./array.js";
import type { Handle, Result, Sink } from "./results.js";
import type { CoreDeclared } from "./stats-bindings.js";

/** core/matrix/matrix_rows.h */
export interface MatrixOptions {
  asFeatures: boolean;
  isExact: boolean;
  castToFloat: string[];
  limits: CoreLimits;
}

export interface MatrixRecords {
  /** A binary array of frames. */
  records: CoreArray;
  /** About rounding; or empty. */
  note: string;
}

export interface LibsvmLayout {
  width: bigint;
  isWidthGiven: boolean;
  hasFloatLabels: boolean;
  hasQid: boolean;
}

/** A .npy file: its first bytes, its size, and what messages about it begin with. */
export interface NpyHead {
  name: string;
  head: Uint8Array;
  size: number;
  prefix: string;
  /** The kind that its feature is cast to. */
  cast: number | undefined;
}

export interface NpyLayout {
  dtype: string;
  /** Where the elements begin. */
  begin: number;
  itemSize: number;
  rowItems: number;
  isFortran: boolean;
}

/** The tensors of an export (core/table/tensor_survey.h). Only the core looks inside `state`. */
export interface TensorColumns {
  state: Uint8Array;
  records: number;
  columns: { name: string; features: string[]; isText: boolean; fixedShape?: number[] }[];
}

export interface StackRequest {
  format: number;
  wanted: readonly string[] | undefined;
}

/** core/matrix/stacking.h */
export interface StackPlan {
  state: Uint8Array;
  leftOut: string[];
}

/** The bodies come as records are read, and the files last. */
export interface StackOutput {
  bodies?: Uint8Array[];
  files?: { name: string; head: Uint8Array }[];
}

export interface MatrixBindings<SinkOptions> {
  SparseMatrix: new (options: MatrixOptions) => Handle & {
    readText(piece: Uint8Array, isLast: boolean): Result<undefined>;
    readNpz(files: Map<string, Uint8Array>): Result<undefined>;
    dtype(): string;
    /** There are no records after the last row. */
    next(): Result<MatrixRecords>;
  };
  LibsvmReader: new (
    options: MatrixOptions,
    layout: LibsvmLayout,
    onlySurveys: boolean,
  ) => Handle & {
    read(piece: Uint8Array, isLast: boolean): Result<MatrixRecords>;
    layout(): LibsvmLayout;
  };
  isSparseNpz(names: string[]): boolean;
  describeArrays(
    arrays: NpyHead[],
    limits: CoreLimits,
  ): Result<{ rows: number; names: string[]; layouts: NpyLayout[] }>;
  encodeArrays(
    arrays: NpyHead[],
    limits: CoreLimits,
    rows: number,
    pieces: Uint8Array[],
  ): Result<MatrixRecords>;
  surveySink(
    options: SinkOptions & { declared: readonly CoreDeclared[]; stack: StackRequest | undefined },
  ): Sink<unknown>;
  tensorColumns(survey: Sink<unknown>): Result<TensorColumns>;
  planStack(survey: Sink<unknown>, request: StackRequest): Result<StackPlan>;
  stackSink(
    options: SinkOptions & { declared: readonly CoreDeclared[]; plan: Uint8Array },
  ): Sink<StackOutput>;
  finishStack(sink: Sink<StackOutput>): StackOutput;
}
