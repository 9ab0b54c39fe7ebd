import type { Command } from "commander";
import { computeStats, type StatsOptions } from "tensorwire";
import { json } from "../format.js";
import { sourceNamed } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  count,
  examples,
  type ReadFlags,
  REPORT_OPTIONS,
  withReporting,
} from "../options.js";
import { describeStatistics } from "../statistics.js";
import { printLines } from "../terminal.js";

async function run(inputs: string[], flags: ReadFlags & StatsOptions): Promise<void> {
  const statistics = await computeStats(sourceNamed(inputs), withReporting(flags));
  await printLines(flags.json ? [json(statistics)] : describeStatistics(statistics, flags.top));
}

export function addStats(program: Command): void {
  const command = program
    .command("stats")
    .description("give each feature's statistics, from every record")
    .argument("<inputs...>")
    .option("--by <name>", "compare the groups that have each value of this feature")
    .option(
      "--top <count>",
      "how many of the commonest values to give (default: 20, or what fits a line)",
      count,
    );
  addOptions(command, ...REPORT_OPTIONS, "skip");
  addTableOptions(command)
    .addHelpText(
      "after",
      examples("stats train.tfrecord --by label", "stats data/ --json > stats.json"),
    )
    .action(run);
}
