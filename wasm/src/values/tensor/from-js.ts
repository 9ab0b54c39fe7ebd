// Tensors from nested arrays.

import { checkBytes, isBytes, isNumbers, typeTag } from "../../base/check.js";
import { invalid, mustBe } from "../../base/errors.js";
import { encodeText } from "../../base/text.js";
import { call } from "../../engine/runtime.js";
import { type DType, DTYPE_NAMES, DTYPES, type TypedArray } from "../../base/types/dtype.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";
import { checkShape, dtypeCode, partsOf } from "./crossing.js";

export type Scalar = number | bigint | boolean | string | Uint8Array;
export type Nested = Scalar | Tensor | TypedArray | readonly Nested[];

/** A number as an integer of a dtype's range. A number that is not exact is refused, never rounded. */
export function toInteger(value: unknown, dtype: DType, what: string): number | bigint {
  const bits = 8 * DTYPES[dtype].array.BYTES_PER_ELEMENT;
  const integer = typeof value === "boolean" ? Number(value) : value;
  if (typeof integer !== "bigint" && !Number.isSafeInteger(integer)) {
    throw mustBe(
      what,
      Number.isInteger(integer) ? "a BigInt, as it is beyond the safe integers" : "an integer",
      value,
    );
  }
  const [low, high] = dtype.startsWith("u")
    ? [0, 2 ** bits]
    : [-(2 ** (bits - 1)), 2 ** (bits - 1)];
  if ((integer as number) < low || (integer as number) >= high)
    throw mustBe(what, `within the range of ${dtype}`, value);
  return bits === 64 ? BigInt(integer as number) : Number(integer);
}

export function toInt64s(values: ArrayLike<number | bigint>, what: string): BigInt64Array {
  if (!Array.isArray(values) && !isNumbers(values))
    throw mustBe(what, "an array of integers", values);
  return BigInt64Array.from(
    values,
    (value) => toInteger(value, "int64", `each of ${what}`) as bigint,
  );
}

function toBytes(value: unknown, what: string): Uint8Array {
  if (typeof value === "string") return encodeText(value, what);
  if (isBytes(value)) return checkBytes(value, what);
  throw mustBe(what, "a string or a Uint8Array", value);
}

function toFloat(value: unknown, what: string): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  throw mustBe(what, "a number", value);
}

/** A flat list of JavaScript values as a dtype's elements. */
export function toValues(leaves: readonly unknown[], dtype: DType, what: string): Tensor["values"] {
  if (dtype === "variant") return leaves as Tensor[];
  if (dtype === "string") return leaves.map((leaf) => toBytes(leaf, what));
  if (dtype === "bool") {
    return Uint8Array.from(leaves, (leaf) => {
      if (leaf === true || leaf === false || leaf === 0 || leaf === 1) return Number(leaf);
      throw mustBe(what, "a boolean", leaf);
    });
  }
  const isHalf = dtype.endsWith("float16");
  const values = new (isHalf ? Float64Array : DTYPES[dtype].array)(leaves.length);
  const isInteger = dtype.includes("int");
  for (let i = 0; i < leaves.length; i++)
    values[i] = isInteger ? toInteger(leaves[i], dtype, what) : toFloat(leaves[i], what);
  return isHalf
    ? call((core) => core.toHalves(values as Float64Array, DTYPES[dtype].code))
    : values;
}

/** As TensorFlow infers it: int32 if that holds all, else int64; float32 with any fraction, or none. */
export function inferDType(leaves: readonly unknown[]): DType {
  if (leaves.some((leaf) => typeof leaf === "string" || isBytes(leaf))) return "string";
  if (
    leaves.length === 0 ||
    leaves.some(
      (leaf) => typeof leaf === "number" && (!Number.isInteger(leaf) || Object.is(leaf, -0)),
    )
  ) {
    return "float32";
  }
  if (leaves.every((leaf) => typeof leaf === "boolean")) return "bool";
  return leaves.some(
    (leaf) => typeof leaf === "bigint" || (typeof leaf === "number" && leaf !== (leaf | 0)),
  )
    ? "int64"
    : "int32";
}

export function dtypeOfArray(array: unknown): DType | undefined {
  const tag = typeTag(array);
  return tag === undefined
    ? undefined
    : DTYPE_NAMES.find(
        (name) => /^(u?int|float[36])/.test(name) && DTYPES[name].array.name === tag,
      );
}

/**
 * A tensor from a scalar or from nested arrays. Without `dtype`, a typed array keeps its own type and
 * plain values get TensorFlow's. A Uint8Array is one string unless `dtype` is a numeric one. A complex
 * number is a pair, [real, imaginary]. With `shape`, the values are laid out in that; one size may be -1.
 */
export function tensor<D extends DType = DType>(
  nested: Nested,
  dtype?: D,
  shape?: readonly number[],
): Tensor<D> {
  const made = fromNested(nested, dtype);
  if (shape === undefined) return made;
  const count = made.shape.reduce((a, b) => a * b, 1);
  const given: unknown[] = Array.isArray(shape) ? [...(shape as unknown[])] : [shape];
  const known = checkedProduct(given);
  const sizes = given.map((size, i) =>
    i === given.indexOf(-1) ? count / known : size,
  ) as number[];
  if (!sizes.every(Number.isInteger) || sizes.reduce((a, b) => a * b, 1) !== count)
    throw invalid(`${count} values do not fill the shape [${given.join()}]`);
  return { ...made, shape: sizes };
}

/** Of all the sizes but one -1. */
function checkedProduct(sizes: unknown[]): number {
  const known = sizes.filter((_, i) => i !== sizes.indexOf(-1));
  checkShape(known, "the shape");
  return (known as number[]).reduce((a, b) => a * b, 1);
}

function fromNested<D extends DType>(nested: Nested, dtype: D | undefined): Tensor<D> {
  dtypeCode(dtype);
  const isList = (value: unknown): value is ArrayLike<unknown> =>
    Array.isArray(value) ||
    (isNumbers(value) && !(isBytes(value) && (dtype ?? "string") === "string"));

  const shape: number[] = [];
  let ownType: DType | undefined;
  for (let first: unknown = nested; isList(first); first = first[0]) {
    checkShape([...shape, 0], "the shape of the nested arrays");
    shape.push(first.length);
    ownType = dtypeOfArray(first);
  }
  const leaves: unknown[] = [];
  const visit = (value: unknown, depth: number): void => {
    if (isList(value) ? value.length !== shape[depth] : depth < shape.length) {
      throw invalid(`the nested arrays must be rectangular, as the first are: [${shape.join()}]`);
    }
    if (!isList(value)) return void leaves.push(value);
    for (let i = 0; i < value.length; i++) visit(value[i], depth + 1);
  };
  visit(nested, 0);

  const type = dtype ?? ownType ?? inferDType(leaves);
  if (partsOf(type) === 2 && shape.at(-1) !== 0 && shape.pop() !== 2)
    throw invalid("a complex number must be a pair, [real, imaginary]");
  return {
    dtype: type,
    shape,
    values: toValues(leaves, type, `each value of this ${type} tensor`),
  } as Tensor<D>;
}

type Integers = ArrayLike<number | bigint>;

/** A sparse tensor from an index for each value. They may be in any order; see `validateSparse`. */
export function sparseTensor<D extends DType = DType>(
  indices: readonly Integers[],
  values: readonly Nested[] | TypedArray,
  denseShape: Integers,
  dtype?: D,
): SparseTensor<D> {
  const sizes = toInt64s(denseShape, "denseShape");
  const matrix = tensor(indices as Nested, "int64");
  const vector = tensor(values, dtype ?? (dtypeOfArray(values) as D | undefined));
  if (vector.shape.length !== 1) throw mustBe("values", "a flat array", values);
  const shape = [vector.shape[0]!, sizes.length];
  if (matrix.shape.join() !== shape.join() && !(matrix.shape.join() === "0" && shape[0] === 0)) {
    throw invalid(
      `indices must have the shape [${shape.join()}], a row for each value, not [${matrix.shape.join()}]`,
    );
  }
  return {
    indices: { ...matrix, shape },
    values: vector,
    denseShape: { dtype: "int64", shape: [sizes.length], values: sizes },
  };
}
