// Tensors as the page draws them.

import {
  denseToSparse,
  deserializeManySparse,
  findSparseFaults,
  parseTensor,
  serializeSparse,
  serializeTensor,
  type SparseTensor,
  type StoredTensor,
  type Tensor,
  toJS,
} from "tensorwire";
import { count, plural, shapeText } from "../shared/format.js";
import type { TensorModel } from "../shared/model.js";
import { type Decoded, LIMITS, WHOLE } from "./record.js";

const PARTS = ["indices", "values", "dense_shape"];
const MOST_DENSE_ELEMENTS = 2 ** 22;

function numbersOf(values: Tensor): Float64Array {
  const numbers = new Float64Array(values.shape[0]!);
  const isPlain = /int|bool|float(32|64)/.test(values.dtype);
  const elements = (isPlain ? values.values : toJS(values, { strings: "bytes" })) as unknown[];
  for (let i = 0; i < numbers.length; i++) {
    const element = elements[i];
    if (values.dtype.startsWith("complex")) numbers[i] = Math.hypot(...(element as number[]));
    else numbers[i] = element instanceof Uint8Array ? element.length : Number(element);
  }
  return numbers;
}

export function modelOf(source: SparseTensor | Tensor): TensorModel {
  const isSparse = "denseShape" in source;
  if (!isSparse && source.values.length > MOST_DENSE_ELEMENTS)
    throw new Error(`A dense tensor is shown up to ${count(MOST_DENSE_ELEMENTS)} elements.`);
  const sparse = isSparse ? source : denseToSparse(source);
  const numbers = numbersOf(sparse.values);
  let [min, max] = [Infinity, -Infinity];
  for (const number of numbers) {
    if (!Number.isFinite(number)) continue;
    min = Math.min(min, number);
    max = Math.max(max, number);
  }
  const faults = new Uint8Array(numbers.length);
  const { outOfBounds, outOfOrder, repeated } = findSparseFaults(sparse);
  [outOfBounds, outOfOrder, repeated].forEach((entries, i) =>
    entries.forEach((entry) => (faults[entry] = i + 1)),
  );
  const indices = sparse.indices.values;
  const coordinates = new Float64Array(indices.length);
  for (let i = 0; i < indices.length; i++) coordinates[i] = Number(indices[i]);
  return {
    sparse: isSparse,
    dtype: sparse.values.dtype,
    shape: [...sparse.denseShape.values],
    shapeInferred: false,
    indices,
    coordinates,
    values: sparse.values,
    numbers,
    range: min <= max ? [min, max] : [0, 0],
    faults,
    protos: [],
  };
}

export const membersOf = ({ dense, sparse }: StoredTensor): (Tensor | SparseTensor)[] =>
  dense.length > 0 ? dense : sparse;

export function tensorSummary(stored: StoredTensor): string {
  const members = membersOf(stored);
  const first = members[0]!;
  const one =
    "denseShape" in first
      ? `sparse ${shapeText([...first.denseShape.values])} · ${plural(first.values.shape[0]!, "entry", "entries")}`
      : `${first.dtype} ${shapeText(first.shape)}`;
  return members.length > 1 ? `${count(members.length)} tensors, first ${one}` : one;
}

const titled = (protos: Uint8Array[], stored: boolean): TensorModel["protos"] =>
  protos.map((bytes, i) => ({ title: PARTS[i]!, bytes: bytes.slice(), stored }));

/** The bytes as the record has them, where it has any. */
function protosOf(record: Decoded, stored: StoredTensor, member: number): TensorModel["protos"] {
  const name = stored.features[0] ?? (stored.name || WHOLE);
  const found = stored.inFeatureLists ? record.lists[name] : [record.features[name]];
  const values = (found ?? []).flatMap((step) => (Array.isArray(step) ? step : []));
  if (stored.form === "tensor") {
    const bytes = values[member]?.slice() ?? serializeTensor(stored.dense[member]!);
    return [{ title: "TensorProto", bytes, stored: member < values.length }];
  }
  const triples =
    stored.form === "sparseInTensor"
      ? values.flatMap((value) => parseTensor(value, "string", LIMITS).values)
      : values;
  return stored.form === "sparseSiblings" || triples.length === 0
    ? titled(serializeSparse(stored.sparse[member]!).values, false)
    : titled(triples.slice(3 * member, 3 * member + 3), true);
}

export function storedModel(record: Decoded, stored: StoredTensor, member: number): TensorModel {
  return {
    ...modelOf(membersOf(stored)[member]!),
    shapeInferred: stored.shapeInferred,
    protos: protosOf(record, stored, member),
  };
}

/** As `deserialize_many_sparse` would batch them. */
export function stackedModel(members: SparseTensor[], shapeInferred: boolean): TensorModel {
  const values = members.flatMap((member) => serializeSparse(member).values);
  const batch = deserializeManySparse({ dtype: "string", shape: [members.length, 3], values });
  return { ...modelOf(batch), shapeInferred, protos: titled(serializeSparse(batch).values, false) };
}
