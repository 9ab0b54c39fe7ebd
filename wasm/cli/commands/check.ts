import { grouped, plural } from "#internal";
import { type Command, InvalidArgumentError } from "commander";
import { checkData, type CheckOptions, type CheckReport, type Finding } from "tensorwire";
import { fileName, json, printable } from "../format.js";
import { sourceNamed } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  examples,
  names,
  type ReadFlags,
  repeated,
  REPORT_OPTIONS,
  withReporting,
} from "../options.js";
import { EXIT_BAD_DATA, printLines } from "../terminal.js";

const SHOWN_RECORDS = 10;

type Flags = ReadFlags & Omit<CheckOptions, "against"> & { against?: string[] };

function distance(text: string): number {
  if (!(text.trim() && Number(text) >= 0 && Number(text) <= 1))
    throw new InvalidArgumentError("It must be a number from 0 to 1, such as 0.05.");
  return Number(text);
}

function describeFinding({ check, feature, count, records, message }: Finding): string[] {
  const shown = records.slice(0, SHOWN_RECORDS);
  const places = [...new Set(shown.map(({ file }) => file))].map((file) => {
    const numbers = shown.filter((one) => one.file === file).map(({ record }) => record);
    return `  ${fileName(file ?? undefined)}: record${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")}`;
  });
  if (shown.length > 0 && count > shown.length)
    places.push(`${places.pop()} and ${grouped(count - shown.length)} more`);
  const title = feature === null ? check : `${check}:${feature}`;
  return [
    records.length === 0 ? title : `${title}, in ${plural(count, "record")}`,
    `  ${message}`,
    ...places,
    "",
  ];
}

const describe = ({ ok, records, findings }: CheckReport): string[] => [
  ...findings.flatMap(describeFinding).map(printable),
  `${ok ? "no findings" : plural(findings.length, "finding")} in ${plural(records, "record")}`,
];

async function run(inputs: string[], flags: Flags): Promise<void> {
  const source = sourceNamed(inputs);
  const against = flags.against && sourceNamed(flags.against);
  const report = await checkData(source, { ...withReporting(flags), against });
  if (!report.ok) process.exitCode = EXIT_BAD_DATA;
  await printLines(flags.json ? [json(report)] : describe(report));
}

export function addCheck(program: Command): void {
  const command = program
    .command("check")
    .description("find faults in the data, by itself or against a reference")
    .argument("<inputs...>")
    .option(
      "--against <reference>",
      "a data set, or what stats --json saved of one; may be repeated for data",
      repeated,
    )
    .option("--require <expression>", "every record must meet this; may be repeated", repeated)
    .option(
      "--ignore <check[:feature]>",
      "leave these findings out, with commas between; may be repeated",
      repeated,
    )
    .option(
      "--max-drift <distance>",
      "the largest distance that is not drift (default: 0.1)",
      distance,
    )
    .option("--unique", "find repeated records")
    .option("--unique-by <names>", "find records that repeat these features' values", names);
  addOptions(command, ...REPORT_OPTIONS, "skip");
  addTableOptions(command)
    .addHelpText(
      "after",
      examples(
        "check train.tfrecord --require 'label >= 0 and label < 10'",
        "check test@4 --against train@16 --unique-by id",
        "check today/ --against stats.json --ignore drift:timestamp",
      ),
    )
    .action(run);
}
