import { plural, withoutQueries } from "#internal";
import type { Command } from "commander";
import { verify, type VerifyOptions, type VerifyReport } from "tensorwire";
import { describeDamage, isForeign, json, printable } from "../format.js";
import { sourceNamed } from "../inputs.js";
import { addOptions, choice, examples, type ReadFlags, withReporting } from "../options.js";
import { EXIT_BAD_DATA, printLines } from "../terminal.js";

function describe({ ok, records, damage, files, shards = [] }: VerifyReport): string[] {
  const intact = `${plural(records, "intact record")} in ${plural(files.length, "file")}`;
  const foreign = damage.filter(isForeign).length;
  const faults = shards.length + damage.length - foreign;
  const others = foreign > 0 ? `${plural(foreign, "file")} of another format, ` : "";
  return [
    ...shards.map(({ message }) => printable(withoutQueries(message))),
    ...damage.map(describeDamage),
    ok
      ? `ok: ${intact}`
      : faults > 0
        ? `damaged: ${plural(faults, "fault")}, ${others}${intact}`
        : `not TFRecord: ${others}${intact}`,
  ];
}

async function run(inputs: string[], flags: ReadFlags & VerifyOptions): Promise<void> {
  const report = await verify(sourceNamed(inputs), withReporting(flags));
  if (!report.ok) process.exitCode = EXIT_BAD_DATA;
  await printLines(flags.json ? [json(report)] : describe(report));
}

export function addVerify(program: Command): void {
  const command = program
    .command("verify")
    .description("check every checksum, and list all damage and missing or short shards")
    .argument("<inputs...>")
    .addOption(
      choice("--payload <type>", "also check that each record is this message", [
        "Example",
        "SequenceExample",
      ]),
    );
  addOptions(
    command,
    "json",
    "allow",
    "compression",
    "threads",
    "splitBytes",
    "maxRecordBytes",
    "header",
    "maxRetries",
    "maxFeatureNames",
  )
    .addHelpText(
      "after",
      examples("verify data/", "verify train.tfrecord --payload Example --json"),
    )
    .action(run);
}
