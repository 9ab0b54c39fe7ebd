// The beginning of a conversion: one pass in the core that filters records, works out their keys and
// edits them, whether they are read from TFRecord or made from a table.

import {
  allows,
  asSource,
  type Chunk,
  Spill,
  type Input,
  KEY_WORDS,
  type NeededName,
  type ReadContext,
  readFrames,
  toChunk,
  withContext,
} from "#internal";
import { changesFeatures, isUnder, namesInEdits } from "./edits.js";
import { WrongFormatCheck } from "./wrong-format.js";
import type { Job } from "./job.js";
import type { Plan } from "./plan.js";
import type { Flow } from "./steps/flow.js";

/** Whether `skip` and `limit` must wait for a step that comes after the reading. */
export const reorders = ({ identity, options }: Plan): boolean =>
  identity !== undefined || Boolean(options.shuffle);

/** A pipe cannot be read twice, and a download or a table should not be. */
export const canReread = (inputs: readonly Input[]): boolean =>
  inputs.every(({ once, probe, records }) => !once && !probe && !records);

async function* read(
  inputs: readonly Input[],
  options: Parameters<typeof readFrames>[1],
  context: ReadContext,
): AsyncGenerator<Chunk> {
  const watch = new WrongFormatCheck(options);
  let found = 0;
  for await (const frames of readFrames(withContext(asSource(inputs), context), {
    ...options,
    onDamage: watch.onDamage,
  })) {
    found += frames[0].length;
    yield toChunk(frames);
  }
  watch.check(found);
}

function needsEditing(
  inputs: readonly Input[],
  { edits, identity, group, options }: Plan,
): boolean {
  if (edits.set.length + edits.rename.length + edits.cast.length > 0) return true;
  // The import of a table leaves out what is not wanted, unless a step looks at it first.
  const source = inputs[0]?.records?.source;
  const isTested = options.where !== undefined || identity !== undefined || group.length > 0;
  if (source && !source.hasOtherNames && !isTested) return false;
  return changesFeatures(edits) || edits.keep !== undefined;
}

/** An import's frames, where there is nothing to filter, count, key, edit or check. */
async function* asTheyAre(
  inputs: readonly Input[],
  { options }: Plan,
  job: Job,
): AsyncGenerator<Chunk> {
  const sizes = inputs.reduce((sum, { size = NaN }) => sum + size, 0);
  const progress = { bytes: 0, totalBytes: sizes || undefined, records: 0 };
  for await (const { file, frames, offsets, bytesRead } of inputs[0]!.records!.source.blocks([
    ...inputs.keys(),
  ])) {
    const length = offsets.length - 1;
    progress.bytes += bytesRead ?? frames.length;
    progress.records += length;
    options.onProgress?.({ file: inputs[file]!.name, ...progress });
    yield { length, frames, offsets, keys: new Uint32Array(length * KEY_WORDS) };
    await job.pause();
  }
}

/** Holds the chunks back until `isReady`, or to their end. */
async function* heldUntil(
  chunks: AsyncIterable<Chunk>,
  isReady: () => boolean,
  job: Job,
): AsyncGenerator<Chunk> {
  let [held, isOpen]: [Spill | undefined, boolean] = [undefined, false];
  for await (const chunk of chunks) {
    if (!(isOpen ||= isReady())) {
      (held ??= new Spill(job)).add(chunk);
      continue;
    }
    if (held) yield* held.drain();
    held = undefined;
    yield chunk;
  }
  if (held) yield* held.drain();
}

/** `isStaged` says that nothing is seen of the output before it is complete. */
export function sourceFlow(
  inputs: readonly Input[],
  plan: Plan,
  job: Job,
  isStaged: boolean,
): Flow {
  const { identity, group, seed, edits } = plan;
  const keys = [...(identity ?? []), ...group].map((name): NeededName => ({ name, isKey: true }));
  let isStopped = false;
  const context = { hasEnough: () => isStopped, needs: [...keys, ...namesInEdits(edits)] };
  const options = {
    ...plan.options,
    ...(reorders(plan) && {
      skip: 0,
      limit: Infinity,
      threads: 1, // Each worker holds about 100 MB, and these steps promise to stay within 512 MB.
    }),
    ...(plan.from !== "tfrecord" && { payload: undefined }), // That was about the table.
    features: undefined,
    onWarning: job.warn,
    collect: {
      frames: true,
      edits: needsEditing(inputs, plan) ? edits : undefined,
      identity,
      group,
      seed,
    },
  };
  const { where, skip, limit = Infinity } = options;
  const isPlain = where === undefined && !skip && limit === Infinity && !reorders(plan);
  if (inputs[0]?.records && isPlain && context.needs.length === 0 && !options.collect.edits)
    return { chunks: asTheyAre(inputs, plan, job) };

  const count = async (): Promise<number> => {
    const quiet = { ...options, onWarning: undefined, collect: { frames: false, group: [], seed } };
    let total = 0;
    for await (const { length } of read(inputs, quiet, context)) total += length;
    return total;
  };
  // Damage would be reported twice.
  const isRepeatable = !options.onDamage && canReread(inputs);
  // A pipe's names are checked at its end, by when a misspelled --drop would have let the feature out.
  const source = inputs[0]?.records?.source;
  const isUnchecked = source ? source.hasOtherNames : !canReread(inputs);
  const mayLeak =
    isUnchecked && !isStaged && edits.drop.length > 0 && !allows(options, "unknown-features");
  let namesSeen = (): string[] => [];
  const hasSeenDropped = (): boolean => {
    const seen = [...namesSeen(), ...(source?.names ?? []), ...edits.set.map(({ name }) => name)];
    return edits.drop.every((name) => seen.some((one) => isUnder(one, [name])));
  };
  const onSink = (ask: () => string[]): void => void (namesSeen = ask);
  return {
    chunks: mayLeak
      ? heldUntil(read(inputs, { ...options, threads: 1, onSink }, context), hasSeenDropped, job)
      : read(inputs, options, context),
    count: isRepeatable ? count : undefined,
    stop: () => void (isStopped = true),
  };
}
