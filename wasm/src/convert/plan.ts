// What a call of convert asks for, checked before anything is read or written.

import { existsSync } from "node:fs";
import {
  checkChoice,
  checkCount,
  checkOptionNames,
  type CoreDeclared,
  type CoreEdits,
  declaredBy,
  isMatrixFormat,
  JSON_FORMATS,
  identityOf,
  type Input,
  invalid,
  mustBe,
  namesBuiltIn,
  namesIn,
  type NeededName,
  pairsIn,
  parseSize,
  pumpOptions,
  SOURCE_OPTIONS,
  TABLE_OPTIONS,
} from "#internal";
import type { WriterOptions } from "tensorwire";
import { declarationsOfSteps, editsOf, renamedDeclarations } from "./edits.js";
import { checkMatrixOptions, checkTableOptions, schemaOf } from "./import/rules.js";
import { FORMATS } from "./formats.js";
import type { ConvertOptions, Format, Settings } from "./types.js";

export interface Plan {
  /** With the text of a schema in place of its path. */
  options: Settings;
  from: Format;
  to: Format;
  inputs: readonly Input[];
  /** The inputs and the files of schemas: what no output may overwrite. */
  protectedFiles: Pick<Input, "name" | "identity">[];
  /** What is made a record for each step, and what is known of the tensors before that. */
  explode: { names: string[]; declared: readonly CoreDeclared[] } | undefined;
  /** The names whose values make a record a repeat; none for its whole content. */
  identity: string[] | undefined;
  sample: number | undefined;
  /** Empty without a split. */
  parts: { name: string; share: number }[];
  /** The names of `splitBy`, or of `stratify`. */
  group: string[];
  edits: CoreEdits;
  shardSize: { records?: number; bytes?: number } | undefined;
  seed: number;
  /** Of a matrix or arrays as the output: the tensors that `features` names. No edit is made for those. */
  stacked: string[] | undefined;
  /** What is known of the tensors, under the names that they have after the edits. */
  declared: readonly CoreDeclared[];
  /** The features that `raw` and `sparse` name. */
  needs: NeededName[];
}

export const isSharded = ({ options, shardSize }: Plan): boolean =>
  (options.shards ?? shardSize) !== undefined;

/** How a part is sharded. With the option `shards`, its number of records must be known. */
export const shardsOf = (
  { options: { shards: count }, shardSize }: Plan,
  expectedRecords: number | undefined,
): WriterOptions["shards"] =>
  count === undefined ? shardSize : { count, expectedRecords: expectedRecords! };

const OPTIONS = [
  ...SOURCE_OPTIONS,
  ...TABLE_OPTIONS,
  ...`from to payload message proto skipDamage explode where unique uniqueBy shuffle skip limit sample split
    splitBy stratify set features rename seed overwrite compress shards shardRecords shardBytes format schema
    name classes images tensors raw sparse`.split(/\s+/),
];
const MOST_PARTS = 1000;
const NOT_FOR_SCALARS = [
  "explode",
  "shards",
  "shardRecords",
  "shardBytes",
  "unique",
  "uniqueBy",
  "shuffle",
  "sample",
  "split",
  "set",
  "features",
  "drop",
  "rename",
  "cast",
  "schema",
  "payload",
  "format",
  "proto",
] as const;

export function checkConvertOptions(options: ConvertOptions): void {
  checkOptionNames(options, OPTIONS);
  pumpOptions({ ...options, from: undefined });
  checkTableOptions(options);
  for (const name of ["unique", "shuffle", "tensors", "skipDamage", "overwrite"] as const)
    checkChoice(options[name] ?? false, name, [true, false]);
  checkChoice(options.from ?? "tfrecord", "from", FORMATS);
  checkChoice(options.to ?? "tfrecord", "to", [
    ...FORMATS.filter((format) => format !== "coco" && format !== "events"),
    "array_record",
    "tfds",
  ]);
  for (const name of ["name", "images", "message"] as const)
    if (typeof (options[name] ?? "") !== "string") throw mustBe(name, "a string", options[name]);
  checkCount(options.threads ?? 1, "threads", 1, 1024);
  checkChoice(options.compress ?? "none", "compress", ["none", "gzip", "zlib", "zstd"]);
  checkChoice(options.format ?? "json", "format", JSON_FORMATS);
}

function sampleOf({ sample }: ConvertOptions): number | undefined {
  if (sample === undefined) return sample;
  const size =
    typeof sample === "string" && /^(\d+|0?\.\d+)$/.test(sample) ? Number(sample) : sample;
  if (typeof size === "number" && size >= 0 && (size < 1 || Number.isInteger(size))) return size;
  throw invalid("--sample must be a fraction below 1, or a number of records");
}

function partsOf({ split }: ConvertOptions): Plan["parts"] {
  const parts = pairsIn(split, "split", "train=0.9,val=0.1").map(([name, given]) => {
    const [, digits, percent] =
      /^(\d*\.?\d+) ?(%?)$/.exec(typeof given === "string" ? given : "") ?? [];
    const share = typeof given === "number" ? given : Number(digits) / (percent ? 100 : 1);
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name))
      throw mustBe("the name of a part", "letters and digits, with _ . or - between", name);
    if (share > 0) return { name, share };
    throw mustBe(`the share of ${name}`, "a fraction or a percentage above 0", given);
  });
  if (split === undefined) return parts;
  const sum = parts.reduce((total, { share }) => total + share, 0);
  if (!(Math.abs(sum - 1) < 1e-6))
    throw invalid(
      `the shares of --split must add up to 1, or to 100%, not to ${Number(sum.toFixed(6))}`,
    );
  if (new Set(parts.map(({ name }) => name.toLowerCase())).size < parts.length)
    throw invalid("two parts differ only in letter case, and on some disks would be one file");
  checkCount(parts.length, "the number of parts", 1, MOST_PARTS);
  return parts.map(({ name, share }) => ({ name, share: share / sum }));
}

function shardSizeOf({
  shards,
  shardRecords: records,
  shardBytes,
}: ConvertOptions): Plan["shardSize"] {
  if (shards !== undefined) checkCount(shards, "shards", 1, 99_999);
  if ((records ?? shardBytes) === undefined) return undefined;
  if (shards !== undefined) throw invalid("give the number of shards or their size, not both");
  const bytes = typeof shardBytes === "string" ? (parseSize(shardBytes) ?? shardBytes) : shardBytes;
  return {
    ...(records !== undefined && { records: checkCount(records, "shardRecords", 1) }),
    ...(bytes !== undefined && { bytes: checkCount(bytes, "shardBytes", 1) }),
  };
}

function checkMessages(from: Format, to: Format, options: ConvertOptions): void {
  const { message, proto } = options;
  if (from === "events") {
    if (to === "files") return;
    if (to === "tfrecord" || isMatrixFormat(to))
      throw invalid("scalars are written as CSV, JSON Lines, Arrow or Parquet");
    const step = NOT_FOR_SCALARS.find((name) => (options[name] ?? false) !== false);
    if (step) throw invalid(`scalars take --where, --skip and --limit, but not ${step}`);
  } else if ((message ?? proto) !== undefined) {
    if (from !== "tfrecord") throw invalid("--message and --proto are for TFRecord input");
    if (to !== "jsonl" && !namesBuiltIn(options, "ExampleListWithContext"))
      throw invalid("a message with its field names can be written only as JSON Lines");
  }
}

function checkFormats(from: Format, to: Format, options: ConvertOptions): void {
  const { shards, shardRecords, shardBytes, compress, schema, features, payload } = options;
  if (options.name !== undefined && to !== "files") throw invalid("--name is for --to files");
  if (options.images !== undefined && from !== "coco") throw invalid("--images is for --from coco");
  if (options.classes !== undefined && from !== "files")
    throw invalid("--classes is for --from files");
  if (options.columns !== undefined && from !== "csv") throw invalid("--columns is for CSV input");
  if (from === "coco" && schema !== undefined) throw invalid("COCO takes no --schema");
  if (to !== "tfrecord" && compress !== undefined)
    throw invalid(
      "--compress is for TFRecord and ArrayRecord output; for JSON Lines or CSV, end the name in .gz",
    );
  if (to === "files" && (shards ?? shardRecords ?? shardBytes) !== undefined)
    throw invalid("a folder has a file for each record already, so it takes no shards");
  if (from === "tfrecord" && to === from && schema !== undefined)
    throw invalid(
      "TFRecord to TFRecord takes no --schema; --features, --drop and --cast change records",
    );
  if (features && ((to === "arrow" && payload === "bytes") || (from === "arrow" && payload)))
    throw invalid(
      "with --payload, Arrow takes no --features; a --schema chooses the fields of rows",
    );
  if (options.format === "rows" && to !== "jsonl" && from !== "jsonl")
    throw invalid("--format rows is for JSON Lines");
  if (from === "tfrecord" && to === "jsonl" && schema)
    throw invalid("JSON output takes --features, but no --schema");
}

/** Returns whether tensors are to be decoded for a table or a folder. */
function checkTensors(from: Format, to: Format, options: ConvertOptions): boolean {
  // With --explode, a layout may be there only to say how many values a step has.
  const isWanted = options.tensors === true || (declaredBy(options).size > 0 && !options.explode);
  checkMatrixOptions(from, options);
  if (from === "tfrecord" && options.schema !== undefined && (isWanted || isMatrixFormat(to)))
    throw invalid("tensors keep their own types, so the export takes no --schema");
  const isPlain =
    from === "events" || options.payload === "bytes" || options.format === "proto-json";
  if (isWanted && (to === "tfrecord" || to === "csv" || isPlain))
    throw invalid(
      "--tensors, --raw and --sparse are for Examples on their way to JSON Lines, Arrow, Parquet, a matrix, arrays or files",
    );
  return isWanted;
}

function keysIn(value: unknown, what: string): string[] | undefined {
  const names = namesIn(value, what);
  if (names?.length === 0) throw invalid(`${what} must name a feature`);
  return names;
}

/** `output` is the output's name, or empty if it has none. */
export function planOf(
  inputs: readonly Input[],
  output: string,
  [from, to]: [Format, Format],
  options: ConvertOptions,
  { declared, needs }: { declared: readonly CoreDeclared[]; needs: NeededName[] },
): Plan {
  checkFormats(from, to, options);
  checkMessages(from, to, options);
  const identity = keysIn(options.uniqueBy, "uniqueBy") ?? (options.unique ? [] : undefined);
  const { splitBy, stratify } = options;
  if (splitBy !== undefined && stratify !== undefined)
    throw invalid(
      "--split-by keeps a value in one part and --stratify spreads it; give one of them",
    );
  const parts = partsOf(options);
  const group = keysIn(splitBy, "splitBy") ?? keysIn(stratify, "stratify") ?? [];
  if (group.length > 0 && parts.length === 0)
    throw invalid(
      `${splitBy === undefined ? "--stratify" : "--split-by"} needs the parts, as in --split train=0.9,val=0.1`,
    );
  if (parts.length === 0 && output.includes("{split}"))
    throw invalid(
      "the output's name holds {split}, so give the parts, as in --split train=0.9,val=0.1",
    );
  if (parts.length > 0 && !output.includes("{split}"))
    throw invalid("with --split the output's name must hold {split}, as in 'out/{split}.tfrecord'");

  const protectedFiles: Plan["protectedFiles"] = [...inputs];
  for (const name of [options.proto, options.classes, options.schema].flat())
    if (typeof name === "string" && existsSync(name))
      protectedFiles.push({ name, identity: identityOf(name) });
  const tensors = checkTensors(from, to, options);
  const stacked = isMatrixFormat(to) ? namesIn(options.features, "features") : undefined;
  const steps = keysIn(options.explode, "explode");
  const settings = {
    ...options,
    tensors,
    ...(stacked && { features: undefined }),
    ...(!tensors && { raw: undefined, sparse: undefined }),
  };
  const edits = editsOf(settings);
  const newNames = new Map(edits.rename.map((pair) => [pair.from, pair.to]));
  const renamed = (name: string): string => newNames.get(name) ?? name;
  return {
    needs: needs.map(({ name }) => ({ name: renamed(name) })),
    stacked: stacked?.map(renamed),
    explode: steps && { names: steps, declared },
    declared: renamedDeclarations(declarationsOfSteps(declared, steps ?? []), renamed, edits),
    options: { ...settings, schema: schemaOf(options) },
    from,
    to,
    inputs,
    protectedFiles,
    identity,
    sample: sampleOf(options),
    parts,
    group,
    edits,
    shardSize: shardSizeOf(options),
    seed: checkCount(options.seed ?? 0, "seed"),
  };
}
