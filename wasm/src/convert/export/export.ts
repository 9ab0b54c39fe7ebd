// From TFRecord to another format.

import { asSource, type Input, type NeededName, withContext } from "#internal";
import { countRecords, readJsonLines, rowFields, type Source } from "tensorwire";
import { WrongFormatCheck } from "../wrong-format.js";
import type { Job } from "../job.js";
import { writeFile } from "../pieces.js";
import type { Plan } from "../plan.js";
import type { Target } from "../targets.js";
import { asImported, inferColumns } from "./columns.js";
import type { Exporter, ExportOptions } from "./common.js";

const EXPORTERS: Record<"jsonl" | "csv" | "arrow" | "parquet", () => Promise<Exporter>> = {
  jsonl: () => Promise.resolve((source, _, options) => readJsonLines(source, options)),
  csv: async () => (await import("./csv.js")).exportCsv,
  arrow: async () => (await import("./arrow.js")).exportArrow,
  parquet: async () => (await import("./parquet.js")).exportParquet,
};

/** Otherwise a first pass finds the columns. */
export const takesOnePass = ({ from, to, options: { schema, payload } }: Plan): boolean =>
  to === "jsonl" ||
  (from === "tfrecord" && to !== "files" && schema !== undefined) ||
  (from === "tfrecord" && to === "arrow" && payload === "bytes");

const namesToExport = ({ options: { schema, features } }: Plan): NeededName[] =>
  [
    ...((features as string[] | undefined) ?? []),
    ...(schema === undefined ? [] : rowFields(schema).map(({ name }) => name)),
  ].map((name) => ({ name }));

type Write = (source: Source, options: ExportOptions, target: Target) => Promise<void>;

async function writerFor(
  all: Source,
  inputs: readonly Input[],
  plan: Plan,
  options: ExportOptions,
  job: Job,
): Promise<Write> {
  const given = plan.from === "tfrecord" ? options.schema : undefined;
  const storesNulls = plan.to === "arrow" || plan.to === "parquet";
  const kept = inputs[0]?.records?.source.kept;
  const schema = takesOnePass(plan)
    ? (given ?? "")
    : (given ?? asImported(await inferColumns(all, options, storesNulls, kept), inputs, plan));
  if (plan.to !== "files") {
    const exporter = await EXPORTERS[plan.to as keyof typeof EXPORTERS]();
    return (source, own, target) =>
      writeFile(exporter(source, schema, own, target.name), target, plan, job);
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
  parts: (readonly Input[])[],
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<number[]> {
  const options: ExportOptions = {
    ...plan.options,
    features: plan.options.features as readonly string[] | undefined,
    onWarning: job.warn,
    doubles: parts[0]![0]?.records?.source.doubles ?? [],
    shuffle: undefined, // That step has been taken, and the readers have a shuffle of their own.
  };
  const needs = plan.from === "tfrecord" ? namesToExport(plan) : [];
  const all = withContext(asSource(parts.flat()), { needs });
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
      parts.length > 1 ? asSource(inputs) : all,
      { ...options, onProgress, onDamage: watch.onDamage },
      targets[i]!,
    );
    watch.check(counts[i]!);
  }
  return counts;
}
