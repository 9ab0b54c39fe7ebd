// Tensors on their way to and from the module.

import { checkAttached, checkChoice, checkStrings, isObject, typeTag } from "../../base/check.js";
import { invalid, mustBe, TensorwireError } from "../../base/errors.js";
import { type CoreArray, stringsOf } from "../../engine/array.js";
import type { TensorIn, TensorOut } from "../../engine/tensor-bindings.js";
import { type DType, DTYPE_NAMES, DTYPES } from "../../base/types/dtype.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";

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
  const strings = new Array<Uint8Array>(length);
  const repeats = (earlier: number, begin: number, size: number): boolean => {
    if (earlier < 0 || offsets[earlier + 1]! - offsets[earlier]! !== size) return false;
    const from = offsets[earlier]!;
    while (size > 0 && bytes[from + size - 1] === bytes[begin + size - 1]) size--;
    return size === 0;
  };
  for (let i = 0; i < length; i++) {
    const begin = offsets[i]!;
    const size = offsets[i + 1]! - begin;
    if (repeats(i - 3, begin, size)) strings[i] = strings[i - 3]!;
    else if (repeats(i - 1, begin, size)) strings[i] = strings[i - 1]!;
    else strings[i] = new Uint8Array(buffer, byteOffset + begin, size);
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
