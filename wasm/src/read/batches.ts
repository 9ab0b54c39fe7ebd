import { checkCount } from "../base/check.js";
import { invalid, mustBe } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import { toBatch } from "../values/batch/columns.js";
import type { KnownKind } from "../engine/bindings.js";
import type { Packed } from "../engine/packed.js";
import type { BatchSize } from "../engine/results.js";
import { ReusedMemory } from "../engine/reused-memory.js";
import { type FeedOptions, withoutRemainder } from "./pipeline/feeding.js";
import { repeatable } from "./pipeline/iterate.js";
import { type ExampleOptions, MESSAGES } from "./pipeline/options.js";
import { pumpBatches } from "./pipeline/pump.js";
import { withFeeding } from "./pipeline/reading.js";
import { parseSchema } from "../values/row/schema.js";
import type { RowSchema } from "../base/types/row.js";
import type { Reader } from "./threads/protocol.js";
import { spread, type ThreadOptions } from "./threads/spread.js";
import type { Batch } from "../base/types/batch.js";
import type { Source } from "../base/types/source.js";
import { KnownKinds } from "./known-kinds.js";

export interface BatchSizeOptions extends ExampleOptions, FeedOptions {
  /** Leaves out a last batch that has fewer than `batchSize` rows. */
  dropRemainder?: boolean | undefined;
  /** Rows in a batch. Default 1,024. Batches run on from one file into the next, except with threads. */
  batchSize?: number | undefined;
  /** A batch ends early once it is about this large. Default 64 MiB with `batchSize`, else 2 MiB. */
  maxBatchBytes?: number | undefined;
  /** Faster, but a batch is valid only until the next is asked for, which overwrites it. No effect in threads. */
  reuseBuffers?: boolean | undefined;
}

export interface BatchOptions extends BatchSizeOptions, ThreadOptions {
  /** In place of `features`: decodes its fields alone, and checks each record as `readRows` does. */
  schema?: RowSchema | undefined;
}

export function batchSizeOf({ batchSize, maxBatchBytes }: BatchSizeOptions): BatchSize {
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

export const memoryFor = ({ reuseBuffers }: BatchSizeOptions): ReusedMemory | undefined =>
  reuseBuffers ? new ReusedMemory() : undefined;

/** A read in batches, with `shuffle`, `shard` and `dropRemainder`. */
export function feedBatches<Options extends BatchSizeOptions, T>(
  source: Source,
  options: Options,
  read: (source: Source, options: Options) => AsyncIterable<T>,
  rowsOf: (batch: T) => number,
): AsyncGenerator<T> {
  const readWhole = (opened: Source, all: Options): AsyncIterable<T> => {
    const { dropRemainder = false, reuseBuffers = false, batchSize, maxBatchBytes = 2 ** 29 } = all;
    for (const [name, flag] of Object.entries({ dropRemainder, reuseBuffers }))
      if (typeof flag !== "boolean") throw mustBe(name, "true or false", flag);
    if (!dropRemainder) return read(opened, all);
    if (batchSize === undefined) throw invalid("dropRemainder needs a batchSize");
    // With threads a batch would end with each file.
    const exact = { ...all, maxBatchBytes, threads: 1 };
    return withoutRemainder(read(opened, exact), rowsOf, batchSizeOf(exact));
  };
  return withFeeding(source, options, readWhole, true);
}

/**
 * `knownKinds` is a function so that workers do not get it, and so that it is up to date when this
 * thread reads on in a worker's place.
 */
type Options = BatchOptions & { knownKinds?: () => KnownKind[] };

export const BATCHES: Reader<Packed, Options> = {
  name: "batches",
  cost: 12,
  read: (inputs, options, context) =>
    pumpBatches(
      inputs,
      options,
      {
        payloads: MESSAGES,
        memory: memoryFor(options),
        sink(core, pipeline) {
          const settings = { ...pipeline, ...batchSizeOf(options) };
          if (options.schema === undefined)
            return core.columnSink({ ...settings, knownKinds: options.knownKinds?.() ?? [] });
          if (options.features) throw invalid("give features or a schema, not both");
          return core.rowSink(parseSchema(options.schema).ddl, { ...settings, payload: undefined });
        },
      },
      context,
    ),
};

async function* batchesOf(source: Source, options: BatchOptions): AsyncGenerator<Batch> {
  const { maxFeatureNames } = coreLimits(options);
  const kinds = new KnownKinds(Math.max(maxFeatureNames, options.features?.length ?? 0));
  const settings = { ...options, knownKinds: (): KnownKind[] => kinds.list() };
  for await (const { value, redo } of spread(BATCHES, source, settings)) {
    const batch = toBatch(value);
    // Only a sink that knows the earlier kinds can say in which record one changes.
    if ((options.threads ?? 1) > 1 && !kinds.admit(batch) && redo) redo();
    else yield batch;
  }
}

/** Examples or SequenceExamples in batches of columns: the fastest way to read them. */
export function readBatches(source: Source, options: BatchOptions = {}): AsyncIterable<Batch> {
  return repeatable(() => feedBatches(source, options, batchesOf, ({ length }) => length));
}
