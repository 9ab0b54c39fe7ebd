// From TFRecord to another format.

import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import * as tensorwire from "tensorwire";
import { isRawArrow, nameOf, type Sources } from "./call.js";
import type { ConvertFlags, Exporter, Format } from "./formats.js";
import { ForeignWatch } from "./records.js";

const EXPORTERS: Record<"csv" | "arrow" | "parquet", () => Promise<Exporter>> = {
  csv: async () => (await import("./csv.js")).exportCsv,
  arrow: async () => (await import("./arrow.js")).exportArrow,
  parquet: async () => (await import("./parquet.js")).exportParquet,
};

async function inferColumns(sources: Sources, flags: ConvertFlags): Promise<tensorwire.StructType> {
  const watch = new ForeignWatch({ onDamage: flags.onDamage && ((): void => undefined) }); // The export reports it.
  const options = { ...flags, onDamage: watch.onDamage } as tensorwire.ExampleOptions;
  const schema = await tensorwire.inferRowSchema(sources, options);
  watch.check(schema.fields.length);
  const names = schema.fields.map(({ name }) => name);
  const refuse = (reason: string): Error =>
    new tensorwire.TensorwireError("MISMATCH", reason, { file: nameOf(sources[0]) });
  for (const name of flags.features ?? [])
    if (!names.includes(name)) flags.warn?.(`no record has ${JSON.stringify(name)}`);
  if (names.length === 0) throw refuse("there are no features to make columns of; give a --schema");
  if (names.includes("") || new Set(names).size < names.length) {
    throw refuse(
      "a name is empty, or is both a feature and a feature list, so it cannot be a column; choose --features, or use JSON",
    );
  }
  return schema;
}

export async function exportTo(
  to: Exclude<Format, "tfrecord">,
  sources: Sources,
  output: string,
  flags: ConvertFlags,
): Promise<number> {
  let records = 0;
  const onProgress: ConvertFlags["onProgress"] = (progress) => {
    records = progress.records;
    flags.onProgress?.(progress);
  };
  const watch = new ForeignWatch(flags);
  const options = { ...flags, onProgress, onDamage: watch.onDamage };
  let chunks: AsyncIterable<Uint8Array | string> = tensorwire.readJsonLines(sources, options);
  if (to !== "jsonl") {
    const schema =
      flags.schema ?? (isRawArrow(to, flags) ? "" : await inferColumns(sources, flags));
    chunks = (await EXPORTERS[to]())(sources, schema, options, output);
  }
  if (output === "-") {
    await pipeline(chunks, process.stdout, { end: false });
    watch.check(records);
    return records;
  }
  const file = tensorwire.createAtomicFile(output).getWriter();
  const save = async (all: AsyncIterable<Uint8Array | string>): Promise<void> => {
    for await (const chunk of all)
      await file.write(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
  };
  try {
    await (/\.gz$/i.test(output) ? pipeline(chunks, createGzip(), save) : save(chunks));
    watch.check(records);
  } catch (error) {
    await file.abort().catch(() => undefined);
    throw error;
  }
  await file.close();
  return records;
}
