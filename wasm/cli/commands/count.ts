import type { Command } from "commander";
import { countRecords } from "tensorwire";
import { json } from "../format.js";
import { resolveInputs } from "../inputs.js";
import { addOptions, examples, type ReadFlags, withReporting } from "../options.js";
import { printLines } from "../terminal.js";

async function count(inputs: string[], flags: ReadFlags): Promise<void> {
  const records = await countRecords(await resolveInputs(inputs), withReporting(flags));
  await printLines([json(flags.json ? { records } : records)]);
}

export function addCount(program: Command): void {
  const command = program
    .command("count")
    .description("print the number of records in all the inputs")
    .argument("<inputs...>");
  addOptions(
    command,
    "json",
    "skipDamage",
    "compression",
    "threads",
    "splitBytes",
    "maxRecordBytes",
    "maxRetries",
  )
    .addHelpText("after", examples("count train.tfrecord", "count data/train@64"))
    .action(count);
}
