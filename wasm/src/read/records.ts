import { checkObject } from "../base/check.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import { CHUNK_SIZE } from "../io/input.js";
import type { FeedOptions } from "./pipeline/feeding.js";
import { flatten, repeatable } from "./pipeline/iterate.js";
import type { ReadOptions } from "./pipeline/options.js";
import { type FileReport, type Job, pumpBatches } from "./pipeline/pump.js";
import { withFeeding } from "./pipeline/reading.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { Source } from "../base/types/source.js";
import { gather, recordsIn, SCAN } from "./scan.js";

/** Batches of records that are handed on one by one. A record that is kept keeps its batch alive. */
export const SMALL_BATCH = { rows: 1024, bytes: CHUNK_SIZE };

export const RECORDS: Job<CoreArray> = {
  sink: (core, settings) => core.recordsSink({ ...settings, ...SMALL_BATCH }),
  eager: true,
};

export const RECORD_BATCHES: Reader<CoreArray> = {
  name: "records",
  cost: 1,
  read: (inputs, options, context) => pumpBatches(inputs, options, RECORDS, context),
};

/** The payload of each record, with both CRCs checked. */
export function readRecords(
  source: Source,
  options: ReadOptions & ThreadOptions & FeedOptions = {},
): AsyncIterable<Uint8Array> {
  return repeatable(() =>
    flatten(
      withFeeding(source, options, (opened, all) => spread(RECORD_BATCHES, opened, all)),
      ({ value }) => stringsOf(value),
      options?.signal,
    ),
  );
}

/** How many records each file has. Every CRC is checked. */
export async function countRecordsByFile(
  source: Source,
  options: ReadOptions & ThreadOptions = {},
): Promise<FileReport[]> {
  // No column of a table is needed, but for those that `where` tests.
  const settings = { ...checkObject(options, "options"), payload: undefined, features: [] };
  return gather(SCAN, source, settings);
}

/** How many records there are. Every CRC is checked. */
export async function countRecords(
  source: Source,
  options: ReadOptions & ThreadOptions = {},
): Promise<number> {
  return recordsIn(await countRecordsByFile(source, options));
}
