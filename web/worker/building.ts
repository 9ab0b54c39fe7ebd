// What the builder shows for a draft.

import { DraftError, recordsOfDraft, TENSOR_NAME } from "../inspect/index.js";
import type { Built, Draft, TensorFeature } from "../shared/model.js";
import { detailOf } from "./detail.js";
import { type Decoded, decodeRecord } from "./record.js";
import { annotatedExample, annotatedTensors } from "./tensor-bytes.js";

/** Also gives the first record, unless there is a mistake. */
export async function build(draft: Draft): Promise<[Built, Decoded?]> {
  let made;
  try {
    made = await recordsOfDraft(draft);
  } catch (error) {
    if (error instanceof DraftError) return [{ mistake: error.mistake }];
    throw error;
  }
  const { records, notes } = made;
  const record = await decodeRecord(records[0]!, true, new Map());
  const { features, problems } = await detailOf(record);
  const protos =
    draft.kind === "Example"
      ? [annotatedExample(records[0]!)]
      : annotatedTensors(record.features[TENSOR_NAME] as Uint8Array[]);
  const tensors = features.filter((one): one is TensorFeature => one.type === "tensor");
  // A sparse tensor's own view counts its faults.
  const remarks = draft.kind === "Example" ? [...notes, ...problems] : [];
  return [{ records, protos, tensors, remarks }, record];
}
