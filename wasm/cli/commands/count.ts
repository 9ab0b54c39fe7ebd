import type { Command } from "commander";
import { countRecordsByFile } from "tensorwire";
import { fileName, json, table } from "../format.js";
import { sourceNamed } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  examples,
  type ReadFlags,
  withReporting,
} from "../options.js";
import { printLines } from "../terminal.js";

async function count(inputs: string[], flags: ReadFlags & { byFile?: boolean }): Promise<void> {
  const files = await countRecordsByFile(sourceNamed(inputs), withReporting(flags));
  const records = files.reduce((sum, file) => sum + file.records, 0);
  if (!flags.byFile) return printLines([json(flags.json ? { records } : records)]);
  if (flags.json) return printLines([json({ records, files })]);
  const rows = files.map((file) => [String(file.records), fileName(file.file)]);
  await printLines(table([...rows, [String(records), "total"]], "rl"));
}

export function addCount(program: Command): void {
  const command = program
    .command("count")
    .description("print the number of records in all the inputs")
    .argument("<inputs...>")
    .option("--by-file", "list each file with its count");
  addOptions(
    command,
    "where",
    "json",
    "skipDamage",
    "allow",
    "compression",
    "threads",
    "splitBytes",
    "maxRecordBytes",
    "header",
    "maxRetries",
    "maxFeatureNames",
    "maxDepth",
  );
  addTableOptions(command)
    .addHelpText(
      "after",
      examples(
        "count train.tfrecord",
        "count data/train@64 --by-file",
        "count data/ --where 'label = 1'",
      ),
    )
    .action(count);
}
