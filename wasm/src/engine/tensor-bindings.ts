// The types of the module's functions on tensors and feature specs.

import type { CoreLimits } from "../base/limits.js";
import type { TypedArray } from "../base/types/dtype.js";
import type { CoreArray } from "./array.js";
import type { BatchSize, Failure, Result, Sink } from "./results.js";
import type { CoreDeclared } from "./stats-bindings.js";

export interface TensorIn {
  dtype: number;
  shape: BigInt64Array;
  values: TypedArray | Uint8Array[] | TensorIn[];
}

export interface TensorOut {
  shape: number[];
  values: CoreArray | TensorOut[];
}

export interface CoreTensorPlace {
  name: string;
  form: number;
  features: string[];
  inFeatureLists: boolean;
}

export interface SlicesOut {
  entries: TensorOut[];
  groups: [rows: CoreArray, splits: CoreArray];
  cardinality: bigint;
  fingerprint: bigint;
  shapes: number[][];
  typeString: string;
  nodeName: string;
  prefixEnding: string;
}

/** A sparse tensor is its three parts in order. A dtype of 0 is none. */
export interface TensorBindings {
  serializeTensor(tensor: TensorIn): Result<Uint8Array>;
  parseTensor(bytes: Uint8Array, dtype: number, limits: CoreLimits): Result<TensorOut>;
  decodeRaw(bytes: Uint8Array, dtype: number, shape: BigInt64Array): Result<TensorOut>;
  toHalves(values: Float64Array, dtype: number): Uint16Array;
  fromHalves(bits: Uint16Array, dtype: number): Float32Array;
  validateConfig(config: TensorIn, forMatrices: boolean): Result<undefined>;
  findConfigValue(config: TensorIn, key: BigInt64Array): Result<number>;
  bucket(value: bigint, size: bigint, power: boolean): Result<bigint>;
  serializeSparse(
    sparse: TensorIn[],
    many: boolean,
    outType: number,
    limits: CoreLimits,
  ): Result<TensorOut>;
  deserializeSparse(
    serialized: TensorIn,
    many: boolean,
    dtype: number,
    limits: CoreLimits,
  ): Result<TensorOut[]>;
  validateSparse(sparse: TensorIn[]): Result<undefined>;
  findSparseFaults(sparse: TensorIn[]): Result<Uint8Array>;
  sliceByKey(tensor: TensorIn, isSparse: false, key: string): Result<TensorOut>;
  sliceByKey(parts: TensorIn[], isSparse: true, key: string): Result<TensorOut[]>;
  reorderSparse(sparse: TensorIn[]): Result<TensorOut[]>;
  sliceSparse(sparse: TensorIn[], start: BigInt64Array, size: BigInt64Array): Result<TensorOut[]>;
  sparseToDense(
    sparse: TensorIn[],
    fill: TensorIn | undefined,
    limits: CoreLimits,
  ): Result<TensorOut>;
  denseToSparse(dense: TensorIn): Result<TensorOut[]>;
  sparseToCsr(sparse: TensorIn[], limits: CoreLimits): Result<TensorOut[]>;
  csrToSparse(parts: TensorIn[]): Result<TensorOut[]>;
  sparseSlices(sparse: TensorIn[]): Result<SlicesOut>;
  saveCheckpoint(fingerprint: bigint, row: bigint): Uint8Array;
  restoreCheckpoint(
    checkpoint: Uint8Array,
    fingerprint: bigint,
    cardinality: bigint,
  ): Result<number>;
  findTensors(
    values: Uint8Array[],
    isRecord: boolean,
    options: { limits: CoreLimits; declared: readonly CoreDeclared[] },
  ): Result<
    (CoreTensorPlace & {
      shapeInferred: boolean;
      dtypeGuessed: boolean;
      invalid: string;
      dense: TensorOut[];
      sparse: TensorOut[][];
    })[]
  >;
}

export interface ParsedOut {
  name: string;
  /** Dense, sparse or ragged. */
  type: number;
  parts: TensorOut[];
}

export interface BatchOut {
  rows: number;
  features: ParsedOut[];
  featureLists: ParsedOut[];
  fault: Failure | undefined;
}

export interface SpecBindings {
  checkSpecs(specs: object): Result<undefined>;
  specSink(
    specs: object,
    options: BatchSize & { limits: CoreLimits; keepPrefix: boolean; single: boolean },
  ): Sink<BatchOut>;
}
