import { checkCount } from "../check.js";
import type { BatchSize } from "../engine/bindings.js";
import { type Source, toInputs } from "../io/source.js";
import { type Batch, toBatch } from "./columns.js";
import { mapped } from "./iterate.js";
import { type ExampleOptions, parseOptions } from "./options.js";
import { pumpBatches } from "./pump.js";

export interface BatchOptions extends ExampleOptions {
  /** Rows in a batch. Default 1,024. Batches run on from one file into the next. */
  batchSize?: number | undefined;
  /** A batch ends early once it is about this large. Default 64 MiB with `batchSize`, else 2 MiB. */
  maxBatchBytes?: number | undefined;
}

export function batchSizeOf({ batchSize, maxBatchBytes }: BatchOptions): BatchSize {
  return {
    rows: Math.min(checkCount(batchSize ?? 1024, "batchSize", 1), 2 ** 30),
    bytes: checkCount(
      maxBatchBytes ?? (batchSize ? 2 ** 26 : 2 ** 21),
      "maxBatchBytes",
      1,
      2 ** 29,
    ),
  };
}

/** Examples or SequenceExamples in batches of columns: the fastest way to read them. */
export function readBatches(source: Source, options: BatchOptions = {}): AsyncIterable<Batch> {
  return mapped(
    () =>
      pumpBatches(() => toInputs(source), options, {
        sink: (core) => core.columnSink({ ...parseOptions(options), ...batchSizeOf(options) }),
      }),
    toBatch,
  );
}
