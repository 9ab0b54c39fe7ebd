// The end of a conversion: each part's records into its target. Each returns how many each part got.

import {
  type Chunk,
  FrameSharder,
  type Input,
  namesBuiltIn,
  type RecordSource,
  Spill,
} from "#internal";
import { changesFeatures } from "./edits.js";
import { exportAll, takesOnePass } from "./export/export.js";
import type { Job } from "./job.js";
import { writePieces } from "./pieces.js";
import { spilledInput } from "./spilled.js";
import type { Plan } from "./plan.js";
import { reorders } from "./source.js";
import type { Divided } from "./steps/split.js";
import type { Piece, Target } from "./targets.js";

export async function writeRecords(
  { pieces, counts }: Divided,
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  const { shards: count, maxRecordBytes } = plan.options;
  const sharders = targets.map(({ output }, part) => {
    const shards =
      count === undefined ? plan.shardSize : { count, expectedRecords: counts![part]! };
    return job.resources.hold(new FrameSharder(output.name, { shards, maxRecordBytes }));
  });
  const written = targets.map(() => 0);
  async function* inShards(): AsyncGenerator<Piece> {
    for await (const [part, { frames, length }] of pieces) {
      for (const piece of sharders[part]!.add(frames)) yield { ...piece, target: targets[part]! };
      written[part]! += length;
    }
    for (const [part, target] of targets.entries())
      for (const piece of sharders[part]!.finish()) yield { ...piece, target };
  }
  await writePieces(inShards(), targets, plan, job);
  return written;
}

/** Whether any step is asked for that the readers cannot do by themselves. */
export const needsSteps = (plan: Plan): boolean =>
  reorders(plan) ||
  plan.sample !== undefined ||
  plan.parts.length > 0 ||
  changesFeatures(plan.edits);

/** What an import knows of its features, under the names that they have after the edits. */
function afterEdits(
  source: RecordSource | undefined,
  { edits: { rename, cast } }: Plan,
): Pick<RecordSource, "payload" | "kept" | "texts" | "doubles"> {
  const renamed = new Map(rename.map(({ from, to }) => [from, to]));
  const edited = (names: readonly string[] = []): string[] =>
    names.map((name) => renamed.get(name) ?? name);
  const isCast = (name: string): boolean => cast.some((one) => one.name === name);
  return {
    payload: source?.payload,
    kept: source?.kept?.map((column) => ({
      ...column,
      name: renamed.get(column.name) ?? column.name,
      kind: cast.find(({ name }) => name === column.name)?.kind ?? column.kind,
    })),
    texts: edited(source?.texts),
    doubles: edited(source?.doubles?.filter((name) => !isCast(name))),
  };
}

/** The parts become the inputs of an export: as they come if one pass will do, or else from a temporary file. */
export async function exportRecords(
  { pieces }: Divided,
  inputs: readonly Input[],
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  const { where, skip, onDamage } = plan.options;
  const keepsNumbers = !reorders(plan) && plan.sample === undefined && plan.parts.length === 0;
  const isAll = keepsNumbers && inputs.length === 1 && where === undefined && !skip && !onDamage;
  const name = isAll ? inputs[0]!.name : "the records that were kept";
  const inputOf = (chunks: () => AsyncIterable<Chunk>, once: boolean): Input =>
    spilledInput(name, chunks, once, afterEdits(inputs[0]?.records?.source, plan));
  let parts: Input[];
  if (targets.length === 1 && takesOnePass(plan)) {
    const chunks = async function* (): AsyncGenerator<Chunk> {
      for await (const [, chunk] of pieces) yield chunk;
    };
    parts = [inputOf(chunks, true)];
  } else {
    const spill = new Spill(job);
    for await (const [part, chunk] of pieces) spill.add(chunk, part);
    parts = targets.map((_, part) => inputOf(() => spill.read(part), false));
  }
  const done = {
    where: undefined,
    skip: 0,
    limit: Infinity,
    features: undefined,
    // Ranking lists have become SequenceExamples.
    ...(namesBuiltIn(plan.options, "ExampleListWithContext") && { message: undefined }),
    ...(plan.from !== "tfrecord" && { payload: undefined }), // That was about the table.
    onProgress: undefined,
  };
  const rest = { ...plan, options: { ...plan.options, ...done } };
  return exportAll(
    parts.map((part) => [part]),
    targets,
    rest,
    job,
  );
}
