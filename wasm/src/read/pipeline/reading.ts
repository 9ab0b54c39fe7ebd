// What surrounds every read, however it is divided: finding the files, and checking the names that it mentions.

import type { Input } from "../../base/types/io.js";
import type { Source } from "../../base/types/source.js";
import { contextOf, partOf, type ReadContext, withContext } from "./context.js";
import { call } from "../../engine/runtime.js";
import { toCoreDeclared } from "../../values/tensor/declared.js";
import { tfdsFeaturesOf } from "./dataset.js";
import { checkFeeding, type FeedOptions } from "./feeding.js";
import { NameCheck } from "./name-check.js";
import { openForUse, openSource } from "./open.js";
import { pipelineOptions, pumpOptions, type ReadOptions } from "./options.js";
import { type Job, pumpBatches } from "./pump.js";
import { asSource } from "../../io/source.js";

/** Where TFDS's metadata names a feature's classes, `where` may use those names. */
async function withClassNumbers<Options extends ReadOptions>(
  inputs: readonly Input[],
  options: Options,
): Promise<Options> {
  if (!/['"]/.test(options.where ?? "") || !inputs[0]?.tfds) return options;
  const declared = toCoreDeclared(await tfdsFeaturesOf(inputs, undefined));
  const settings = { ...pipelineOptions(options), declared };
  return { ...options, where: call((core) => core.withClassNumbers(settings)) };
}

/** Nothing is opened or checked before the first output is asked for. */
export async function* reading<T, Options extends ReadOptions>(
  source: Source,
  given: Options,
  read: (inputs: readonly Input[], options: Options, context: ReadContext) => AsyncIterable<T>,
): AsyncGenerator<T> {
  pumpOptions(given);
  pipelineOptions(given);
  const inputs = await openSource(source, given);
  const options = await withClassNumbers(inputs, given);
  const [context, part] = [contextOf(source), partOf(options)];
  if (part) return void (yield* read(inputs, options, { ...context, part }));
  const names = new NameCheck(inputs, options, context);
  await names.start();
  yield* read(inputs, options, { ...context, part: { onNames: names.onNames } });
  await names.finish();
}

/** The batches of one sink, on this thread. */
export function readWith<T>(source: Source, options: ReadOptions, job: Job<T>): AsyncGenerator<T> {
  return reading(source, options, (inputs, all, context) => pumpBatches(inputs, all, job, context));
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
  const opened = withContext(asSource(inputs), { ...contextOf(source), feeding });
  yield* read(opened, feeding ? { ...options, threads: 1 } : options);
}
