// One tensor as a file to download.

import {
  denseToSparse,
  encodeExample,
  serializeManySparse,
  serializeSparse,
  serializeTensor,
  type SparseTensor,
  type Tensor,
  validateSparse,
} from "tensorwire";
import { TENSOR_NAME } from "./drafts.js";
import { framed, sourceOf } from "./frames.js";

/** With the extension of each. */
export const TENSOR_FORMATS = { TFRecord: "tfrecord", ".npz": "npz", ".mtx": "mtx" } as const;
export type TensorFormat = keyof typeof TENSOR_FORMATS;

/** The export takes a record for each row. */
const MOST_ROWS = 2 ** 20;

export const protosOfTensor = (tensor: Tensor | SparseTensor): Uint8Array[] =>
  "denseShape" in tensor ? serializeSparse(tensor).values : [serializeTensor(tensor)];

/** A matrix file needs a tensor of rank 2, and has a dense one's non-zeros. */
export async function tensorFile(
  tensor: Tensor | SparseTensor,
  format: TensorFormat,
): Promise<Blob> {
  if (format === "TFRecord")
    return new Blob([await framed([encodeExample({ [TENSOR_NAME]: protosOfTensor(tensor) })])]);
  const matrix = "denseShape" in tensor ? tensor : denseToSparse(tensor);
  validateSparse(matrix);
  if (matrix.denseShape.values[0]! > MOST_ROWS)
    throw new Error("Here a matrix file may have about a million rows. Take a range first.");
  const { values } = serializeManySparse(matrix);
  const rows = Array.from({ length: values.length / 3 }, (_, row) =>
    encodeExample({ [TENSOR_NAME]: values.slice(3 * row, 3 * row + 3) }),
  );
  const { exportMatrix, planStack } = await import("../../wasm/src/convert/export/matrices.js");
  const { Job } = await import("../../wasm/src/convert/job.js");
  const [source, to] = [await sourceOf(rows), TENSOR_FORMATS[format]];
  const options = { features: undefined, onWarning: (): void => undefined };
  const plan = await planStack(source, to, undefined, options);
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for await (const part of exportMatrix(source, to, plan, options, new Job({})))
    parts.push(part as Uint8Array<ArrayBuffer>);
  return new Blob(parts);
}
