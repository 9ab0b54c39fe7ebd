// From TFRecord to another format.

import {
  asSource,
  type Input,
  isMatrixFormat,
  type NeededName,
  contextOf,
  type SingleSource,
  surveyRows,
  surveyTensors,
  withContext,
} from "#internal";
import {
  countRecords,
  type ExampleOptions,
  readJsonLines,
  rowFields,
  type RowSchema,
  type Source,
} from "tensorwire";
import { WrongFormatCheck } from "../wrong-format.js";
import type { Job } from "../job.js";
import { writeFile } from "../pieces.js";
import type { Plan } from "../plan.js";
import type { Target } from "../targets.js";
import { asImported, inferColumns } from "./columns.js";
import { type Exporter, type ExportOptions, quietOnDamage } from "./common.js";

const EXPORTERS: Record<"jsonl" | "csv" | "arrow" | "parquet", () => Promise<Exporter>> = {
  jsonl: () => Promise.resolve((source, _, options) => readJsonLines(source, options)),
  csv: async () => (await import("./csv.js")).exportCsv,
  arrow: async () => (await import("./arrow.js")).exportArrow,
  parquet: async () => (await import("./parquet.js")).exportParquet,
};

/** Otherwise a first pass finds the columns. */
export const takesOnePass = ({ from, to, options: { schema, payload, format } }: Plan): boolean =>
  (to === "jsonl" && format !== "rows") ||
  (from === "tfrecord" && to !== "files" && schema !== undefined) ||
  (from === "tfrecord" && to === "arrow" && payload === "bytes");

const namesToExport = ({ options: { schema, features } }: Plan): NeededName[] =>
  [
    ...((features as string[] | undefined) ?? []),
    ...(schema === undefined ? [] : rowFields(schema).map(({ name }) => name)),
  ].map((name) => ({ name }));

type Write = (source: Source, options: ExportOptions, target: Target) => Promise<void>;

/** It is empty if there is no need of one, or if every feature is a tensor. */
async function schemaFor(
  all: Source,
  inputs: readonly Input[],
  plan: Plan,
  options: ExportOptions,
  storesNulls: boolean,
): Promise<RowSchema> {
  if (plan.from === "tfrecord" && options.schema !== undefined) return options.schema;
  if (takesOnePass(plan) || plan.to === "jsonl") return "";
  const found = await inferColumns(all, options, storesNulls, inputs[0]?.records?.source.kept);
  return found.fields.length > 0 ? asImported(found, inputs, plan) : "";
}

async function writerFor(
  all: Source,
  inputs: readonly Input[],
  plan: Plan,
  options: ExportOptions,
  job: Job,
): Promise<Write> {
  const { to } = plan;
  if (isMatrixFormat(to)) {
    const { exportMatrix, planStack } = await import("./matrices.js");
    const stack = await planStack(all, to, plan.stacked, options);
    return (source, own, target) =>
      writeFile(exportMatrix(source, to, stack, own, job), target, plan, job);
  }
  if (to === "jsonl" && options.format === "rows") {
    const rowFacts = await surveyRows(all, inputs, options as ExampleOptions);
    return (source, own, target) => {
      const known = withContext(source as SingleSource, { ...contextOf(source), rowFacts });
      return writeFile(readJsonLines(known, own), target, plan, job);
    };
  }
  const storesNulls = to === "arrow" || to === "parquet";
  const tensorColumns =
    options.tensors && storesNulls
      ? await surveyTensors(
          all,
          { ...options, onDamage: quietOnDamage(options) } as ExampleOptions,
          undefined,
          (core, survey) => core.tensorColumns(survey),
        )
      : undefined;
  const schema = await schemaFor(all, inputs, plan, { ...options, tensorColumns }, storesNulls);
  if (to !== "files") {
    const exporter = await EXPORTERS[plan.to as keyof typeof EXPORTERS]();
    return (source, own, target) =>
      writeFile(
        exporter(source, schema, { ...own, tensorColumns }, target.name),
        target,
        plan,
        job,
      );
  }
  const { choosePattern, filesOf, findMedia } = await import("./files.js");
  const { writeFolder } = await import("./folder.js");
  const media = await findMedia(inputs, schema, options);
  const pattern = await choosePattern(inputs, schema, options);
  return (source, own, { folder, name }) =>
    writeFolder(filesOf(source, schema, media, { ...own, name: pattern }, name), folder!, name);
}

/** Writes each part to its target, all with the same columns. Returns how many records each has. */
export async function exportAll(
  given: (readonly Input[])[],
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  let parts = given;
  let { declared } = plan;
  let options: ExportOptions = {
    ...plan.options,
    features: plan.options.features as readonly string[] | undefined,
    onWarning: job.warn,
    doubles: parts[0]![0]?.records?.source.doubles ?? [],
    shuffle: undefined, // That step has been taken, and the readers have a shuffle of their own.
  };
  const needs = [...plan.needs, ...(plan.from === "tfrecord" ? namesToExport(plan) : [])];
  if (plan.to === "files" && options.tensors) {
    const { withPngs } = await import("./pixels.js");
    parts = [];
    for (const inputs of given) parts.push([await withPngs(inputs, declared, options, job)]);
    options = { ...options, where: undefined, skip: 0, limit: Infinity, onDamage: undefined };
    declared = [];
  }
  const all = withContext(asSource(parts.flat()), { needs, declared });
  const write = await writerFor(all, parts.flat(), plan, options, job);
  // A name need only be in one of the parts.
  if (parts.length > 1) await countRecords(all, { ...options, limit: 1 });
  const counts = parts.map(() => 0);
  for (const [i, inputs] of parts.entries()) {
    const onProgress: ExportOptions["onProgress"] = (progress) => {
      counts[i] = progress.records;
      options.onProgress?.(progress);
    };
    const watch = new WrongFormatCheck(options);
    await write(
      parts.length > 1 ? withContext(asSource(inputs), { declared }) : all,
      { ...options, onProgress, onDamage: watch.onDamage },
      targets[i]!,
    );
    watch.check(counts[i]!);
  }
  return counts;
}
