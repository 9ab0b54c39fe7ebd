#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { TensorwireError } from "tensorwire";
import { version } from "../../package.json";
import { addCat } from "./commands/cat.js";
import { addCheck } from "./commands/check.js";
import { addCount } from "./commands/count.js";
import { addConvert } from "./commands/convert.js";
import { addDiff } from "./commands/diff.js";
import { addIndex } from "./commands/index.js";
import { addInspect } from "./commands/inspect.js";
import { addRepair } from "./commands/repair.js";
import { addSchema } from "./commands/schema.js";
import { addSplit } from "./commands/split.js";
import { addStats } from "./commands/stats.js";
import { addVerify } from "./commands/verify.js";
import { asFlags, showMistake } from "./options.js";
import {
  EXIT_BAD_DATA,
  EXIT_WRONG_CALL,
  isClosedPipe,
  note,
  print,
  watchSignals,
} from "./terminal.js";

let help = "";
const program = new Command("tensorwire")
  .description("Read, check and convert TFRecord files, without TensorFlow.")
  .version(version)
  .exitOverride()
  .configureOutput({ writeOut: (text) => (help += text) })
  .showHelpAfterError("(add --help for usage)")
  .addHelpText(
    "after",
    `
An input is a file, a folder, a glob, a shard set (train@4) or a TFDS split (mnist:train),
on the disk or in a bucket (s3://, gs://); an http(s) URL; a line that split printed; or - for
standard input. Compression and payload are found from the content. CSV, JSON Lines, Arrow and
Parquet are known by their names, and read as convert would import them.

Exit status: 0 if all is well, 1 for bad data, a finding or a difference, 2 for a wrong call.`,
  );

for (const add of [
  addCat,
  addCount,
  addVerify,
  addSchema,
  addStats,
  addCheck,
  addConvert,
  addRepair,
  addDiff,
  addSplit,
  addIndex,
  addInspect,
])
  add(program);

async function main(): Promise<void> {
  try {
    await program.parseAsync().catch((error: unknown) => {
      if (!(error instanceof CommanderError)) throw error;
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
      return print(help);
    });
  } catch (error) {
    if (!(error instanceof TensorwireError)) throw error;
    if (isClosedPipe(error)) process.exit();
    note(`error: ${asFlags(error)}`);
    if (error.column !== undefined) showMistake(error.expression!, error.column);
    const isWrongCall = error.code === "INVALID_ARGUMENT" || error.column !== undefined;
    process.exitCode = isWrongCall ? EXIT_WRONG_CALL : EXIT_BAD_DATA;
  }
}

watchSignals();
void main();
