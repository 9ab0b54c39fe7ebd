import type { Command } from "commander";
import { planSplits, type SplitOptions } from "tensorwire";
import { printable } from "../format.js";
import { sourceNamed } from "../inputs.js";
import { addOptions, examples, withReporting } from "../options.js";
import { printLines } from "../terminal.js";

async function split(inputs: string[], flags: SplitOptions): Promise<void> {
  const splits = await planSplits(sourceNamed(inputs), withReporting(flags));
  await printLines(splits.map((one) => printable(JSON.stringify(one))));
}

export function addSplit(program: Command): void {
  const command = program
    .command("split")
    .description("print, as JSON Lines, parts of the inputs that other commands can read apart")
    .argument("<inputs...>");
  addOptions(command, "splitBytes", "allow", "compression", "maxRecordBytes", "maxRetries")
    .addHelpText(
      "after",
      examples("split data/ --split-bytes 100000000 | xargs -d '\\n' -n 1 tensorwire count"),
    )
    .action(split);
}
