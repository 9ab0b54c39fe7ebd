// Tensors as the page draws them.

import { protosOfTensor, WHOLE } from "../inspect/index.js";
import {
  denseToSparse,
  findSparseFaults,
  findTensors,
  parseTensor,
  type SparseTensor,
  type StoredTensor,
  type Tensor,
  toJS,
} from "tensorwire";
import { count, plural, shapeText } from "../shared/format.js";
import { FAULTS, type FaultyRow, type ShownTensor, type TensorModel } from "../shared/model.js";
import { type Decoded, LIMITS } from "./record.js";

export const PARTS = ["indices", "values", "dense_shape"];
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
  return {
    sparse: isSparse,
    dtype: sparse.values.dtype,
    shape: [...sparse.denseShape.values],
    shapeInferred: false,
    indices: sparse.indices.values,
    values: sparse.values,
    numbers,
    range: min <= max ? [min, max] : [0, 0],
    faults,
  };
}

export const membersOf = ({ dense, sparse }: StoredTensor): (Tensor | SparseTensor)[] =>
  dense.length > 0 ? dense : sparse;

export function tensorSummary(stored: StoredTensor): string {
  const members = membersOf(stored);
  const first = members[0]!;
  if (stored.invalid) return "invalid sparse tensor";
  const one =
    "denseShape" in first
      ? `sparse ${shapeText([...first.denseShape.values])} · ${plural(first.values.shape[0]!, "entry", "entries")}`
      : `${first.dtype} ${shapeText(first.shape)}`;
  return members.length > 1 ? `${count(members.length)} tensors, first ${one}` : one;
}

/** The serialized tensors that a stored one is made of: three for each sparse one. None if it is made of lists. */
function storedProtos(record: Decoded, stored: StoredTensor): Uint8Array[] {
  const stringsOf = (name: string): Uint8Array[] =>
    ((stored.inFeatureLists ? record.lists[name] : [record.features[name]]) ?? []).flatMap(
      (step) => (Array.isArray(step) ? step : []),
    );
  const [values = [], indices = [], shapes = []] = (
    stored.features.length > 0 ? stored.features : [WHOLE]
  ).map(stringsOf);
  if (stored.form === "sparseSiblings")
    return indices.flatMap((index, i) => [index, values[i]!, shapes[i]!]);
  if (stored.form !== "sparseInTensor") return values;
  return values
    .map((value) => parseTensor(value, undefined, LIMITS))
    .flatMap((outer) => (outer.dtype === "string" ? outer.values : []));
}

/** An invalid one may end in a row that lacks parts. */
export const memberCount = (record: Decoded, stored: StoredTensor): number =>
  Math.max(
    membersOf(stored).length,
    stored.invalid ? Math.ceil(storedProtos(record, stored).length / 3) : 0,
  );

/** The sparse tensors as they were serialized. A batch inside one value has several, each with a shape of its own. */
function rowsOf(record: Decoded, stored: StoredTensor): SparseTensor[] {
  const protos = stored.form === "sparseInTensor" ? storedProtos(record, stored) : [];
  return protos.length > 3 * stored.sparse.length
    ? findTensors(protos, LIMITS)[0]!.sparse
    : stored.sparse;
}

export const hasRows = (record: Decoded, stored: StoredTensor): boolean =>
  !stored.invalid && rowsOf(record, stored).length > 1;

/** The tensor must not be invalid. */
export function faultyRows(record: Decoded, stored: StoredTensor): FaultyRow[] {
  return rowsOf(record, stored).flatMap((sparse, row) => {
    const { outOfBounds, outOfOrder, repeated } = findSparseFaults(sparse);
    const lists = [outOfBounds, outOfOrder, repeated];
    const fault = lists.findIndex(({ length }) => length > 0);
    if (fault < 0) return [];
    const [entry, shape] = [lists[fault]![0]!, sparse.denseShape.values];
    const index = sparse.indices.values.subarray(entry * shape.length, (entry + 1) * shape.length);
    const bounds = fault === 0 ? ` for the shape [${shape.join(", ")}]` : "";
    const text = `entry ${count(entry)} has the index [${index.join(", ")}], which is ${FAULTS[fault + 1]}${bounds}`;
    return { row, text, isOutOfRange: fault === 0 };
  });
}

/** The bytes as the record has them, or else as serializing gives them. */
export function protosOf(
  record: Decoded,
  stored: StoredTensor,
  member: number,
): { protos: Uint8Array[]; stored: boolean } {
  const [all, width] = [storedProtos(record, stored), stored.dense.length > 0 ? 1 : 3];
  // A batch inside one value has more rows than members.
  if (all.length > 0 && (stored.invalid || all.length === width * membersOf(stored).length))
    return { protos: all.slice(width * member, width * (member + 1)), stored: true };
  return { protos: protosOfTensor(membersOf(stored)[member]!), stored: false };
}

export function shownTensor(record: Decoded, stored: StoredTensor, member: number): ShownTensor {
  try {
    return { ...modelOf(membersOf(stored)[member]!), shapeInferred: stored.shapeInferred };
  } catch (error) {
    if (!stored.invalid) throw error;
    const sparse = stored.sparse[member];
    const parts = sparse
      ? [sparse.indices, sparse.values, sparse.denseShape]
      : protosOf(record, stored, member).protos.map((bytes) =>
          parseTensor(bytes, undefined, LIMITS),
        );
    return { parts: parts.map((part, i) => ({ title: PARTS[i]!, tensor: modelOf(part) })) };
  }
}
