#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { TensorwireError } from "tensorwire";
import { version } from "../../package.json";
import { addCat } from "./commands/cat.js";
import { addCount } from "./commands/count.js";
import { addConvert } from "./commands/convert.js";
import { addDiff } from "./commands/diff.js";
import { addInspect } from "./commands/inspect.js";
import { addRepair } from "./commands/repair.js";
import { addSchema } from "./commands/schema.js";
import { addSplit } from "./commands/split.js";
import { addVerify } from "./commands/verify.js";
import { asFlags } from "./options.js";
import { EXIT_BAD_DATA, EXIT_WRONG_CALL, note, watchOutput } from "./terminal.js";

const program = new Command("tensorwire")
  .description("Read, check and convert TFRecord files, without TensorFlow.")
  .version(version)
  .exitOverride()
  .showHelpAfterError("(add --help for usage)")
  .addHelpText(
    "after",
    `
An input is a file, a folder, a glob, a shard set (train@4), an http(s) address, a line
that split printed, or - for standard input. Compression and payload are found from the content.

Exit status: 0 if all is well, 1 for bad data or a difference, 2 for a wrong call.`,
  );

for (const add of [
  addCat,
  addCount,
  addVerify,
  addSchema,
  addConvert,
  addRepair,
  addDiff,
  addSplit,
  addInspect,
])
  add(program);

watchOutput();
program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_WRONG_CALL;
  } else if (error instanceof TensorwireError) {
    note(`error: ${asFlags(error)}`);
    process.exitCode = error.code === "INVALID_ARGUMENT" ? EXIT_WRONG_CALL : EXIT_BAD_DATA;
  } else {
    throw error;
  }
});
