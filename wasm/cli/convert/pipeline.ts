// One side of every conversion is TFRecord. Where a step needs two passes over what can be read only
// once, or must know how many records there are, they are first put in a temporary file.

import {
  createWriteStream,
  existsSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import * as tensorwire from "tensorwire";
import { withoutQueries } from "../format.js";
import { wrongCall } from "../terminal.js";
import { type ConvertFlags, type Exporter, type File, type Format, formatOf } from "./formats.js";
import {
  copyRecords,
  ForeignWatch,
  importRecords,
  type Records,
  sampleRecords,
  writeRecords,
} from "./records.js";

type Sources = tensorwire.SingleSource[];

const EXPORTERS: Record<"csv" | "arrow" | "parquet", () => Promise<Exporter>> = {
  csv: async () => (await import("./csv.js")).exportCsv,
  arrow: async () => (await import("./arrow.js")).exportArrow,
  parquet: async () => (await import("./parquet.js")).exportParquet,
};

const isFile = (source: unknown): source is string =>
  typeof source === "string" && Boolean(statSync(source, { throwIfNoEntry: false })?.isFile());
/** Also that of a split. */
const nameOf = (source: unknown): string =>
  typeof source === "string"
    ? source
    : ((source as Partial<tensorwire.Split>).file ?? "standard input");

const isRawArrow = (to: Format, { payload }: ConvertFlags): boolean =>
  to === "arrow" && payload === "bytes";

let scratch: string | undefined;
let scratchFiles = 0;

function temporaryPath(): string {
  if (scratch === undefined) {
    const folder = (scratch = mkdtempSync(join(tmpdir(), "tensorwire-")));
    process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  }
  return join(scratch, String(scratchFiles++));
}

async function toFile(source: tensorwire.SingleSource, isReadOnce: boolean): Promise<File> {
  if (isFile(source)) return { path: source, name: source };
  if (source !== process.stdin)
    throw wrongCall(
      `${nameOf(source)}: only TFRecord can be read from an address or a pipe; use - for standard input`,
    );
  if (isReadOnce) return { path: "", name: nameOf(source), stream: process.stdin };
  const path = temporaryPath();
  await pipeline(source as AsyncIterable<Uint8Array>, createWriteStream(path));
  return { path, name: nameOf(source) };
}

function checkCall(
  sources: Sources,
  output: string,
  flags: ConvertFlags,
): [from: Format, to: Format] {
  const formats = new Set(
    sources.map((source) => flags.from ?? formatOf(withoutQueries(nameOf(source)))),
  );
  const [from = "tfrecord", to] = [[...formats][0], flags.to ?? formatOf(output)];
  const sharded = (flags.shards ?? flags.shardRecords ?? flags.shardBytes) !== undefined;
  if (formats.size > 1)
    throw wrongCall(`the inputs must have one format, not ${[...formats].join(" and ")}`);
  if (from !== "tfrecord" && to !== "tfrecord")
    throw wrongCall("the input or the output must be TFRecord");
  if (to !== "tfrecord" && (sharded || flags.compress))
    throw wrongCall("shards and --compress are for TFRecord output");
  if (flags.shards !== undefined && (flags.shardRecords ?? flags.shardBytes) !== undefined)
    throw wrongCall("give the number of shards or their size, not both");
  if (from === to && (flags.features ?? flags.schema))
    throw wrongCall(
      "TFRecord to TFRecord copies records untouched, so it takes no --features or --schema",
    );
  if (flags.features && (isRawArrow(to, flags) || (from === "arrow" && flags.payload)))
    throw wrongCall(
      "with --payload, Arrow takes no --features; a --schema chooses the fields of rows",
    );
  if (to === "jsonl" && flags.schema)
    throw wrongCall("JSON output takes --features, but no --schema");
  if (flags.sample !== undefined && !/^(\d+|0?\.\d+)$/.test(flags.sample))
    throw wrongCall("--sample must be a fraction below 1, or a number of records");

  const target =
    sharded || output === "-" ? undefined : statSync(output, { throwIfNoEntry: false });
  const isOutput = (path: string): boolean =>
    sharded
      ? resolve(path).replace(/-\d{5,}-of-\d{5,}$/, "-") === `${resolve(output)}-`
      : statSync(path).ino === target?.ino && statSync(path).dev === target.dev;
  const overwritten = sources.map(nameOf).filter(isFile).find(isOutput);
  if (overwritten !== undefined)
    throw wrongCall(`${overwritten} is an input, and would be overwritten`);
  return [from, to];
}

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

async function exportTo(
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

type Converted = { records: number; files: string[] };

export async function convert(
  sources: Sources,
  output: string,
  flags: ConvertFlags,
): Promise<Converted> {
  try {
    return await run(sources, output, flags);
  } catch (error) {
    if (!(error instanceof tensorwire.TensorwireError) || error.code === "IO") throw error;
    if (scratch === undefined || !error.file?.startsWith(scratch)) throw error;
    // A temporary copy has the input's numbers only if it has all its records and no others.
    const isSame = sources.length === 1 && !flags.skip && !flags.sample && !flags.onDamage;
    const file = sources.length === 1 ? nameOf(sources[0]) : "the inputs";
    const among =
      error.record === undefined ? "" : `record ${error.record} of those that were kept: `;
    const { code, reason, record, offset } = error;
    throw new tensorwire.TensorwireError(
      code,
      isSame ? reason : among + reason,
      isSame ? { file, record, offset } : { file },
    );
  }
}

async function run(sources: Sources, output: string, flags: ConvertFlags): Promise<Converted> {
  const [from, to] = checkCall(sources, output, flags);
  if (flags.schema !== undefined && existsSync(flags.schema))
    flags = { ...flags, schema: new TextDecoder().decode(readFileSync(flags.schema)) };
  const limits = { maxRecordBytes: flags.maxRecordBytes, maxFeatureNames: flags.maxFeatureNames };

  let stream: Records = { records: copyRecords(sources, flags) };
  if (from !== "tfrecord") {
    const isReadOnce = from === "arrow" && flags.payload !== undefined;
    stream = await importRecords(
      from,
      await Promise.all(sources.map((source) => toFile(source, isReadOnce))),
      flags,
    );
  }
  // Whether `sources` and `flags` give the stream's records again, with no damage to report twice.
  let repeatable = from === "tfrecord" && sources.map(nameOf).every(isFile) && !flags.onDamage;
  const makeRepeatable = async (): Promise<void> => {
    if (repeatable) return;
    sources = (await writeRecords(stream, temporaryPath(), limits)).files;
    flags = {
      ...flags,
      skip: undefined,
      limit: undefined,
      compression: undefined,
      onDamage: undefined,
    };
    [stream, repeatable] = [{ records: copyRecords(sources, flags) }, true];
  };
  const count = (): Promise<number> =>
    makeRepeatable().then(() => tensorwire.countRecords(sources, flags));

  if (flags.sample !== undefined) {
    const [size, total] = [Number(flags.sample), await count()];
    stream = {
      records: sampleRecords(
        copyRecords(sources, flags),
        size < 1 ? Math.round(size * total) : size,
        total,
        flags.seed ?? 0,
      ),
    };
    repeatable = false;
  }
  if (to !== "tfrecord") {
    const takesOnePass = to === "jsonl" || flags.schema !== undefined || isRawArrow(to, flags);
    if (flags.sample !== undefined || !(takesOnePass || sources.map(nameOf).every(isFile)))
      await makeRepeatable();
    return { records: await exportTo(to, sources, output, flags), files: [output] };
  }
  const { shardRecords: records, shardBytes: bytes } = flags;
  const bySize =
    (records ?? bytes) === undefined
      ? undefined
      : { ...(records !== undefined && { records }), ...(bytes !== undefined && { bytes }) };
  const shards =
    flags.shards === undefined ? bySize : { count: flags.shards, expectedRecords: await count() };
  const toStdout = (): WritableStream<Uint8Array> =>
    new WritableStream({
      write: (chunk) => new Promise((done) => process.stdout.write(chunk, () => done())),
    });
  return writeRecords(stream, output === "-" ? toStdout() : output, {
    ...limits,
    shards,
    compression: flags.compress,
  });
}
