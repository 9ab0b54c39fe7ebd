// Tensors on their way to and from the module, and the types of its functions on them.

import { checkAttached, checkChoice, checkStrings, isObject, typeTag } from "../check.js";
import { type DType, DTYPE_NAMES, DTYPES, type TypedArray } from "../dtype.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import type { Result } from "../engine/bindings.js";
import { invalid, mustBe, TensorwireError } from "../errors.js";
import type { CoreLimits } from "../limits.js";
import type { SparseTensor, Tensor } from "./types.js";

export interface TensorIn {
  dtype: number;
  shape: BigInt64Array;
  values: TypedArray | Uint8Array[] | TensorIn[];
}

export interface TensorOut {
  shape: number[];
  values: CoreArray | TensorOut[];
}

export interface TensorPlace {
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
    limits: CoreLimits,
  ): Result<
    (TensorPlace & { shapeInferred: boolean; dense: TensorOut[]; sparse: TensorOut[][] })[]
  >;
}

const MAX_RANK = 254;
const MAX_VARIANT_DEPTH = 64;

export function dtypeCode(dtype: DType | undefined, what = "dtype"): number {
  return dtype === undefined ? 0 : DTYPES[DTYPE_NAMES[checkChoice(dtype, what, DTYPE_NAMES)]!].code;
}

/** How many items of `values` one element takes. */
export const partsOf = (dtype: DType): number => (dtype.startsWith("complex") ? 2 : 1);

export function checkShape(shape: unknown, what: string): number[] {
  if (
    Array.isArray(shape) &&
    shape.length <= MAX_RANK &&
    [...(shape as unknown[])].every((size) => Number.isSafeInteger(size) && (size as number) >= 0)
  ) {
    return shape as number[];
  }
  throw mustBe(what, `an array of at most ${MAX_RANK} sizes`, shape);
}

export const elementCount = (shape: number[]): number =>
  shape.includes(0) ? 0 : shape.reduce((a, b) => a * b, 1);

/** Checks that the dtype, shape and values agree, which the core takes on trust. */
export function tensorIn(tensor: Tensor, what: string, depth = 1): TensorIn {
  if (!isObject(tensor)) throw mustBe(what, "a tensor: {dtype, shape, values}", tensor);
  const { dtype, shape } = tensor;
  const code = dtypeCode(dtype ?? null, `${what}.dtype`);
  checkShape(shape, `${what}.shape`);
  let values: TensorIn["values"];
  if (tensor.dtype === "string") {
    values = checkStrings(tensor.values, `${what}.values`);
  } else if (tensor.dtype === "variant") {
    if (!Array.isArray(tensor.values))
      throw mustBe(`${what}.values`, "an array of tensors", tensor.values);
    if (depth >= MAX_VARIANT_DEPTH)
      throw invalid(`variants nest more than ${MAX_VARIANT_DEPTH} deep`);
    values = Array.from(tensor.values, (element, i) =>
      tensorIn(element, `${what}.values[${i}]`, depth + 1),
    );
  } else {
    const expected = DTYPES[dtype].array.name;
    if (typeTag(tensor.values) !== expected)
      throw mustBe(`${what}.values`, `a ${expected} for ${dtype}`, tensor.values);
    checkAttached((values = tensor.values), `${what}.values`);
    if (tensor.dtype === "bool" && tensor.values.some((bit) => bit > 1))
      throw invalid(`${what}.values must all be 0 or 1 for bool`);
  }
  const needed = elementCount(shape) * partsOf(dtype);
  if (values.length !== needed) {
    throw invalid(
      `${what} has ${values.length} values, but ${dtype} of shape [${shape.join()}] takes ${needed}`,
    );
  }
  return { dtype: code, shape: BigInt64Array.from(shape, BigInt), values };
}

export function sparseIn(sparse: SparseTensor): TensorIn[] {
  if (!isObject(sparse)) throw mustBe("a sparse tensor", "{indices, values, denseShape}", sparse);
  return (["indices", "values", "denseShape"] as const).map((part) => tensorIn(sparse[part], part));
}

/**
 * Padding, empty rows and the shapes in triples repeat a few strings up to millions of times, and a
 * view for each would exhaust the heap. In a long list, one that equals the last or the last of its
 * column is the same view.
 */
function stringsSharingRepeats(array: CoreArray): Uint8Array[] {
  const { length, offsets } = array;
  if (length <= 2 ** 12) return stringsOf(array);
  const bytes = array.values as Uint8Array;
  const { buffer, byteOffset } = bytes;
  const strings: Uint8Array[] = [];
  const repeats = (earlier: number, begin: number, size: number): boolean => {
    if (earlier < 0 || offsets[earlier + 1]! - offsets[earlier]! !== size) return false;
    const from = offsets[earlier]!;
    while (size > 0 && bytes[from + size - 1] === bytes[begin + size - 1]) size--;
    return size === 0;
  };
  for (let i = 0; i < length; i++) {
    const begin = offsets[i]!;
    const size = offsets[i + 1]! - begin;
    if (repeats(i - 3, begin, size)) strings.push(strings[i - 3]!);
    else if (repeats(i - 1, begin, size)) strings.push(strings[i - 1]!);
    else strings.push(new Uint8Array(buffer, byteOffset + begin, size));
  }
  return strings;
}

export function tensorOut({ shape, values }: TensorOut): Tensor {
  if (!shape.every(Number.isSafeInteger))
    throw new TensorwireError("LIMIT", "a dimension is too large for a JavaScript number");
  if (Array.isArray(values)) return { dtype: "variant", shape, values: values.map(tensorOut) };
  return {
    dtype: values.dtype,
    shape,
    values: values.layout === "binary" ? stringsSharingRepeats(values) : values.values,
  } as Tensor;
}

export function sparseOut(parts: TensorOut[]): SparseTensor {
  const [indices, values, denseShape] = parts.map(tensorOut);
  return { indices, values, denseShape } as SparseTensor;
}
