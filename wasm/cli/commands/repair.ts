import { namesStandardOutput, plural } from "#internal";
import type { Command } from "commander";
import { describeDamage, isForeign, json, printable } from "../format.js";
import { sourceNamed } from "../inputs.js";
import { addOptions, choice, examples, type ReadFlags, withReporting } from "../options.js";
import { note, printLines } from "../terminal.js";

async function run(
  input: string,
  output: string,
  { json: asJson, ...flags }: ReadFlags,
): Promise<void> {
  const { repair } = await import("tensorwire/convert");
  const report = await repair(sourceNamed([input]), output, withReporting(flags));
  const { records, shards = [] } = report;
  const damage = report.damage.filter((one) => !isForeign(one));
  const lostBytes = damage.reduce((sum, { begin, end }) => sum + end - begin, 0);
  const isWhole = shards.length === 0 && damage.length === report.damage.length;
  const loss =
    damage.length === 0
      ? `nothing was lost${isWhole ? "" : shards.length > 0 ? " from the files that are there" : " from the TFRecord data"}`
      : damage.every(({ reason }) => reason.includes("ArrayRecord"))
        ? `the records of what was damaged or cut off are lost`
        : `${plural(damage.length, "fault")} cost ${plural(lostBytes, "byte")}`;
  const unknown = damage.some(({ reason }) => / stream /.test(reason))
    ? ", and whatever the broken compressed data held"
    : "";
  const lines = asJson
    ? [json(report)]
    : [
        ...shards.map(({ message }) => printable(message)),
        ...report.damage.map(describeDamage),
        `saved ${plural(records, "record")} to ${printable(output)}; ${loss}${unknown}`,
      ];
  if (namesStandardOutput(output)) lines.forEach(note);
  else await printLines(lines);
}

export function addRepair(program: Command): void {
  const command = program
    .command("repair")
    .description("save every intact record to a new file, and say what was lost")
    .argument("<input>")
    .argument("<output>", "its name's ending gives its format")
    .addOption(
      choice("--compress <type>", "of the output, in place of its name", ["none", "gzip", "zlib"]),
    );
  addOptions(
    command,
    "json",
    "allow",
    "overwrite",
    "compression",
    "maxRecordBytes",
    "header",
    "maxRetries",
  )
    .addHelpText("after", examples("repair damaged.tfrecord repaired.tfrecord"))
    .action(run);
}
