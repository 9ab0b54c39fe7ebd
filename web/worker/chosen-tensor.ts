// The tensor that the user has chosen, one of a record's or several records' in a batch, after any
// edits: as it is drawn, as bytes, and as code.

import {
  type Language,
  protosOfTensor,
  stackOf,
  type Subset,
  tensorCode,
  WHOLE,
} from "../inspect/index.js";
import { sliceByKey } from "#internal";
import {
  reorderSparse,
  type SparseTensor,
  sparseTensor,
  type StoredTensor,
  type Tensor,
} from "tensorwire";
import { count } from "../shared/format.js";
import {
  REORDER,
  type ShownTensor,
  type TensorBytes,
  type TensorRequest,
} from "../shared/model.js";
import type { Dataset } from "./dataset.js";
import type { Decoded } from "./record.js";
import { annotatedTensors } from "./tensor-bytes.js";
import { faultyRows, membersOf, modelOf, protosOf, shownTensor } from "./tensors.js";

/** Where a tensor comes from. Only a data set's can be stacked. */
export interface Origin {
  record: Decoded;
  dataset: Dataset;
  shown: Subset;
}

/** Those that are shown, from the request's on. */
function rowsOf({ shown }: Origin, { address: { row }, choice }: TensorRequest): number[] {
  if ("member" in choice) return [row];
  const first = shown.positionOf(row);
  return shown.has(row) ? shown.slice(first, first + choice.stack) : [row];
}

/** Writers often leave out empty lists, so a record that has only the shape has a tensor with no entries. */
function emptyLike(model: StoredTensor, { features }: Decoded): SparseTensor | undefined {
  const hasShape = model.form === "sparseSiblings" && !model.shapeInferred;
  const shape = hasShape ? features[model.features.at(-1)!] : undefined;
  if (!(shape instanceof BigInt64Array) || shape.length === 0) return undefined;
  return sparseTensor([], [], shape, model.sparse[0]!.values.dtype);
}

async function stacked(origin: Origin, request: TensorRequest): Promise<SparseTensor> {
  const model = origin.record.tensors.get(request.key)!;
  const typeOf = ({ values, denseShape }: SparseTensor): string =>
    `${values.dtype} of rank ${denseShape.values.length}`;
  const members: (SparseTensor | undefined)[] = [];
  for (const row of rowsOf(origin, request)) {
    const refusal = (cause: string): Error =>
      new Error(`Record ${count(row)} cannot be stacked: ${cause}.`);
    const found = await origin.dataset.at(row);
    if (!Array.isArray(found)) throw refusal("it is damaged");
    const [record] = found;
    const stored = record.tensors.get(request.key);
    const parts = model.features.slice(
      0,
      Math.max(model.features.length - (model.shapeInferred ? 0 : 1), 1),
    );
    if (!stored?.sparse.length && parts.some((name) => record.features[name]?.length))
      throw refusal(record.problems[0]?.replace(/\.$/, "") ?? "its values make no sparse tensor");
    if (stored?.invalid) throw refusal(stored.invalid);
    // A batch takes the largest shape of its members, in which such an index could pass for a good one.
    const outside = stored && faultyRows(record, stored).find(({ isOutOfRange }) => isOutOfRange);
    if (outside)
      throw refusal(
        (stored.sparse.length > 1 ? `in row ${count(outside.row)}, ` : "") + outside.text,
      );
    for (const member of stored?.sparse.length ? stored.sparse : [emptyLike(model, record)]) {
      if (member && typeOf(member) !== typeOf(model.sparse[0]!))
        throw refusal(`it has ${typeOf(member)}, and the first has ${typeOf(model.sparse[0]!)}`);
      members.push(member);
    }
  }
  return stackOf(members);
}

export async function editedTensor(
  origin: Origin,
  request: TensorRequest,
): Promise<Tensor | SparseTensor> {
  const { key, choice, edits } = request;
  const whole =
    "member" in choice
      ? membersOf(origin.record.tensors.get(key)!)[choice.member]!
      : await stacked(origin, request);
  return edits.reduce(
    (tensor, edit) =>
      edit === REORDER ? reorderSparse(tensor as SparseTensor) : sliceByKey(tensor, edit),
    whole,
  );
}

export async function chosenTensor(origin: Origin, request: TensorRequest): Promise<ShownTensor> {
  const { key, choice, edits } = request;
  const stored = origin.record.tensors.get(key)!;
  if ("member" in choice && edits.length === 0)
    return shownTensor(origin.record, stored, choice.member);
  return { ...modelOf(await editedTensor(origin, request)), shapeInferred: stored.shapeInferred };
}

export async function chosenBytes(origin: Origin, request: TensorRequest): Promise<TensorBytes> {
  const { key, choice, edits } = request;
  const { protos, stored } =
    "member" in choice && edits.length === 0
      ? protosOf(origin.record, origin.record.tensors.get(key)!, choice.member)
      : { protos: protosOfTensor(await editedTensor(origin, request)), stored: false };
  return { stored, protos: annotatedTensors(protos) };
}

/** There is none for a batch that cannot be shown. */
export async function chosenCode(
  origin: Origin,
  request: TensorRequest,
  language: Language,
): Promise<string> {
  const { dataset, record } = origin;
  const { tensors, features, lists } = record;
  const { key, choice } = request;
  if ("stack" in choice) await stacked(origin, request);
  const stored = tensors.get(key)!;
  const [values = null, indices] = (stored.features.length > 0 ? stored.features : [WHOLE]).map(
    (name) =>
      stored.inFeatureLists
        ? lists[name]!.find((step) => step?.length)
        : (features[name] ?? lists[name]![0]),
  );
  const pairing = dataset.pairing?.values === stored.features[0] ? dataset.pairing : undefined;
  const wanted = {
    stored,
    values,
    hasSerializedParts: Array.isArray(indices),
    pairing,
    choice,
    rows: rowsOf(origin, request),
  };
  return tensorCode(dataset.index, dataset.opening, wanted, language);
}
