// The beginning of a conversion: one pass in the core that filters records, works out their keys and
// edits them, whether they are read from TFRecord or made from a table.

import {
  asSource,
  type Chunk,
  type FrameOptions,
  type Input,
  type NeededName,
  readFrames,
  toChunk,
} from "#internal";
import type { PayloadOptions, ThreadOptions } from "tensorwire";
import { changesFeatures, namesInEdits } from "./edits.js";
import { ForeignWatch } from "./foreign.js";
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
  options: PayloadOptions & ThreadOptions & { collect: FrameOptions },
): AsyncGenerator<Chunk> {
  const watch = new ForeignWatch(options);
  let found = 0;
  for await (const frames of readFrames(asSource(inputs), {
    ...options,
    onDamage: watch.onDamage,
  })) {
    found += frames[0].length;
    yield toChunk(frames);
  }
  watch.check(found);
}

function needsEditing(inputs: readonly Input[], { edits, identity, group, options }: Plan): boolean {
  if (edits.rename.length + edits.cast.length > 0) return true;
  // The import of a table leaves out what is not wanted, unless a step looks at it first.
  const source = inputs[0]?.records?.source;
  const isTested = options.where !== undefined || identity !== undefined || group.length > 0;
  if (source && !source.hasOtherNames && !isTested) return false;
  return changesFeatures(edits) || edits.keep !== undefined;
}

export function sourceFlow(inputs: readonly Input[], plan: Plan, job: Job): Flow {
  const { identity, group, seed, edits } = plan;
  const keys = [...(identity ?? []), ...group].map((name): NeededName => ({ name, isKey: true }));
  let isStopped = false;
  const options = {
    ...plan.options,
    ...(reorders(plan) && {
      skip: 0,
      limit: Infinity,
      threads: 1, // Each worker holds about 100 MB, and these steps promise to stay within 512 MB.
    }),
    ...(plan.from !== "tfrecord" && { payload: undefined }), // That was about the table.
    features: undefined,
    hasEnough: () => isStopped,
    onWarning: job.warn,
    needs: [...keys, ...namesInEdits(edits)],
    collect: {
      frames: true,
      edits: needsEditing(inputs, plan) ? edits : undefined,
      identity,
      group,
      seed,
    },
  };
  const count = async (): Promise<number> => {
    const quiet = { ...options, onWarning: undefined, collect: { frames: false, group: [], seed } };
    let total = 0;
    for await (const { length } of read(inputs, quiet)) total += length;
    return total;
  };
  // Damage would be reported twice.
  const isRepeatable = !options.onDamage && canReread(inputs);
  return {
    chunks: read(inputs, options),
    count: isRepeatable ? count : undefined,
    stop: () => void (isStopped = true),
  };
}
