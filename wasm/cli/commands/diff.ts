import { plural } from "#internal";
import type { Command } from "commander";
import type { Difference, DiffOptions, DiffReport } from "tensorwire/convert";
import { fileName, json, printable } from "../format.js";
import { sourceNamed } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  count,
  examples,
  type ReadFlags,
  withReporting,
} from "../options.js";
import { EXIT_BAD_DATA, printLines } from "../terminal.js";

function describeOrdered(report: DiffReport, left: string, right: string): string[] {
  const { leftRecords, rightRecords, differingRecords, differences } = report;
  const lines = differences.flatMap((one) => [
    `record ${one.record}${one.feature === null ? "" : `, ${JSON.stringify(one.feature)}`}`,
    `- ${one.left}`,
    `+ ${one.right}`,
  ]);
  if (differingRecords > 0) lines.push(`differences in ${plural(differingRecords, "record")}`);
  if (leftRecords !== rightRecords)
    lines.push(`${left} has ${plural(leftRecords, "record")}, and ${right} has ${rightRecords}`);
  return lines;
}

function describeUnordered(
  { equal, differences, onlyLeft, onlyRight }: DiffReport,
  left: string,
  right: string,
): string[] {
  const line = (one: Difference): string =>
    one.right === "absent"
      ? `- record ${one.record}: ${one.left}`
      : `+ record ${one.record}: ${one.right}`;
  const total = `${plural(onlyLeft!, "record")} only in ${left}, and ${plural(onlyRight!, "record")} only in ${right}`;
  return equal ? [] : [...differences.map(line), total];
}

async function run(left: string, right: string, flags: ReadFlags & DiffOptions): Promise<void> {
  const { diff } = await import("tensorwire/convert");
  const report = await diff(sourceNamed([left]), sourceNamed([right]), withReporting(flags));
  if (!report.equal) process.exitCode = EXIT_BAD_DATA;
  if (flags.json) return printLines([json(report)]);
  const describe = flags.unordered ? describeUnordered : describeOrdered;
  await printLines(describe(report, fileName(left), fileName(right)).map(printable));
}

export function addDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("compare content, whatever the compression, sharding and order of keys")
    .argument("<left>")
    .argument("<right>")
    .option("--unordered", "ask only for the same records, as many times each, in any order")
    .option("--show <count>", "how many differing records to show", count, 5);
  addOptions(
    command,
    "json",
    "features",
    "limit",
    "allow",
    "payload",
    "compression",
    "threads",
    "maxRecordBytes",
    "header",
    "maxRetries",
    "maxFeatureNames",
  );
  addTableOptions(command)
    .addHelpText(
      "after",
      examples("diff before.tfrecord.gz after@4", "diff data/ shuffled.tfrecord --unordered"),
    )
    .action(run);
}
