import { grouped, plural } from "#internal";
import type { Command } from "commander";
import {
  type FeatureListSchema,
  type FeatureSchema,
  type ExampleOptions,
  inferRowSchema,
  inferSchema,
  parsingSnippet,
  type Schema,
} from "tensorwire";
import {
  bar,
  fileName,
  formatsText,
  json,
  orBlank,
  printable,
  section,
  size,
  span,
  table,
  tfdsText,
} from "../format.js";
import { sourceWithFeatures } from "../inputs.js";
import {
  addOptions,
  addTableOptions,
  choice,
  examples,
  type ReadFlags,
  REPORT_OPTIONS,
  withReporting,
} from "../options.js";
import { print, printLines } from "../terminal.js";

function values({ kind, range, text, imageFormats, values: count }: FeatureSchema): string {
  if (kind === "float") return span(range, (value) => String(Number(Number(value).toPrecision(6))));
  if (kind !== "bytes" || !range) return span(range);
  return `${formatsText(imageFormats, count) || (text ? "text" : "binary")}, ${span(range, (bytes) => size(Number(bytes)))}`;
}

/** A bar for each bucket from the first in use to the last. */
function lengths({ length, histogram }: FeatureSchema): string {
  if (histogram.length < 2) return span(length);
  const place = (max: number): number => (max === 0 ? 0 : Math.log2(max) + 1);
  const most = Math.max(...histogram.map(({ count }) => count));
  let bars = "";
  for (const { max, count } of histogram) {
    bars = bars.padEnd(place(max) - place(histogram[0]!.max)) + bar(count / most);
  }
  return `${span(length)} ${bars}`;
}

function tensorTable({ tensors }: Schema): string[] {
  if (tensors.length === 0) return [];
  const rows = tensors.map(({ name, form, dtype, rank, features }) => [
    features.length > 0 ? name : "(each record)",
    `${form.startsWith("sparse") ? "sparse" : "dense"} ${dtype}`,
    String(rank),
    {
      tensor: "serialize_tensor",
      sparseTriple: "serialize_sparse",
      sparseInTensor: "serialize_tensor of serialize_sparse",
      raw: "bare elements",
      declared: "as declared",
      sparseSiblings: features.join(", "),
      sparseCsr: features.join(", "),
      shapedList: features.join(", "),
    }[form],
  ]);
  return [
    "",
    ...table([["tensor (see cat --tensors)", "type", "rank", "stored as"], ...rows], "llrl"),
  ];
}

function featureTable(title: string, features: (FeatureSchema | FeatureListSchema)[]): string[] {
  return section(features, [
    [title, "l", ({ name }) => name || '""'],
    ["kind", "l", ({ kinds }) => kinds.map((use) => use.kind).join(" + ") || "none"],
    ["present", "r", ({ present }) => grouped(present)],
    ["absent", "r", ({ absent }) => orBlank(absent)],
    ["no kind", "r", ({ kindless }) => orBlank(kindless)],
    ["empty", "r", ({ empty }) => orBlank(empty)],
    ["NaN", "r", ({ nan }) => orBlank(nan)],
    ["infinite", "r", ({ infinite }) => orBlank(infinite)],
    ["steps", "l", (feature) => ("steps" in feature ? span(feature.steps) : "")],
    ["length", "l", lengths],
    ["values", "l", values],
    ["in TFDS", "l", ({ tfds }) => tfdsText(tfds)],
    ["size", "r", ({ bytes }) => size(bytes)],
  ]);
}

function conflicts(features: FeatureSchema[]): string[] {
  return features
    .filter(({ kinds }) => kinds.length > 1)
    .flatMap(({ name, kinds }) => [
      "",
      `${printable(name)} has more than one kind:`,
      ...kinds.map(
        (use) =>
          `  ${use.kind} ${plural(use.count, "time")}, first in record ${use.record} of ${fileName(use.file)}`,
      ),
    ]);
}

function describe(schema: Schema): string[] {
  const { records, bytes, files, compression, payload, message, features, featureLists } = schema;
  const overview = [
    [
      "records",
      `${grouped(records)} in ${plural(files.length, "file")}, ${size(bytes)} of payload`,
    ],
    ["compression", compression],
    ["payload", message ? `${payload}: ${message} (see cat --message)` : (payload ?? "none")],
  ];
  return [
    ...table(overview, "ll"),
    ...featureTable("feature", features),
    ...featureTable("feature list", featureLists),
    ...tensorTable(schema),
    ...conflicts([...features, ...featureLists]),
  ];
}

async function run(
  inputs: string[],
  flags: ReadFlags & { spec?: "js" | "python"; spark?: boolean },
): Promise<void> {
  const sources = sourceWithFeatures(inputs, flags.features);
  const options = withReporting(flags);
  if (flags.spark)
    return printLines([json(await inferRowSchema(sources, options as ExampleOptions))]);
  const schema = await inferSchema(sources, options);
  if (flags.spec) return print(parsingSnippet(schema, flags.spec));
  await printLines(flags.json ? [json(schema)] : describe(schema));
}

export function addSchema(program: Command): void {
  const command = program
    .command("schema")
    .description("summarise the records, feature by feature")
    .argument("<inputs...>")
    .addOption(
      choice("--spec <language>", "print code that parses these records with feature specs", [
        "js",
        "python",
      ]).conflicts(["json", "spark"]),
    )
    .option("--spark", "print a Spark schema that reads these records, as JSON");
  addOptions(command, ...REPORT_OPTIONS);
  addTableOptions(command)
    .addHelpText("after", examples("schema train.tfrecord", "schema data/ --limit 10000 --json"))
    .action(run);
}
