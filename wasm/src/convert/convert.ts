// A conversion is a list of stages. What passes between those after the second is TFRecord.
//
//   import, unless it is TFRecord ─▶ explode ─▶ where, keys, edits ─▶ unique, shuffle, window, sample ─▶ split ─▶ write or export

import {
  checkForUse,
  declarationsOf,
  formatOf,
  type Input,
  ioError,
  isMatrixFormat,
  searchNames,
  Staging,
} from "#internal";
import { type Damage, type Destination, rowFields, type Source } from "tensorwire";
import { namesInEdits, withShapes } from "./edits.js";
import { exportAll, takesOnePass } from "./export/export.js";
import { exportScalars } from "./export/scalars.js";
import { type File, WrongGuess } from "./import/common.js";
import { filesOf, importFrom, inputsOf } from "./import/import.js";
import { loggedMedia } from "./import/logged-media.js";
import { rulesOf } from "./import/rules.js";
import { openInputs, type Sifted } from "./inputs.js";
import { Job } from "./job.js";
import { checkConvertOptions, type Plan, planOf } from "./plan.js";
import { exportRecords, needsSteps, writeRecords } from "./sinks.js";
import { canReread, reorders, sourceFlow } from "./source.js";
import { exploded } from "./steps/explode.js";
import type { Step } from "./steps/flow.js";
import { shuffle } from "./steps/shuffle.js";
import { divide } from "./steps/split.js";
import { sample, window } from "./steps/subset.js";
import { unique } from "./steps/unique.js";
import { nameOfDestination, openTargets, type Target } from "./targets.js";
import type { ConvertOptions, ConvertReport } from "./types.js";

const MEDIA_IMPORTERS = {
  files: async () => (await import("./import/files.js")).importFiles,
  coco: async () => (await import("./import/coco.js")).importCoco,
};

/** What lies between the source, which filters and edits, and the split. */
function stepsOf(plan: Plan, job: Job, onRepeats: (count: number) => void): Step[] {
  const { identity, seed, sample: size, options } = plan;
  const steps: (Step | false | undefined)[] = [
    identity && ((flow) => unique(flow, job, onRepeats)),
    options.shuffle && ((flow) => shuffle(flow, seed, job)),
    reorders(plan) && ((flow) => window(flow, options.skip, options.limit)),
    size !== undefined && ((flow) => sample(flow, size, seed, job)),
  ];
  return steps.filter((step) => typeof step === "function");
}

/** Readers select features by their exact names, and know nothing of groups such as `meta/…`. */
async function selectsExactly({ inputs, edits, options }: Plan): Promise<boolean> {
  if (!edits.keep?.length) return true;
  if (!canReread(inputs)) return false;
  const { seen } = await searchNames(inputs, namesInEdits(edits), options);
  return edits.keep.every((name) => seen.has(name));
}

/** From a matrix or arrays to another such file: the features that it is made of, or nothing for all. */
function stackedSources({ from, to, stacked, edits }: Plan): string[] | undefined {
  const names = stacked ?? (from === "libsvm" ? ["x"] : undefined);
  if (names === undefined || to === "libsvm") return undefined;
  return names.map((name) => edits.rename.find((pair) => pair.to === name)?.from ?? name);
}

/** With `canRestart`, it or its records may throw a WrongGuess. */
async function imported(
  files: File[],
  plan: Plan,
  job: Job,
  canRestart: boolean,
): Promise<Input[]> {
  const { options, from, to, identity, group, edits } = plan;
  const keys = identity?.length === 0 ? "all" : (identity ?? []);
  const rules = rulesOf(options, { keys, splitKeys: group, isExact: to !== "tfrecord" });
  if (isMatrixFormat(from) && isMatrixFormat(to)) rules.keep = stackedSources(plan);
  // The edits go by the names of the steps, and the import knows only those of its rows.
  if (plan.explode) Object.assign(rules, { keep: undefined, drop: [] });
  // A guess is checked against every row, so all must be read, and no step may have acted on its values.
  const readsAll = (options.limit ?? Infinity) === Infinity && plan.sample === undefined;
  const needed = [...namesInEdits(edits), ...(options.schema ? rowFields(options.schema) : [])];
  const mayGuess =
    canRestart &&
    readsAll &&
    options.format !== "rows" &&
    !plan.explode &&
    identity === undefined &&
    rules.tested.length === 0
      ? (names: readonly string[]) => needed.every(({ name }) => names.includes(name))
      : undefined;
  return inputsOf(
    files,
    from,
    await importFrom(files, from, { job, options, rules, mayGuess }, MEDIA_IMPORTERS),
  );
}

/** Returns how many records each target got. */
async function run(
  inputs: readonly Input[],
  targets: Target[],
  plan: Plan,
  job: Job,
  onRepeats: (count: number) => void,
): Promise<number[]> {
  if (plan.from === "events" && plan.to !== "files")
    return [await exportScalars(inputs, targets[0]!, plan, job)];
  const isExport = plan.to !== "tfrecord";
  if (
    isExport &&
    plan.from === "tfrecord" &&
    !needsSteps(plan) &&
    (canReread(inputs) || takesOnePass(plan)) &&
    (await selectsExactly(plan))
  )
    return exportAll(
      [inputs],
      targets,
      { ...plan, options: { ...plan.options, features: plan.edits.keep } },
      job,
    );

  let flow = sourceFlow(
    inputs,
    plan,
    job,
    targets.every(({ isStaged }) => isStaged),
  );
  for (const step of stepsOf(plan, job, onRepeats)) flow = await step(flow);
  const parts = await divide(flow, plan, job);
  return isExport
    ? exportRecords(parts, inputs, targets, plan, job)
    : writeRecords(parts, targets, plan, job);
}

function reportOf(counts: number[], files: string[][], { parts }: Plan, job: Job): ConvertReport {
  const report = { records: counts.reduce((a, b) => a + b), files: files.flat() };
  if (parts.length === 0) return report;
  const splits = parts.map(
    ({ name }, i) => [name, { records: counts[i]!, files: files[i]! }] as const,
  );
  for (const [name, part] of splits.filter(([, { records }]) => records === 0))
    job.warn({ code: "VALUES", message: `the part ${name} has no records`, files: part.files });
  return { ...report, splits: Object.fromEntries(splits) };
}

/**
 * Converts between TFRecord, tables and folders of media, and event logs to tables, and filters, deduplicates, shuffles, splits and edits
 * on the way. Files appear only when all of them are complete, and never replace an input. The same
 * records, options and seed give the same output, however the input is sharded or compressed.
 */
export async function convert(
  inputs: Source,
  output: Exclude<Destination, null>,
  options: ConvertOptions = {},
): Promise<ConvertReport> {
  checkConvertOptions(options);
  if (options.to !== "tfds") return convertChecked(inputs, output, options);
  const { convertToTfds } = await import("./tfds/tfds.js");
  return convertToTfds(convertChecked, inputs, nameOfDestination(output), options);
}

async function convertChecked(
  inputs: Source | Sifted,
  output: Exclude<Destination, null>,
  options: ConvertOptions,
): Promise<ConvertReport> {
  const job = new Job(options);
  let [duplicates, faults] = [0, 0];
  const onDamage = (damage: Damage): void => {
    faults++;
    options.onDamage?.(damage);
  };
  // Until its bytes are written, ArrayRecord is TFRecord.
  const to =
    options.to === "array_record"
      ? "tfrecord"
      : (options.to ?? formatOf(nameOfDestination(output)));
  const { inputs: opened, from } = await openInputs(inputs, to, options, job);
  await checkForUse(opened, options);
  const usesShapes = to !== "tfrecord" || options.explode !== undefined;
  const declarations = await declarationsOf([], usesShapes ? opened : [], {
    ...options,
    onWarning: job.warn,
  });
  const settings = {
    ...options,
    onDamage: options.skipDamage || options.onDamage ? onDamage : undefined,
  };
  const plan = planOf(opened, nameOfDestination(output), [from, to], settings, declarations);
  let staging = new Staging();
  let targets: Target[] = [];
  let tables: File[] | undefined;
  const attempt = async (isFirst: boolean): Promise<number[]> => {
    targets = await openTargets(output, plan, job, staging);
    let records = opened;
    if (from === "events" && to === "files") records = [loggedMedia(opened, plan, job)];
    if (from !== "tfrecord" && from !== "events") {
      tables ??= await filesOf(opened, from, plan.options, job);
      const canRestart = isFirst && targets.every(({ isStaged }) => isStaged);
      records = await imported(tables, plan, job, canRestart);
    }
    const edits = withShapes(plan.edits, records[0]?.records?.source.names ?? []);
    const edited = { ...plan, edits };
    const [steps, rest] = plan.explode ? exploded(records, edited, job) : [records, edited];
    return run(steps, targets, rest, job, (count) => (duplicates += count));
  };
  const discard = async (reason: unknown): Promise<void> => {
    for (const target of targets) await target.output.discard(reason).catch(() => undefined);
    staging.discard();
  };
  try {
    const counts = await attempt(true).catch(async (error: unknown) => {
      if (!(error instanceof WrongGuess)) throw error;
      await discard(error);
      staging = new Staging();
      return attempt(false);
    });
    const files: string[][] = [];
    for (const { output: part } of targets) {
      const committed = await part
        .commit()
        .catch((cause: unknown) => Promise.reject(ioError(cause, part.name)));
      files.push(committed.files);
    }
    job.signal?.throwIfAborted();
    staging.publish();
    return {
      ...reportOf(counts, files, plan, job),
      ...(plan.identity && { duplicates }),
      ...(options.skipDamage && { faults }),
      ...(job.classes && { classes: job.classes }),
    };
  } catch (error) {
    await discard(error);
    throw error;
  } finally {
    job.resources.release();
  }
}
