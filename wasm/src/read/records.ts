import { type CoreArray, stringsOf } from "../engine/array.js";
import { CHUNK_SIZE } from "../io/input.js";
import { type Source, toInputs } from "../io/source.js";
import { flatten, repeatable } from "./iterate.js";
import type { ReadOptions } from "./options.js";
import { type Job, pumpAll, pumpBatches } from "./pump.js";

/** Batches of records that are handed on one by one. A record that is kept keeps its batch alive. */
export const SMALL_BATCH = { rows: 1024, bytes: CHUNK_SIZE };

export const RECORDS: Job<CoreArray> = {
  sink: (core) => core.recordsSink(SMALL_BATCH),
  eager: true,
};

/** The payload of each record, with both CRCs checked. */
export function readRecords(source: Source, options: ReadOptions = {}): AsyncIterable<Uint8Array> {
  return repeatable(() =>
    flatten(
      pumpBatches(() => toInputs(source), options, RECORDS),
      (batch) => stringsOf(batch),
      options?.signal,
    ),
  );
}

/** How many records there are. Every CRC is checked. */
export async function countRecords(source: Source, options: ReadOptions = {}): Promise<number> {
  const { files } = await pumpAll(toInputs(source), options, (core) => core.discardSink());
  return files.reduce((sum, file) => sum + file.records, 0);
}
