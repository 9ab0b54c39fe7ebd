// Records on their way out, as files to download.

import { createWriter, type Payload, readJsonLines } from "tensorwire";

export type ExportFormat = "tfrecord" | "jsonl";

/** As Blobs, the parts need not stay in the tab's memory. */
export async function exportRecords(
  records: AsyncIterable<Uint8Array>,
  format: ExportFormat,
  payload: Payload,
): Promise<Blob> {
  const parts: Blob[] = [];
  const keep = (bytes: Uint8Array): void =>
    void parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>]));
  const writer = createWriter(new WritableStream({ write: keep }));
  for await (const record of records) await writer.write(record);
  await writer.close();
  const file = new Blob(parts.splice(0));
  if (format === "tfrecord") return file;
  // Left to detection, feature lists in a later record are not passed over.
  const given = payload === "Example" ? undefined : payload;
  for await (const lines of readJsonLines(file, { payload: given })) keep(lines);
  return new Blob(parts);
}
