// The tensor that the user has chosen, one of a record's or several records' in a batch: as it is drawn, as bytes, and as code.

import { type Language, stackOf, type TensorChoice, tensorCode, WHOLE } from "../inspect/index.js";
import { serializeSparse, type SparseTensor } from "tensorwire";
import type { Address, ShownTensor, TensorBytes } from "../shared/model.js";
import type { Dataset } from "./dataset.js";
import { annotated } from "./tensor-bytes.js";
import { modelOf, PARTS, protosOf, shownTensor } from "./tensors.js";

/** The sparse tensors under `key` in so many rows from `row` on, as one batch. */
async function stacked(
  dataset: Dataset,
  row: number,
  key: string,
  rows: number,
): Promise<SparseTensor> {
  const members: (SparseTensor | undefined)[] = [];
  for (let at = row; at < Math.min(row + rows, dataset.index.length); at++) {
    const stored = (await dataset.decoded({ row: at })).tensors.get(key);
    if (stored?.invalid) throw new Error(`Record ${at} cannot be stacked: ${stored.invalid}.`);
    for (const member of stored?.sparse.length ? stored.sparse : [undefined]) members.push(member);
  }
  return stackOf(members);
}

export async function chosenTensor(
  dataset: Dataset,
  address: Address,
  key: string,
  choice: TensorChoice,
): Promise<ShownTensor> {
  const record = await dataset.decoded(address);
  const stored = record.tensors.get(key)!;
  if ("member" in choice) return shownTensor(record, stored, choice.member);
  return {
    ...modelOf(await stacked(dataset, address.row, key, choice.stack)),
    shapeInferred: stored.shapeInferred,
  };
}

export async function chosenBytes(
  dataset: Dataset,
  address: Address,
  key: string,
  choice: TensorChoice,
): Promise<TensorBytes> {
  const record = await dataset.decoded(address);
  const { protos, stored } =
    "member" in choice
      ? protosOf(record, record.tensors.get(key)!, choice.member)
      : {
          protos: serializeSparse(await stacked(dataset, address.row, key, choice.stack)).values,
          stored: false,
        };
  const titles = protos.length > 1 ? PARTS : ["TensorProto"];
  return {
    stored,
    protos: protos.map((bytes, i) => ({
      title: titles[i]!,
      size: bytes.length,
      fields: annotated(bytes),
    })),
  };
}

export async function chosenCode(
  dataset: Dataset,
  row: number,
  key: string,
  choice: TensorChoice,
  language: Language,
): Promise<string> {
  const { tensors, features, lists } = await dataset.decoded({ row });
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
    row,
  };
  return tensorCode(dataset.index, dataset.opening, wanted, language);
}
