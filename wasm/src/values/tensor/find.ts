import { checkBytes, checkStrings } from "../../base/check.js";
import { type CoreLimits, coreLimits, type Limits } from "../../base/limits.js";
import { STORED_FORMS } from "../../engine/bindings.js";
import { call } from "../../engine/runtime.js";
import type { SparseTensor, Tensor } from "../../base/types/tensor.js";
import type { CoreDeclared } from "../../engine/stats-bindings.js";
import { sparseOut, tensorOut } from "./crossing.js";
import { declaredBy, type TensorOptions, toCoreDeclared } from "./declared.js";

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
  | "raw"
  /** The option `raw`, or TFDS's metadata, gives its dtype and shape. */
  | "declared"
  /** SciPy's CSR: `x_data`, `x_indices`, `x_indptr` and `x_shape`. */
  | "sparseCsr"
  /** A list of values, with its shape in a feature such as `x/shape`. */
  | "shapedList";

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
  /** Why its parts do not fit together. `sparse` or `dense` then has them as they are stored. */
  invalid?: string;
}

/** The tensors in a record, or in the values of one bytes feature, found by content and by name. */
export function findTensors(
  record: Uint8Array | Uint8Array[],
  options: Limits & TensorOptions = {},
): StoredTensor[] {
  const limits = coreLimits(options);
  return tensorsIn(record, toCoreDeclared(declaredBy(options)), limits);
}

export function tensorsIn(
  record: Uint8Array | Uint8Array[],
  declared: readonly CoreDeclared[],
  limits: CoreLimits,
): StoredTensor[] {
  const values = checkStrings(
    Array.isArray(record) ? record : [checkBytes(record, "the record")],
    "values",
  );
  return call((core) => core.findTensors(values, !Array.isArray(record), { declared, limits })).map(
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
