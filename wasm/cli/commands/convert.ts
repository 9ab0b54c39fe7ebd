import type { Command } from "commander";
import type { ConvertFlags } from "../convert/formats.js";
import { plural } from "../format.js";
import { resolveInputs } from "../inputs.js";
import { addOptions, choice, count, examples, withReporting } from "../options.js";
import { note, wrongCall } from "../terminal.js";

const FORMATS = ["tfrecord", "jsonl", "csv", "arrow", "parquet"];

async function run(paths: string[], flags: ConvertFlags): Promise<void> {
  if (paths.length < 2) throw wrongCall("convert needs one or more inputs, and then an output");
  const { convert } = await import("../convert/pipeline.js");
  const output = paths.at(-1)!;
  const { records, files } = await convert(await resolveInputs(paths.slice(0, -1)), output, {
    ...withReporting(flags),
    warn: (message) => note(`warning: ${message}`),
  });
  if (output !== "-")
    note(
      `wrote ${plural(records, "record")} to ${files.length === 1 ? files[0] : plural(files.length, "shard")}`,
    );
}

export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description(
      "convert between TFRecord and JSON Lines, CSV, Arrow or Parquet; merge, shard, recompress or sample",
    )
    .argument("<paths...>", "the inputs, then the output; each name's ending gives its format")
    .usage("[options] <inputs...> <output>")
    .addOption(choice("--from <format>", "of the inputs, in place of their names", FORMATS))
    .addOption(choice("--to <format>", "of the output, in place of its name", FORMATS))
    .addOption(
      choice("--format <form>", "of the JSON; proto-json loses nothing", ["json", "proto-json"]),
    )
    .addOption(
      choice("--compress <type>", "of TFRecord output, in place of its name", [
        "none",
        "gzip",
        "zlib",
      ]),
    )
    .option("--shards <count>", "split TFRecord output into so many files, in order", count)
    .option("--shard-records <count>", "or into files of at most so many records", count)
    .option("--shard-bytes <count>", "or of at most so many bytes before compression", count)
    .option(
      "--sample <size>",
      "keep a random fraction (0.1) or number (100) of the records, in order",
    )
    .option("--seed <number>", "of the sample (default: 0)", count)
    .option(
      "--schema <schema>",
      "types in place of inference: Spark DDL or JSON, or a file of either",
    )
    .option("--delimiter <character>", "of CSV input, in place of detection")
    .option("--header-line <number>", "of CSV input that has a title above its header", count)
    .option("--decimal-comma", "read 1,5 in CSV input as one and a half")
    .option("--encoding <name>", "of CSV or JSON input (default: utf-8)");
  addOptions(
    command,
    "limit",
    "skip",
    "features",
    "skipDamage",
    "payload",
    "compression",
    "threads",
    "splitBytes",
    "maxRecordBytes",
    "maxRetries",
    "maxFeatureNames",
    "maxImpliedElements",
    "maxDepth",
  )
    .addHelpText(
      "after",
      examples(
        "convert train@8 train.parquet",
        "convert table.csv train.tfrecord.gz",
        "convert data/ small --sample 0.01 --shards 4",
      ),
    )
    .action(run);
}
