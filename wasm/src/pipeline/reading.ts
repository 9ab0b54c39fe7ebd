// What surrounds every read, however it is divided: finding the files, and checking the names that it mentions.

import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import { checkFeeding, FEEDING, type FeedOptions } from "./feeding.js";
import { NameCheck } from "./name-check.js";
import { openForUse, openSource } from "./open.js";
import { pipelineOptions, pumpOptions, type ReadOptions } from "./options.js";
import { PART, partOf } from "./part.js";
import { type Job, pumpBatches } from "./pump.js";
import { asSource } from "../io/source.js";

/** Nothing is opened or checked before the first output is asked for. */
export async function* reading<T, Options extends ReadOptions>(
  source: Source,
  options: Options,
  read: (inputs: readonly Input[], options: Options) => AsyncIterable<T>,
): AsyncGenerator<T> {
  pumpOptions(options);
  pipelineOptions(options);
  const inputs = await openSource(source, options);
  if (partOf(options)) return yield* read(inputs, options);
  const names = new NameCheck(inputs, options);
  await names.start();
  yield* read(inputs, { ...options, [PART]: { onNames: names.onNames } });
  await names.finish();
}

/** The batches of one sink, on this thread. */
export function readWith<T>(source: Source, options: ReadOptions, job: Job<T>): AsyncGenerator<T> {
  return reading(source, options, (inputs, all) => pumpBatches(inputs, all, job));
}

/** A read that does as `shuffle` and `shard` say. With either, or with `feedsModel`, a TFDS folder needs its split named. */
export async function* withFeeding<Options extends ReadOptions & FeedOptions, T>(
  source: Source,
  options: Options,
  read: (source: Source, options: Options) => AsyncIterable<T>,
  feedsModel = false,
): AsyncGenerator<T> {
  const feeding = checkFeeding(options);
  pumpOptions(options);
  pipelineOptions(options);
  const inputs = await (feeding || feedsModel ? openForUse : openSource)(source, options);
  yield* read(asSource(inputs), feeding ? { ...options, threads: 1, [FEEDING]: feeding } : options);
}
