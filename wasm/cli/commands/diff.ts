import type { Command } from "commander";
import { readJsonLines } from "tensorwire";
import { fileName, json, plural, printable } from "../format.js";
import { resolveInputs } from "../inputs.js";
import { addOptions, count, examples, type ReadFlags, withReporting } from "../options.js";
import { EXIT_BAD_DATA, printLines, wrongCall } from "../terminal.js";

interface Difference {
  record: number;
  /** Null if the records are not both Examples. */
  feature: string | null;
  left: string;
  right: string;
}

type Feature = Record<string, { value?: unknown[] }>;
type Features = { feature?: Record<string, Feature> };
type Message =
  | string
  | {
      features?: Features;
      context?: Features;
      featureLists?: { featureList?: Record<string, { feature?: Feature[] }> };
    };

const SHOWN_CHARACTERS = 100;

/** Proto-json is the same text for the same content, whatever the order of keys on the wire. */
async function* linesOf(input: string, flags: ReadFlags): AsyncGenerator<string, undefined> {
  for await (const chunk of readJsonLines(await resolveInputs([input]), {
    ...flags,
    format: "proto-json",
  })) {
    yield* new TextDecoder().decode(chunk).slice(0, -1).split("\n");
  }
}

function showBytes(base64: string): string {
  const text = Buffer.from(base64, "base64").toString();
  return /[\p{Cc}\ufffd]/u.test(text) ? `base64:${base64}` : JSON.stringify(text);
}

function showFeature(feature: Feature): string {
  const [field, list] = Object.entries(feature)[0] ?? [];
  if (field === undefined) return "no kind";
  const values = (list?.value ?? []).map((value) =>
    field === "bytesList"
      ? showBytes(value as string)
      : Object.is(value, -0)
        ? "-0"
        : String(value),
  );
  return `${field.replace("List", "")} [${values.join(", ")}]`;
}

function partsOf(line: string): Map<string | null, string> {
  const message = JSON.parse(line) as Message;
  if (typeof message === "string") return new Map([[null, showBytes(message)]]);
  const parts = new Map<string | null, string>();
  for (const [name, feature] of Object.entries(
    (message.features ?? message.context)?.feature ?? {},
  ))
    parts.set(name, showFeature(feature));
  for (const [name, list] of Object.entries(message.featureLists?.featureList ?? {})) {
    parts.set(
      name,
      `${parts.has(name) ? `${parts.get(name)} and ` : ""}steps [${(list.feature ?? []).map(showFeature).join(", ")}]`,
    );
  }
  return parts;
}

/** Both values, cut to the part around where they first differ. */
function excerpts(left: string, right: string): { left: string; right: string } {
  let same = 0;
  while (left[same] === right[same]) same++;
  const from = same < SHOWN_CHARACTERS - 20 ? 0 : same - 20;
  const cut = (text: string): string =>
    `${from > 0 ? "…" : ""}${text.slice(from, from + SHOWN_CHARACTERS)}${text.length > from + SHOWN_CHARACTERS ? "…" : ""}`;
  return { left: cut(left), right: cut(right) };
}

function compare(record: number, leftLine: string, rightLine: string): Difference[] {
  const [left, right] = [partsOf(leftLine), partsOf(rightLine)];
  return [...new Set([...left.keys(), ...right.keys()])]
    .filter((feature) => left.get(feature) !== right.get(feature))
    .map((feature) => ({
      record,
      feature,
      ...excerpts(left.get(feature) ?? "absent", right.get(feature) ?? "absent"),
    }));
}

async function diff(
  left: string,
  right: string,
  flags: ReadFlags & { show: number },
): Promise<void> {
  const options = withReporting(flags);
  const [leftLines, rightLines] = [
    linesOf(left, options),
    linesOf(right, { ...options, onProgress: undefined }),
  ];
  const report = {
    equal: true,
    leftRecords: 0,
    rightRecords: 0,
    differingRecords: 0,
    differences: [] as Difference[],
  };
  const unseen = new Set(flags.features);
  for (;;) {
    const [a, b] = [(await leftLines.next()).value, (await rightLines.next()).value];
    if (a === undefined && b === undefined) break;
    for (const name of unseen)
      if ([a, b].some((line) => line !== undefined && partsOf(line).has(name))) unseen.delete(name);
    const found =
      a !== undefined && b !== undefined && a !== b ? compare(report.leftRecords, a, b) : [];
    if (found.length > 0 && report.differingRecords++ < flags.show)
      report.differences = report.differences.concat(found);
    if (a !== undefined) report.leftRecords++;
    if (b !== undefined) report.rightRecords++;
  }
  for (const name of unseen)
    throw wrongCall(`no record of either input has ${JSON.stringify(name)}`);
  const { leftRecords, rightRecords, differingRecords, differences } = report;
  report.equal = differingRecords === 0 && leftRecords === rightRecords;
  if (!report.equal) process.exitCode = EXIT_BAD_DATA;
  if (flags.json) return printLines([json(report)]);

  const lines = differences.flatMap((one) => [
    `record ${one.record}${one.feature === null ? "" : `, ${JSON.stringify(one.feature)}`}`,
    `- ${one.left}`,
    `+ ${one.right}`,
  ]);
  if (differingRecords > 0) lines.push(`differences in ${plural(differingRecords, "record")}`);
  if (leftRecords !== rightRecords)
    lines.push(
      `${fileName(left)} has ${plural(leftRecords, "record")}, and ${fileName(right)} has ${rightRecords}`,
    );
  await printLines(lines.map(printable));
}

export function addDiff(program: Command): void {
  const command = program
    .command("diff")
    .description("compare content in order, whatever the compression, sharding and order of keys")
    .argument("<left>")
    .argument("<right>")
    .option("--show <count>", "how many differing records to show", count, 5);
  addOptions(
    command,
    "json",
    "features",
    "limit",
    "payload",
    "compression",
    "maxRecordBytes",
    "maxRetries",
    "maxFeatureNames",
  )
    .addHelpText("after", examples("diff before.tfrecord.gz after@4"))
    .action(diff);
}
