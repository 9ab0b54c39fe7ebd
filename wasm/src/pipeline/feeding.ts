// What the readers do to feed a model: shuffle, take one worker's share, and keep batches one size.

import { checkChoice, checkCount, checkObject, isObject } from "../base/check.js";
import { invalid, mustBe, TensorwireError } from "../base/errors.js";
import { Xoshiro128 } from "../base/random.js";
import type { BatchSize } from "../engine/results.js";
import type { Input } from "../types/io.js";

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
  shuffle: (BatchSize & { seed: number }) | undefined;
  shard: Required<ShardOptions> | undefined;
}

/** Only the readers that document these options set it, since `convert` has a `shuffle` of its own. */
export const FEEDING = Symbol("feeding");

export const feedingOf = (options: object): Feeding | undefined =>
  (options as { [FEEDING]?: Feeding })[FEEDING];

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
    rows: Math.min(checkCount(buffer ?? 10_000, "shuffle.buffer", 1), 2 ** 30),
    bytes: buffer === undefined ? 2 ** 28 : 2 ** 32 - 1,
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

/** The files to read, in order, each with the remainder that the numbers of this worker's records leave. */
export function filesToFeed(
  inputs: readonly Input[],
  { shuffle, shard }: Feeding,
): { input: Input; remainder: number; divisor: number }[] {
  const { index = 0, count = 1, by } = shard ?? {};
  if (by === "file" && inputs.length < count)
    throw invalid(
      `${count} workers cannot each have files of their own, since there are ${inputs.length}; shard by "record"`,
    );
  // A file's first record goes to the next worker in turn, so that small files are spread too.
  const files = inputs.flatMap((input, i) => {
    const remainder = (index + count - (i % count)) % count;
    if (by !== "file") return { input, remainder, divisor: count };
    return remainder === 0 ? { input, remainder, divisor: 1 } : [];
  });
  const random = shuffle && new Xoshiro128(shuffle.seed, "files");
  for (let i = files.length - 1; random && i > 0; i--) {
    const other = random.below(i + 1);
    [files[i], files[other]] = [files[other]!, files[i]!];
  }
  return files;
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
