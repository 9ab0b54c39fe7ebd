// The beginning of a conversion: one pass in the core that filters records, works out their keys and
// edits them. Other formats are first encoded as records.

import {
  allowancesOf,
  asSource,
  type Chunk,
  type FrameOptions,
  type Input,
  KEY_WORDS,
  readFrames,
  type NeededName,
  streamInput,
  toChunk,
} from "#internal";
import { type PayloadOptions, type ThreadOptions, type Warning } from "tensorwire";
import { COPY, placedInInputs } from "./copies.js";
import { changesFeatures, namesInEdits } from "./edits.js";
import { ForeignWatch } from "./foreign.js";
import { Import, importsWholeRecords } from "./import/import.js";
import type { Job } from "./job.js";
import type { Plan } from "./plan.js";
import type { Flow } from "./steps/flow.js";

/** Whether `skip` and `limit` must wait for a step that comes after the reading. */
export const reorders = ({ identity, options }: Plan): boolean =>
  identity !== undefined || Boolean(options.shuffle);

/** A pipe cannot be read twice, and a download should not be. */
export const canReread = (inputs: readonly Input[]): boolean =>
  inputs.every(({ once, probe }) => !once && !probe);

async function* read(
  inputs: readonly Input[],
  options: PayloadOptions & ThreadOptions & { collect: FrameOptions },
  job: Job,
): AsyncGenerator<Chunk> {
  const watch = new ForeignWatch(options);
  let found = 0;
  for await (const frames of readFrames(asSource(inputs), {
    ...options,
    onDamage: watch.onDamage,
  })) {
    for (const { feature, value } of frames.changes) {
      const message = `${value} in ${JSON.stringify(feature)} does not fit a 32-bit float, and is changed by the cast`;
      job.warn({ code: "VALUES", message, files: [], feature });
    }
    found += frames.arrays[0].length;
    yield toChunk(frames);
  }
  watch.check(found);
}

/** With `canRestart`, it may throw a WrongGuess. */
export function sourceFlow(
  inputs: readonly Input[],
  plan: Plan,
  job: Job,
  canRestart: boolean,
): Flow {
  const { identity, group, seed, edits, from } = plan;
  const keys = [...(identity ?? []), ...group].map((name): NeededName => ({ name, isKey: true }));
  const isEdited = changesFeatures(edits) || edits.keep !== undefined;
  const { shuffle, limit = Infinity } = plan.options;
  let isStopped = false;
  const stop = (): void => void (isStopped = true);
  // Any limit, however high, keeps the read on the one thread that can be stopped.
  const farLimit = shuffle || limit === Infinity ? Infinity : Number.MAX_SAFE_INTEGER;
  const options = {
    ...plan.options,
    ...(reorders(plan) && {
      skip: 0,
      limit: farLimit,
      threads: 1, // Each worker holds about 100 MB, and these steps promise to stay within 512 MB.
    }),
    features: undefined,
    hasEnough: () => isStopped,
    onWarning: job.warn,
    needs: [...keys, ...namesInEdits(edits)],
    collect: { frames: true, edits: isEdited ? edits : undefined, identity, group, seed },
  };

  if (from === "tfrecord") {
    const count = async (): Promise<number> => {
      const quiet = {
        ...options,
        onWarning: undefined,
        collect: { frames: false, group: [], seed },
      };
      let total = 0;
      for await (const { length } of read(inputs, quiet, job)) total += length;
      return total;
    };
    // Damage would be reported twice.
    const isRepeatable = !options.onDamage && canReread(inputs);
    return { chunks: read(inputs, options, job), count: isRepeatable ? count : undefined, stop };
  }

  // Where it can, the importer skips records by itself, and so does not have to encode them.
  const skipsItself = options.where === undefined && !reorders(plan);
  const skip = skipsItself ? (plan.options.skip ?? 0) : 0;
  const imported = new Import(inputs, plan, job);
  const isWhole = importsWholeRecords(plan);
  const isDone =
    skipsItself &&
    group.length + edits.rename.length + edits.cast.length === 0 &&
    !(isWhole && isEdited);
  const frames = imported.frames(
    skip,
    skipsItself ? limit : Infinity,
    canRestart && isDone && canReread(inputs),
  );
  async function* asTheyAre(): AsyncGenerator<Chunk> {
    for await (const { length, values, offsets } of frames)
      yield {
        length,
        frames: values as Uint8Array,
        offsets,
        keys: new Uint32Array(length * KEY_WORDS),
      };
  }
  if (isDone) return { chunks: asTheyAre() };

  async function* chunks(): AsyncGenerator<Chunk> {
    // The edits wait for the first frames, by when it is known which fields each struct has.
    const first = await frames.next();
    async function* bytes(): AsyncGenerator<Uint8Array> {
      if (!first.done) yield first.value.values as Uint8Array;
      for await (const { values } of frames) yield values as Uint8Array;
    }
    const { selection } = imported;
    const ofImported = {
      ...options,
      ...(skipsItself && { skip: 0, limit: Infinity }),
      collect: {
        ...options.collect,
        edits: isEdited ? { ...edits, ...selection.edits } : undefined,
      },
      compression: "none",
      payload:
        plan.options.payload === "bytes" || plan.options.format === "proto-json"
          ? undefined
          : "SequenceExample",
      onProgress: undefined,
      onDamage: undefined,
      // A column may be in no record, as when it is dropped or always null.
      allow: [...allowancesOf(options), "unknown-features"],
      onWarning: (warning: Warning): unknown =>
        selection.offered.has(warning.feature!) || job.warn(warning),
    } as const;
    try {
      yield* read([streamInput(bytes(), COPY)], ofImported, job);
    } catch (error) {
      throw placedInInputs(error, inputs, skip > 0 ? "kept" : "rows");
    } finally {
      void frames.return(undefined).catch(() => undefined); // Not awaited, since it may be waiting for a pipe.
    }
  }
  return { chunks: chunks(), stop };
}
