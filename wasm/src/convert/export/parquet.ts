// Batches to Parquet, through Arrow. With threads, one reads while another encodes.

import { openSource, runInThreads } from "#internal";
import * as arrow from "apache-arrow";
import { threadsFor, WORKER } from "../threads.js";
import { columnBatches } from "./arrow.js";
import type { Exporter } from "./common.js";
import { type ParquetJob, ParquetWriter } from "./parquet-writer.js";

const BATCH_BYTES = 2 ** 21;
const BYTES_WORTH_A_THREAD = 2 ** 25;

/** There must be a batch, if only an empty one. */
export async function* parquetFile(
  batches: AsyncIterable<arrow.RecordBatch>,
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array> {
  async function* tasks(): AsyncGenerator<{ work: { job: { parquet: ParquetJob } } }> {
    const task = (parquet: ParquetJob) => ({ work: { job: { parquet } } });
    for await (const batch of batches)
      yield task({
        batch: new arrow.RecordBatchStreamWriter().writeAll([batch]).toUint8Array(true),
      });
    yield task({});
  }

  const shared =
    threads > 1 &&
    runInThreads<{ work: { job: object } }, Uint8Array[]>(WORKER, tasks(), 1, signal);
  if (shared) {
    for await (const [, outcome] of shared) {
      if ("error" in outcome) throw outcome.error;
      yield* outcome.output;
    }
    return;
  }
  const writer = new ParquetWriter();
  try {
    for await (const { work } of tasks()) yield* await writer.write(work.job.parquet);
  } finally {
    writer.delete();
  }
}

export const exportParquet: Exporter = async function* (source, schema, options) {
  // One thread reads, since the bytes of the file depend on where the batches end.
  const sizes = { bytes: BATCH_BYTES, item: "element" };
  const batches = columnBatches(source, schema, { ...options, threads: 1 }, sizes);
  const threads = threadsFor(await openSource(source, options), BYTES_WORTH_A_THREAD, options);
  yield* parquetFile(batches, threads, options.signal);
};
