// What the readers do to feed a model: shuffle, take one worker's share, and keep batches one size.

import { checkChoice, checkCount, checkObject, isObject } from "../../base/check.js";
import { mustBe, TensorwireError } from "../../base/errors.js";
import type { FileTurn } from "../../engine/dataset-bindings.js";
import type { BatchSize } from "../../engine/results.js";
import { call } from "../../engine/runtime.js";

export interface ShuffleOptions {
  /** Default 0. The same seed gives the same order, so give each epoch its own. */
  seed?: number | undefined;
  /** How many records are held to draw from. Default 10,000, or fewer if those take 256 MiB. */
  buffer?: number | undefined;
}

export interface ShardOptions {
  /** Which of the `count` workers this is, from 0. */
  index: number;
  count: number;
  /** With "record", the default, each worker reads every file and keeps one record in `count`. With "file" it opens only its own. */
  by?: "record" | "file" | undefined;
}

export interface FeedOptions {
  /** Reads the files in a random order, through a buffer from which records are drawn at random. */
  shuffle?: boolean | ShuffleOptions | undefined;
  /** Reads one worker's share. Whatever their seeds, the workers together get each record once. */
  shard?: ShardOptions | undefined;
}

export interface Feeding {
  shuffle: { seed: number; buffer: number | undefined } | undefined;
  shard: Required<ShardOptions> | undefined;
}

function checkKeys(value: object, what: string, keys: string[]): void {
  for (const key of Object.keys(value)) checkChoice(key, `each key of ${what}`, keys);
}

function shuffleOf(given: FeedOptions["shuffle"] = false): Feeding["shuffle"] {
  if (given === false) return undefined;
  if (given !== true && !isObject(given))
    throw mustBe("shuffle", "true, false or { seed, buffer }", given);
  const { seed = 0, buffer } = given === true ? {} : (given as ShuffleOptions);
  checkKeys(given === true ? {} : given, "shuffle", ["seed", "buffer"]);
  return {
    seed: checkCount(seed, "shuffle.seed"),
    buffer: buffer === undefined ? buffer : checkCount(buffer, "shuffle.buffer", 1),
  };
}

function shardOf(given: FeedOptions["shard"]): Feeding["shard"] {
  if (given === undefined) return undefined;
  const { index, count, by = "record" } = checkObject(given, "shard");
  checkKeys(given, "shard", ["index", "count", "by"]);
  checkCount(index, "shard.index", 0, checkCount(count, "shard.count", 1) - 1);
  checkChoice(by, "shard.by", ["record", "file"]);
  return { index, count, by };
}

/** Undefined if neither `shuffle` nor `shard` is given. */
export function checkFeeding(options: FeedOptions): Feeding | undefined {
  const shuffle = shuffleOf(checkObject(options, "options").shuffle);
  const shard = shardOf(options.shard);
  return (shuffle ?? shard) && { shuffle, shard };
}

/** The order in which this worker reads so many files, and its share of each. */
export function readOrder(files: number, { shuffle, shard }: Feeding): FileTurn[] {
  const { index = 0, count = 1, by } = shard ?? {};
  const share = { seed: shuffle?.seed, index, count, byFile: by === "file" };
  return call((core) => core.readOrder(files, share));
}

/** Without the last batch, if that is short. */
export async function* withoutRemainder<T>(
  batches: AsyncIterable<T>,
  rowsOf: (batch: T) => number,
  size: BatchSize,
): AsyncGenerator<T> {
  let isShort = false;
  for await (const batch of batches) {
    if (isShort)
      throw new TensorwireError(
        "LIMIT",
        `${size.rows} records take more than the limit maxBatchBytes of ${size.bytes}, and with dropRemainder no batch may be short`,
      );
    if (!(isShort = rowsOf(batch) < size.rows)) yield batch;
  }
}
