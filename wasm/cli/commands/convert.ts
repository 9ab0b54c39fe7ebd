import { JSON_FORMATS, namesStandardOutput, plural, TABLE_FORMATS } from "#internal";
import type { Command } from "commander";
import type { Warning } from "tensorwire";
import type { ConvertOptions, ConvertReport } from "tensorwire/convert";
import { json } from "../format.js";
import { sourceNamed } from "../inputs.js";
import {
  addOptions,
  byteSize,
  choice,
  count,
  examples,
  names,
  pairs,
  type ReadFlags,
  TABLE_FLAGS,
  withReporting,
} from "../options.js";
import { note, printLines, showWarning, wrongCall } from "../terminal.js";

const FORMATS = ["tfrecord", ...TABLE_FORMATS, "files"];

function showUnlessNote(warning: Warning): void {
  if (warning.code !== "NOTE") showWarning(warning);
}

function describe({ records, files }: ConvertReport): string {
  return `${plural(records, "record")} to ${files.length === 1 ? files[0] : plural(files.length, "shard")}`;
}

type Flags = ReadFlags & ConvertOptions & { quiet?: boolean };

async function run(paths: string[], { quiet, json: isJson, ...flags }: Flags): Promise<void> {
  if (paths.length < 2) throw wrongCall("convert needs one or more inputs, and then an output");
  const output = paths.at(-1)!;
  if (isJson && namesStandardOutput(output))
    throw wrongCall("--json prints the report, so the records must go to a file");
  const { convert } = await import("tensorwire/convert");
  const report = await convert(sourceNamed(paths.slice(0, -1)), output, {
    ...withReporting(flags),
    ...(quiet && { onProgress: undefined, onWarning: showUnlessNote }),
  });
  if (isJson) await printLines([json(report)]);
  if (isJson || quiet) return;
  if (report.duplicates) note(`removed ${plural(report.duplicates, "duplicate")}`);
  for (const [name, part] of Object.entries(report.splits ?? {}))
    note(`${name}: wrote ${describe(part)}`);
  if (!report.splits && report.files.length > 0) note(`wrote ${describe(report)}`);
}

function addSteps(command: Command): void {
  command
    .optionsGroup("Choosing records:")
    .option(
      "--explode <names>",
      "make a record of each step of these lists, or of an episode's steps",
      names,
    );
  addOptions(command, "where")
    .option("--unique", "keep the first of records with the same content")
    .option("--unique-by <names>", "or with the same values under these names", names)
    .option("--shuffle", "put all the records in a random order");
  addOptions(command, "skip", "limit")
    .option(
      "--sample <size>",
      "keep a random fraction (0.1) or number (100) of the records, in order",
    )
    .optionsGroup("Splitting:")
    .option(
      "--split <parts>",
      "divide at random, as in train=0.9,val=0.1; the output's name holds {split}",
      pairs,
    )
    .option(
      "--split-by <names>",
      "keep records with the same values under these names in one part",
      names,
    )
    .option("--stratify <names>", "or divide those, such as each class, in the same shares", names)
    .option("--seed <number>", "of --shuffle, --sample and --split (default: 0)", count)
    .optionsGroup("Editing features:")
    .option(
      "--set <assignment>",
      "add or replace a feature, as in 'n = len(ids)'; may be repeated",
      (text, earlier: string[] = []) => [...earlier, text],
    );
  addOptions(command, "features")
    .option("--drop <names>", "leave out these features", names)
    .option("--rename <pairs>", "as in old=new", pairs)
    .option("--cast <pairs>", "to int64, float or bytes, as in label=int64", pairs);
}

function addOutput(command: Command): void {
  command
    .optionsGroup("Output:")
    .addOption(
      choice("--to <format>", "of the output, in place of its name", [
        ...FORMATS,
        "array_record",
        "tfds",
      ]),
    )
    .addOption(
      choice(
        "--format <form>",
        "of the JSON; proto-json loses nothing; rows has bare values and nested objects",
        JSON_FORMATS,
      ),
    )
    .addOption(
      choice(
        "--compress <type>",
        "of TFRecord, in place of its name; or of ArrayRecord (default: zstd)",
        ["none", "gzip", "zlib", "zstd"],
      ),
    )
    .option("--shards <count>", "write so many files, in order", count)
    .option("--shard-records <count>", "or files of at most so many records", count)
    .option(
      "--shard-bytes <count>",
      "or of at most so many bytes as uncompressed TFRecord, as in 100MB",
      byteSize,
    );
  addOptions(command, "overwrite")
    .optionsGroup("Tensors and media:")
    .option(
      "--tensors",
      "export tensors as numbers in their shapes, and to files raw pixels as PNG",
    );
  addOptions(command, "raw", "sparse")
    .option(
      "--name <pattern>",
      "with --to files, their paths, as in '{label}/{id}'; {#} is the record's number",
    )
    .option(
      "--classes <names>",
      "with --from files, the class folders in the order of their numbers, or a file of them",
    )
    .option("--images <folder>", "with --from coco, where the images are");
}

function addInput(command: Command): void {
  command
    .optionsGroup("Input:")
    .addOption(
      choice("--from <format>", "of the inputs, in place of their names", [
        ...FORMATS,
        "coco",
        "events",
      ]),
    );
  addOptions(
    command,
    "payload",
    "compression",
    "message",
    "proto",
    "header",
    "skipDamage",
    "allow",
  );
  addOptions(command.optionsGroup("Tables and matrices:"), ...TABLE_FLAGS);
}

function addRunning(command: Command): void {
  addOptions(
    command.optionsGroup("Threads and limits:"),
    "threads",
    "splitBytes",
    "maxRecordBytes",
    "maxRetries",
    "maxFeatureNames",
    "maxImpliedElements",
    "maxDepth",
  );
  addOptions(command.optionsGroup("Reporting:"), "json")
    .option("-q, --quiet", "print only warnings and errors")
    .helpOption("-h, --help", "display help for command");
}

export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description(
      "convert between TFRecord, ArrayRecord, JSON Lines, CSV, Arrow, Parquet, sparse matrices, NumPy arrays and folders of images or sounds, and event logs to tables or files; filter, deduplicate, shuffle, split, edit and shard",
    )
    .argument("<paths...>", "the inputs, then the output; each name's extension gives its format")
    .usage("[options] <inputs...> <output>");
  for (const add of [addSteps, addOutput, addInput, addRunning]) add(command);
  command
    .addHelpText(
      "after",
      "\nThe steps from --explode to --cast run in the order in which they are listed.",
    )
    .addHelpText(
      "after",
      examples(
        "convert train@8 train.parquet --shards 2",
        "convert table.csv train.tfrecord.gz",
        "convert ratings.npz train --shards 8",
        "convert bridge:train steps.parquet --explode steps --tensors",
        "convert --from files photos/ photos.tfrecord",
        "convert photos.tfrecord out --to files",
        "convert --from files photos/ pets --to tfds --split train=0.8,test=0.2 --stratify label",
        "convert logs/ scalars.csv",
        "convert data/ small --sample 0.01 --shards 4",
        `convert raw/ 'out/{split}' --where 'lang = "en"' --unique --shuffle --split train=0.9,val=0.1`,
      ),
    )
    .action(run);
}
