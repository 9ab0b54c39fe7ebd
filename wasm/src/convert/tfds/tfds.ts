// A folder that `tfds.builder_from_directory` opens. Its shards are an ordinary conversion into a
// hidden folder, and its metadata comes from reading those.

import { rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { invalid, ioError, pairsIn, Staging } from "#internal";
import { inferSchema, type Source } from "tensorwire";
import { checkOutputName } from "../formats.js";
import type { Sifted } from "../inputs.js";
import { Job } from "../job.js";
import type { ConvertOptions, ConvertReport } from "../types.js";
import { featureFiles } from "./features.js";
import { type Sources, sourcesOf } from "./sources.js";

type Convert = (
  source: Source | Sifted,
  output: string,
  options: ConvertOptions,
) => Promise<ConvertReport>;
type Splits = NonNullable<ConvertReport["splits"]>;

const SHARD_BYTES = 2 ** 28;
const TEMPLATE = "{DATASET}-{SPLIT}.{FILEFORMAT}-{SHARD_X_OF_Y}";
/** What an input says of where it came from and how it may be used. */
const CREDITS = ["citation", "description", "location", "redistributionInfo"];

const keepsNames = ({ features, drop, rename }: ConvertOptions): boolean =>
  (features ?? drop ?? rename) === undefined;

/** From NAME or NAME/1.2.3. */
function nameAndVersion(folder: string): { name: string; version: string } {
  const last = basename(resolve(folder));
  const isVersion = /^\d+\.\d+\.\d+$/.test(last);
  const name = (isVersion ? basename(resolve(folder, "..")) : last)
    .toLowerCase()
    .replace(/\W/g, "_");
  return { name: /^[a-z]/.test(name) ? name : `data_${name}`, version: isVersion ? last : "1.0.0" };
}

function checkCall(
  folder: string,
  { compress = "none", split, tensors, sparse }: ConvertOptions,
): void {
  if (folder === "-" || folder.includes("{split}"))
    throw invalid("--to tfds writes one folder, which has all the splits");
  checkOutputName(folder, "files");
  if (compress !== "none") throw invalid("TFDS reads no compressed shards");
  if (tensors || sparse !== undefined) throw invalid("--tensors and --sparse are not for TFDS");
  for (const [name] of pairsIn(split, "split", "train=0.9,val=0.1"))
    if (!/^\w+$/.test(name) || name === "all")
      throw invalid(
        `a split of TFDS is named with letters, digits and _, and not "all"; rename ${name}`,
      );
}

async function writeShards(
  convert: Convert,
  sources: Sources,
  stem: string,
  options: ConvertOptions,
): Promise<ConvertReport & { splits: Splits }> {
  const { shards, shardRecords, shardBytes, explode, raw } = options;
  const settings: ConvertOptions = {
    ...options,
    to: "tfrecord",
    raw: explode === undefined ? undefined : raw,
    ...((shards ?? shardRecords ?? shardBytes) === undefined && { shardBytes: SHARD_BYTES }),
  };
  const all: ConvertReport & { splits: Splits } = { records: 0, files: [], splits: {} };
  for (const [name, source] of sources.splits) {
    const split = options.split === undefined ? name : "{split}";
    const { records, files, splits, classes, ...counts } = await convert(
      source,
      `${stem}-${split}.tfrecord`,
      settings,
    );
    all.records += records;
    all.splits = { ...all.splits, ...(splits ?? { [name]: { records, files } }) };
    for (const key of ["duplicates", "faults"] as const)
      if (counts[key] !== undefined) all[key] = (all[key] ?? 0) + counts[key];
    if (classes && all.classes && classes.join("/") !== all.classes.join("/"))
      throw invalid("the splits' folders have other classes; name them all with --classes");
    if (classes) all.classes = classes;
  }
  return all;
}

export async function convertToTfds(
  convert: Convert,
  source: Source,
  folder: string,
  given: ConvertOptions,
): Promise<ConvertReport> {
  checkCall(folder, given);
  const job = new Job(given);
  const options = { ...given, onWarning: job.warn };
  const staging = new Staging();
  try {
    const sources = await sourcesOf(source, options, job);
    staging.makeFoldersFor(folder);
    const { path, commit } = staging.folder(folder);
    const { name, version } = nameAndVersion(folder);
    const report = await writeShards(convert, sources, join(path, name), options);
    // TFDS cannot read a split with no records.
    for (const [split, part] of Object.entries(report.splits).filter(
      ([, one]) => one.records === 0,
    )) {
      for (const file of part.files.splice(0)) rmSync(file);
      const message = `the split ${split} has no records, and is left out`;
      if (options.split === undefined) job.warn({ code: "VALUES", message, files: [] });
    }
    const filled = Object.entries(report.splits).filter(([, { records }]) => records > 0);
    const files = filled.flatMap(([, part]) => part.files);
    if (files.length === 0) throw invalid("no record was kept, and TFDS opens no empty data set");

    const { signal, threads, maxRecordBytes, maxFeatureNames } = options;
    const schema = await inferSchema(files, { signal, threads, maxRecordBytes, maxFeatureNames });
    const lengths = new Map(schema.files.map(({ file, records }) => [file, records]));
    const splits = filled.map(([split, part]) => ({
      filepathTemplate: TEMPLATE,
      name: split,
      // Without the 16 bytes of each frame.
      numBytes: String(
        part.files.reduce((sum, file) => sum + statSync(file).size, -16 * part.records),
      ),
      shardLengths: part.files.map((file) => String(lengths.get(file))),
    }));
    const credits = Object.entries(sources.info).filter(
      ([key]) => CREDITS.includes(key) || (key === "supervisedKeys" && keepsNames(options)),
    );
    const info = { ...Object.fromEntries(credits), fileFormat: "tfrecord", name, splits, version };
    const features = report.classes
      ? new Map([["label", { dtype: "int64" as const, shape: [], classes: report.classes }]])
      : sources.features;
    const texts = await featureFiles(files, schema, { ...sources, features }, options);
    texts.push(["dataset_info.json", `${JSON.stringify(info, null, 2)}\n`]);
    try {
      for (const [file, text] of texts) writeFileSync(join(path, file), text, { flush: true });
    } catch (cause) {
      throw ioError(cause, folder);
    }
    commit();
    signal?.throwIfAborted();
    staging.publish();
    for (const [, part] of filled)
      part.files = part.files.map((file) => join(folder, basename(file)));
    return {
      ...report,
      files: filled.flatMap(([, part]) => part.files),
      splits: Object.fromEntries(filled),
    };
  } catch (error) {
    staging.discard();
    throw error;
  } finally {
    job.resources.release();
  }
}
