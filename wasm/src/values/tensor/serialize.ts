// TensorFlow's serialization ops, byte for byte.

import { checkBytes, checkChoice } from "../../base/check.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { call } from "../../engine/runtime.js";
import type { DType } from "../../base/types/dtype.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";
import { dtypeCode, sparseIn, sparseOut, tensorIn, tensorOut } from "./crossing.js";
import { type Nested, tensor } from "./from-js.js";
import type { Feature } from "../../base/types/batch.js";

/** As `tf.io.serialize_tensor`. */
export function serializeTensor(tensor: Tensor): Uint8Array {
  const input = tensorIn(tensor, "the tensor");
  return call((core) => core.serializeTensor(input));
}

/** As `tf.io.parse_tensor`. Without `dtype`, the tensor has the one that was stored. */
export function parseTensor<D extends DType = DType>(
  bytes: Uint8Array,
  dtype?: D,
  limits: Limits = {},
): Tensor<D> {
  return tensorOut(
    call((core) =>
      core.parseTensor(checkBytes(bytes, "bytes"), dtypeCode(dtype), coreLimits(limits)),
    ),
  ) as Tensor<D>;
}

export interface SerializeSparseOptions<
  D extends "string" | "variant" = "string" | "variant",
> extends Limits {
  /** Default "string". */
  outType?: D | undefined;
}

function serialize(sparse: SparseTensor, many: boolean, options: SerializeSparseOptions): Tensor {
  const limits = coreLimits(options);
  const { outType = "string" } = options;
  checkChoice(outType, "outType", ["string", "variant"]);
  const input = sparseIn(sparse);
  return tensorOut(call((core) => core.serializeSparse(input, many, dtypeCode(outType), limits)));
}

/** A tensor of strings; the values of a bytes feature, three to a sparse tensor; or an array of such features. */
type Serialized = Tensor | Feature | readonly Feature[];

function asTensor(serialized: Serialized | undefined, many: boolean): Tensor {
  if (!Array.isArray(serialized)) return serialized as Tensor;
  if (Array.isArray(serialized[0])) return tensor(serialized as Nested, "string");
  const { length } = serialized;
  const shape = length % 3 === 0 && (many || length > 3) ? [length / 3, 3] : [length];
  return { dtype: "string", shape, values: serialized };
}

function deserialize(
  serialized: Serialized,
  many: boolean,
  dtype: DType | undefined,
  limits: Limits,
): SparseTensor {
  const input = tensorIn(asTensor(serialized, many), "the serialized tensor");
  return sparseOut(
    call((core) => core.deserializeSparse(input, many, dtypeCode(dtype), coreLimits(limits))),
  );
}

/** The indices, values and shape as a tensor of shape [3]. As in TensorFlow, the indices are not checked. */
export function serializeSparse<D extends "string" | "variant" = "string">(
  sparse: SparseTensor,
  options: SerializeSparseOptions<D> = {},
): Tensor<D> {
  return serialize(sparse, false, options) as Tensor<D>;
}

/** A triple for each slice of the first dimension: shape [rows, 3]. The tensor must pass `validateSparse`. */
export function serializeManySparse<D extends "string" | "variant" = "string">(
  sparse: SparseTensor,
  options: SerializeSparseOptions<D> = {},
): Tensor<D> {
  return serialize(sparse, true, options) as Tensor<D>;
}

/** Stacks the triples of a tensor of shape [..., 3] under its leading dimensions. */
export function deserializeSparse<D extends DType = DType>(
  serialized: Serialized,
  dtype?: D,
  limits: Limits = {},
): SparseTensor<D> {
  return deserialize(serialized, false, dtype, limits) as SparseTensor<D>;
}

/** The inverse of `serializeManySparse`, for strings. */
export function deserializeManySparse<D extends DType = DType>(
  serialized: Serialized,
  dtype?: D,
  limits: Limits = {},
): SparseTensor<D> {
  return deserialize(serialized, true, dtype, limits) as SparseTensor<D>;
}
