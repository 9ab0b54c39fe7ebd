// Which of the files that were found a conversion reads, and as which format.

import {
  accessOf,
  asSource,
  isCompanionName,
  type Input,
  invalid,
  isEventLogName,
  listInputs,
  namesBuiltIn,
  openEventLogs,
  sift,
} from "#internal";
import { inferSchema, type Source, TensorwireError } from "tensorwire";
import { mediaTypeOf } from "./folder-layout.js";
import type { Job } from "./job.js";
import { formatOf } from "./names.js";
import type { ConvertOptions, Format } from "./types.js";

const NAMES = { jsonl: "JSON", csv: "CSV", arrow: "Arrow", parquet: "Parquet" };

/** Of hidden files, TFDS's metadata can list only its shards. */
const mayBeCompanion = ({ listed, name = "" }: Input): boolean =>
  listed !== undefined &&
  (isCompanionName(name) || (listed.hidden?.has(name) === true && !name.includes(".tfrecord")));

/** By their names. What may be a companion counts only if there is nothing else, and a README last of all. */
function commonFormat(inputs: readonly Input[]): Format {
  const formatsOf = (some: readonly Input[]): Format[] => [
    ...new Set(some.map(({ name }) => formatOf(name ?? ""))),
  ];
  const formats = [
    formatsOf(inputs.filter((input) => !mayBeCompanion(input))),
    formatsOf(inputs).filter((format) => format !== "tfrecord"),
  ].find((found) => found.length > 0) ?? ["tfrecord"];
  if (formats.length > 1)
    throw invalid(`the inputs must have one format, not ${formats.join(" and ")}`);
  return formats[0]!;
}

/** Whether the first file that could be a log is one. A download is tried only if its name says so. */
async function areEventLogs(
  inputs: readonly Input[],
  { compression, maxRetries, signal }: ConvertOptions,
): Promise<boolean> {
  const filled = inputs.filter(({ size, once }) => size !== 0 && !once);
  const first =
    filled.find(({ name }) => isEventLogName(name)) ??
    filled.find((input) => !input.probe && !mayBeCompanion(input));
  if (!first) return false;
  try {
    const { files } = await inferSchema(asSource([first]), {
      compression,
      maxRetries,
      signal,
      limit: 1,
      onDamage: () => undefined,
    });
    return files[0]!.message === "Event";
  } catch (error) {
    if (error instanceof TensorwireError) return false; // The conversion itself will say why.
    throw error;
  }
}

export async function openInputs(
  source: Source,
  to: Format,
  options: ConvertOptions,
  job: Job,
): Promise<{ inputs: readonly Input[]; from: Format }> {
  const settings = { ...options, onWarning: job.warn };
  const asLogs = async () => ({
    inputs: await openEventLogs(source, settings),
    from: "events" as const,
  });
  const isTable = to === "csv" || to === "arrow" || to === "parquet";
  if (options.from === "events" || (isTable && !options.from && namesBuiltIn(options, "Event")))
    return asLogs();

  const found = await listInputs(
    source,
    accessOf(options),
    options.from === "files" ? "all" : "data",
  );
  const mayBeLogs =
    isTable && (options.from ?? options.payload ?? options.schema ?? options.message) === undefined;
  const candidates = found.filter(
    ({ name }) => isEventLogName(name) || formatOf(name ?? "") === "tfrecord",
  );
  if (mayBeLogs && (await areEventLogs(candidates, options))) return asLogs();

  const from = options.from ?? commonFormat(found);
  if (from === "tfrecord") return { from, inputs: await sift(found, options, job.warn) };
  if (from === "files" || from === "coco") {
    const isStray = ({ name, isBrokenLink }: Input): boolean =>
      isBrokenLink === true && !mediaTypeOf(name!);
    return { from, inputs: await sift(found, options, job.warn, "there", isStray) };
  }
  // With --from, text may be in a file of any ending that text has.
  const mayHoldText = options.from === "csv" || options.from === "jsonl";
  const isOther = ({ name = "" }: Input): boolean =>
    isCompanionName(name) &&
    formatOf(name) !== from &&
    !(mayHoldText && /\.(txt|csv|json)$/i.test(name));
  return {
    from,
    inputs: await sift(found, options, job.warn, NAMES[from as keyof typeof NAMES], isOther),
  };
}
