import { JSON_FORMATS } from "#internal";
import type { Command } from "commander";
import { type JsonLinesOptions, readJsonLines } from "tensorwire";
import { sourceWithFeatures } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  choice,
  examples,
  type ReadFlags,
  withReporting,
} from "../options.js";
import { print } from "../terminal.js";

type Flags = ReadFlags & JsonLinesOptions & { full?: boolean };

async function cat(inputs: string[], flags: Flags): Promise<void> {
  const options = {
    ...withReporting(flags),
    abbreviate: process.stdout.isTTY && !flags.full,
  };
  const source = sourceWithFeatures(inputs, flags.features);
  for await (const lines of readJsonLines(source, options)) await print(lines);
}

export function addCat(program: Command): void {
  const command = program
    .command("cat")
    .description("print records as JSON Lines")
    .argument("<inputs...>");
  addOptions(command, "where", "limit", "skip", "features")
    .addOption(
      choice(
        "--format <form>",
        "json is for people and jq; proto-json loses nothing; rows has bare values and nested objects",
        JSON_FORMATS,
      ),
    )
    .option("--select <key>", "a slice of the records, then a key for each, as in Python")
    .option(
      "--tensors",
      "decode serialized and sparse tensors, raw arrays, and TFDS's shapes and class names",
    )
    .option("--full", "do not cut long values on a terminal");
  addOptions(
    command,
    "raw",
    "sparse",
    "message",
    "proto",
    "skipDamage",
    "allow",
    "payload",
    "compression",
    "maxRecordBytes",
    "header",
    "maxRetries",
    "maxFeatureNames",
    "maxImpliedElements",
    "maxDepth",
  );
  addTableOptions(command)
    .addHelpText(
      "after",
      examples(
        "cat train.tfrecord --limit 3",
        `cat train.tfrecord --where 'len(tokens) > 8 and lang = "en"'`,
        `cat train.tfrecord --select '10:20, "input_ids", :8'`,
        "cat reads.tfrecord --proto read.proto --message Read",
        "cat 'data/*.gz' --features label,text | jq .label",
      ),
    )
    .action(cat);
}
