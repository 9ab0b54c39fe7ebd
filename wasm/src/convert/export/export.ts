// From TFRecord to another format.

import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { asSource, type Input, ioError } from "#internal";
import {
  type ExampleOptions,
  inferRowSchema,
  readJsonLines,
  type Source,
  type StructType,
  TensorwireError,
} from "tensorwire";
import { ForeignWatch } from "../foreign.js";
import type { Job } from "../job.js";
import type { Plan } from "../plan.js";
import type { Target } from "../targets.js";
import type { Exporter, ExportOptions } from "./common.js";
import { isGzipName } from "../names.js";

const EXPORTERS: Record<"jsonl" | "csv" | "arrow" | "parquet", () => Promise<Exporter>> = {
  jsonl: () => Promise.resolve((source, _, options) => readJsonLines(source, options)),
  csv: async () => (await import("./csv.js")).exportCsv,
  arrow: async () => (await import("./arrow.js")).exportArrow,
  parquet: async () => (await import("./parquet.js")).exportParquet,
};

/** Otherwise a first pass finds the columns. */
export const takesOnePass = ({ to, options: { schema, payload } }: Plan): boolean =>
  to === "jsonl" ||
  (schema !== undefined && to !== "files") ||
  (to === "arrow" && payload === "bytes");

async function inferColumns(inputs: readonly Input[], options: ExportOptions): Promise<StructType> {
  // The export reports the damage.
  const watch = new ForeignWatch({ onDamage: options.onDamage && ((): void => undefined) });
  const settings = { ...options, onDamage: watch.onDamage } as ExampleOptions;
  const schema = await inferRowSchema(asSource(inputs), settings);
  watch.check(schema.fields.length);
  const names = schema.fields.map(({ name }) => name);
  const refuse = (reason: string): Error =>
    new TensorwireError("MISMATCH", reason, { file: inputs[0]?.name });
  if (names.length === 0)
    throw refuse("no record that was kept has features to make columns of; give a --schema");
  if (names.includes("") || new Set(names).size < names.length) {
    throw refuse(
      "a name is empty, or is both a feature and a feature list, so it cannot be a column; choose --features, or use JSON",
    );
  }
  return schema;
}

export async function writeFile(
  chunks: AsyncIterable<Uint8Array>,
  { name, output }: Target,
): Promise<void> {
  const write = (bytes: Uint8Array): Promise<void> =>
    output.write(0, bytes).catch((cause: unknown) => Promise.reject(ioError(cause, output.name)));
  const save = async (all: AsyncIterable<Uint8Array>): Promise<void> => {
    let writing = write(new Uint8Array(0)); // So that an output with no records is still made.
    try {
      // It waits only for the write before, so that the disk works while the next piece is made.
      for await (const bytes of all) {
        await writing;
        (writing = write(bytes)).catch(() => undefined);
      }
    } finally {
      await writing;
    }
  };
  await (isGzipName(name) ? pipeline(chunks, createGzip(), save) : save(chunks));
}

type Write = (source: Source, options: ExportOptions, target: Target) => Promise<void>;

async function writerFor(
  inputs: readonly Input[],
  plan: Plan,
  options: ExportOptions,
): Promise<Write> {
  const schema = options.schema ?? (takesOnePass(plan) ? "" : await inferColumns(inputs, options));
  if (plan.to !== "files") {
    const exporter = await EXPORTERS[plan.to as keyof typeof EXPORTERS]();
    return (source, own, target) => writeFile(exporter(source, schema, own, target.name), target);
  }
  const { exportFiles, findMedia } = await import("./files.js");
  const media = await findMedia(asSource(inputs), schema, options);
  if (media.length === 0)
    throw new TensorwireError(
      "MISMATCH",
      "no feature holds images or sounds as files have them; raw pixels and base64 are not converted",
      { file: inputs[0]?.name },
    );
  return (source, own, { folder, name }) => exportFiles(source, schema, media, own, folder!, name);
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
  };
  const write = await writerFor(parts.flat(), plan, options);
  const counts = parts.map(() => 0);
  for (const [i, inputs] of parts.entries()) {
    const onProgress: ExportOptions["onProgress"] = (progress) => {
      counts[i] = progress.records;
      options.onProgress?.(progress);
    };
    const watch = new ForeignWatch(options);
    await write(
      asSource(inputs),
      { ...options, onProgress, onDamage: watch.onDamage },
      targets[i]!,
    );
    watch.check(counts[i]!);
  }
  return counts;
}
