// The end of a conversion: each part's records into its target. Each returns how many each part got.

import { FrameSharder, type Input, namesBuiltIn, streamInput } from "#internal";
import type { Damage } from "tensorwire";
import { COPY, nameOfAll, placedInInputs } from "./copies.js";
import { changesFeatures } from "./edits.js";
import { exportAll, takesOnePass } from "./export/export.js";
import type { Job } from "./job.js";
import { writePieces } from "./pieces.js";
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

/** Through a copy as TFRecord: a stream if one pass will do, or else a temporary file for each part. */
export async function exportRecords(
  { pieces }: Divided,
  inputs: readonly Input[],
  targets: Target[],
  given: Plan,
  job: Job,
): Promise<number[]> {
  // From another format, the schema and the payload were about the input.
  const ofInput = { schema: undefined, payload: undefined };
  const plan =
    given.from === "tfrecord" ? given : { ...given, options: { ...given.options, ...ofInput } };
  let copies: Input[];
  if (targets.length === 1 && takesOnePass(plan)) {
    const frames = async function* (): AsyncGenerator<Uint8Array> {
      for await (const [, chunk] of pieces) yield chunk.frames;
    };
    copies = [streamInput(frames(), COPY)];
  } else {
    const files = targets.map(() => job.scratchFile());
    for await (const [part, chunk] of pieces) files[part]!.append(chunk.frames);
    copies = files.map((file) => file.asInput(COPY));
  }
  const { where, skip, onDamage: report } = plan.options;
  const onDamage =
    report &&
    ((damage: Damage): void =>
      report({
        ...damage,
        file: nameOfAll(inputs),
        reason: `${damage.reason} (counted among the records that were kept)`,
      }));
  const done = {
    where: undefined,
    skip: 0,
    limit: Infinity,
    features: undefined,
    // Ranking lists have become SequenceExamples.
    ...(namesBuiltIn(plan.options, "ExampleListWithContext") && { message: undefined }),
    onProgress: undefined,
  };
  const options = { ...plan.options, ...done, compression: "none", onDamage } as const;
  try {
    return await exportAll(
      copies.map((copy) => [copy]),
      targets,
      { ...plan, options },
      job,
    );
  } catch (error) {
    const isWhole = !needsSteps(plan) && where === undefined && !skip && !report;
    throw placedInInputs(
      error,
      inputs,
      !isWhole ? "kept" : plan.edits.keep || plan.from !== "tfrecord" ? "rows" : "bytes",
    );
  }
}
