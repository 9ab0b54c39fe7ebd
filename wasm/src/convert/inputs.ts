// Which of the files that were found a conversion reads, and as which format.

import {
  accessOf,
  asSource,
  folderAndFile,
  formatOf,
  formatsOf,
  callAbout,
  formatName,
  liesBesideTables,
  mayBeCompanion,
  type TableFormat,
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
import type { ConvertOptions, Format } from "./types.js";

function commonFormat(inputs: readonly Input[]): Format {
  const formats = formatsOf(inputs);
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

function refuseLoggedTables(inputs: readonly Input[]): void {
  const seen = new Set<string>();
  for (const { listed, name } of inputs) {
    const [folder] = folderAndFile(name ?? "");
    if (!listed?.hasFolder || seen.has(folder)) continue;
    seen.add(folder);
    const isFolder = (path: string): boolean => listed.hasFolder!(path);
    callAbout(listed.name, (core) => core.checkHasNoLog(folder, listed.root, isFolder));
  }
}

/** Without the files that only lie beside the tables. */
export function siftTables(
  found: readonly Input[],
  from: TableFormat,
  options: ConvertOptions,
  job: Job,
): Promise<readonly Input[]> {
  refuseLoggedTables(found);
  const isOther = ({ name = "" }: Input): boolean =>
    liesBesideTables(name, from, options.from !== undefined);
  return sift(found, options, job.warn, formatName(from), isOther);
}

/** TFRecord files that have been sifted already. */
export class Sifted {
  constructor(readonly inputs: readonly Input[]) {}
}

export async function openInputs(
  source: Source | Sifted,
  to: Format,
  options: ConvertOptions,
  job: Job,
): Promise<{ inputs: readonly Input[]; from: Format }> {
  if (source instanceof Sifted) return { inputs: source.inputs, from: "tfrecord" };
  const settings = { ...options, onWarning: job.warn };
  const asLogs = async () => ({
    inputs: await openEventLogs(source, settings),
    from: "events" as const,
  });
  const takesLogs = to === "csv" || to === "arrow" || to === "parquet" || to === "files";
  if (options.from === "events" || (takesLogs && !options.from && namesBuiltIn(options, "Event")))
    return asLogs();

  const found = await listInputs(
    source,
    accessOf(options),
    options.from === "files" ? "all" : "data",
  );
  const mayBeLogs =
    takesLogs &&
    (options.from ?? options.payload ?? options.schema ?? options.message) === undefined;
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
  return { from, inputs: await siftTables(found, from as TableFormat, options, job) };
}
