// The end of a conversion: each part's records into its target. Each returns how many each part got.

import { type Chunk, FrameSharder, type Input, namesBuiltIn, type RecordSource } from "#internal";
import { changesFeatures, isSet } from "./edits.js";
import { exportAll, takesOnePass } from "./export/export.js";
import { type Shard, spillShards } from "./export/shards.js";
import type { Job } from "./job.js";
import { writePieces } from "./pieces.js";
import { spilledInput } from "./spilled.js";
import { isSharded, type Plan, shardsOf } from "./plan.js";
import { reorders } from "./source.js";
import type { Divided } from "./steps/split.js";
import type { Piece, Target } from "./targets.js";

export async function writeRecords(
  { pieces, counts }: Divided,
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  const { maxRecordBytes } = plan.options;
  const sharders = targets.map(({ output }, part) => {
    const shards = shardsOf(plan, counts?.[part]);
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
  plan.explode !== undefined ||
  isSharded(plan) ||
  changesFeatures(plan.edits);

/** What an import knows of its features, under the names that they have after the edits. */
function afterEdits(
  source: RecordSource | undefined,
  { edits }: Plan,
): Pick<RecordSource, "payload" | "kept" | "texts" | "doubles" | "forms"> {
  const { rename, cast } = edits;
  const renamed = new Map(rename.map(({ from, to }) => [from, to]));
  const edited = (names: readonly string[] = []): string[] =>
    names.filter((name) => !isSet(name, edits)).map((name) => renamed.get(name) ?? name);
  const isCast = (name: string): boolean => cast.some((one) => one.name === name);
  return {
    payload: source?.payload,
    kept: source?.kept
      ?.filter(({ name }) => !isSet(name, edits))
      .map((column) => ({
        ...column,
        name: renamed.get(column.name) ?? column.name,
        kind: cast.find(({ name }) => name === column.name)?.kind ?? column.kind,
      })),
    forms: source?.forms?.flatMap(({ name, bits }) =>
      edited(isCast(name) ? [] : [name]).map((now) => ({ name: now, bits })),
    ),
    texts: edited(source?.texts),
    doubles: edited(source?.doubles?.filter((name) => !isCast(name))),
  };
}

/** The parts become the inputs of an export: as they come if one pass will do, or else from a temporary file. */
export async function exportRecords(
  divided: Divided,
  inputs: readonly Input[],
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  const { where, skip, onDamage } = plan.options;
  const keepsNumbers =
    !reorders(plan) && plan.sample === undefined && plan.parts.length === 0 && !isSharded(plan);
  const isAll = keepsNumbers && inputs.length === 1 && where === undefined && !skip && !onDamage;
  const name = isAll ? inputs[0]!.name : "the records that were kept";
  async function* chunks(): AsyncGenerator<Chunk> {
    for await (const [, chunk] of divided.pieces) yield chunk;
  }
  const streams = targets.length === 1 && !isSharded(plan) && takesOnePass(plan);
  const shards: Shard[] = streams
    ? [{ part: 0, target: targets[0]!, chunks }]
    : await spillShards(divided, targets, plan, job);
  const known = afterEdits(inputs[0]?.records?.source, plan);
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
  const written = await exportAll(
    shards.map((shard) => [spilledInput(name, shard.chunks, streams, known)]),
    shards.map(({ target }) => target),
    rest,
    job,
  );
  const counts = targets.map(() => 0);
  for (const [i, { part }] of shards.entries()) counts[part]! += written[i]!;
  return counts;
}
