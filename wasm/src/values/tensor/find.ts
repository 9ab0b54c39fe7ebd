import { checkBytes, checkStrings } from "../../base/check.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import { STORED_FORMS } from "../../engine/bindings.js";
import { call } from "../../engine/runtime.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";
import { sparseOut, tensorOut } from "./crossing.js";

export type StoredForm =
  /** Each bytes value is `serialize_tensor` of a dense tensor. */
  | "tensor"
  /** Each three bytes values are what `serialize_sparse` gives. */
  | "sparseTriple"
  /** Each bytes value is `serialize_tensor` of that. */
  | "sparseInTensor"
  /** Indices and values are features of their own, such as `x_indices` and `x_values`. */
  | "sparseSiblings"
  /** Each bytes value is bare elements, and features such as `x_shape` give the shape. */
  | "raw";

/** Where and how a record stores a tensor. */
export interface TensorPlace {
  name: string;
  form: StoredForm;
  /** The features that it is made of; none if it is the whole record. */
  features: string[];
  inFeatureLists: boolean;
}

export interface StoredTensor extends TensorPlace {
  /** The shape was not stored, so it is the least that holds the indices. */
  shapeInferred: boolean;
  /** Nothing states the dtype of this raw array, so it was guessed from its size and content. */
  dtypeGuessed?: true;
  /** One of these two has one or more. Indices are as they were stored, right or wrong. */
  dense: Tensor[];
  sparse: SparseTensor[];
  /** Why the three parts that it has of a sparse tensor do not fit together. `sparse` has them as they are. */
  invalid?: string;
}

/** The tensors in a record, or in the values of one bytes feature, found by content and by name. */
export function findTensors(
  record: Uint8Array | Uint8Array[],
  limits: Limits = {},
): StoredTensor[] {
  const values = checkStrings(
    Array.isArray(record) ? record : [checkBytes(record, "the record")],
    "values",
  );
  return call((core) => core.findTensors(values, !Array.isArray(record), coreLimits(limits))).map(
    ({ invalid, dtypeGuessed, ...found }) => ({
      ...found,
      ...(invalid && { invalid }),
      ...(dtypeGuessed && { dtypeGuessed }),
      form: STORED_FORMS[found.form]!,
      dense: found.dense.map(tensorOut),
      sparse: found.sparse.map(sparseOut),
    }),
  );
}
