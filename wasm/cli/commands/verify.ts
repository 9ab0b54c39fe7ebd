import { existsSync } from "node:fs";
import { fileInput, plural, withoutQueries } from "#internal";
import type { Command } from "commander";
import { verify, type VerifyOptions, type VerifyReport } from "tensorwire";
import { describeDamage, isForeign, json, printable } from "../format.js";
import { faultOfIndex, indexNameOf } from "../index-files.js";
import { sourceNamed } from "../inputs.js";
import { addOptions, choice, examples, type ReadFlags, withReporting } from "../options.js";
import { EXIT_BAD_DATA, printLines } from "../terminal.js";

interface Report extends VerifyReport {
  /** The .idx files that do not describe the intact files beside them. */
  indexes?: { file: string; reason: string }[];
}

async function withIndexes(report: VerifyReport, flags: VerifyOptions): Promise<Report> {
  const { compression, maxRecordBytes } = flags;
  const damaged = new Set(report.damage.map(({ file }) => file));
  const indexes: Report["indexes"] = [];
  for (const file of new Set(report.files.map((one) => one.file))) {
    if (file === undefined || damaged.has(file) || !existsSync(indexNameOf(file))) continue;
    const reason = await faultOfIndex(fileInput(file), { compression, maxRecordBytes });
    if (reason) indexes.push({ file: indexNameOf(file), reason });
  }
  return indexes.length > 0 ? { ...report, ok: false, indexes } : report;
}

function describe({ ok, records, damage, files, shards = [], indexes = [] }: Report): string[] {
  const intact = `${plural(records, "intact record")} in ${plural(files.length, "file")}`;
  const foreign = damage.filter(isForeign).length;
  const faults = shards.length + indexes.length + damage.length - foreign;
  const others = foreign > 0 ? `${plural(foreign, "file")} of another format, ` : "";
  return [
    ...shards.map(({ message }) => printable(withoutQueries(message))),
    ...damage.map(describeDamage),
    ...indexes.map(({ file, reason }) =>
      printable(`${file}: ${reason}; tensorwire index writes it anew`),
    ),
    ok
      ? `ok: ${intact}`
      : faults > 0
        ? `damaged: ${plural(faults, "fault")}, ${others}${intact}`
        : `not TFRecord: ${others}${intact}`,
  ];
}

async function run(inputs: string[], flags: ReadFlags & VerifyOptions): Promise<void> {
  const report = await withIndexes(await verify(sourceNamed(inputs), withReporting(flags)), flags);
  if (!report.ok) process.exitCode = EXIT_BAD_DATA;
  await printLines(flags.json ? [json(report)] : describe(report));
}

export function addVerify(program: Command): void {
  const command = program
    .command("verify")
    .description(
      "check every checksum, and list all damage, missing or short shards and wrong .idx files",
    )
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
