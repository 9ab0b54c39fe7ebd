// Tables and media, as inputs that give records.

import {
  call,
  chunksOf,
  type Input,
  recordsInput,
  type RecordSource,
  relativeNames,
  unknownFeature,
} from "#internal";
import { rowFields } from "tensorwire";
import type { Job } from "../job.js";
import type { Settings, Format } from "../types.js";
import type { Context, File, Importer } from "./common.js";
import { checkMatrixOptions } from "./rules.js";

const IMPORTERS: Partial<Record<Format, () => Promise<Importer>>> = {
  jsonl: async () => (await import("./json.js")).importJson,
  csv: async () => (await import("./csv.js")).importCsv,
  arrow: async () => (await import("./arrow.js")).importArrow,
  parquet: async () => (await import("./parquet.js")).importParquet,
  npz: async () => (await import("./arrays.js")).importNpz,
  npy: async () => (await import("./arrays.js")).importNpy,
  mtx: async () => (await import("./matrices.js")).importMatrixMarket,
  libsvm: async () => (await import("./matrices.js")).importLibsvm,
};

/** With a payload, Arrow's rows are encoded as they come. */
const takesOnePass = (from: Format, { payload }: Settings): boolean =>
  from === "arrow" && payload !== undefined;

/** Importers take several passes, so a pipe or a download is first saved. */
export async function filesOf(
  inputs: readonly Input[],
  from: Format,
  options: Settings,
  job: Job,
): Promise<File[]> {
  const folders = relativeNames(inputs).map((parts) =>
    call((core) => core.partitionValuesIn(parts.join("/"))),
  );
  const files: File[] = [];
  for (const [i, original] of inputs.entries()) {
    const name = original.name ?? "the input";
    let input = original;
    if (!takesOnePass(from, options) && (!input.seekable || input.probe)) {
      const copy = job.scratchFile();
      for await (const chunk of chunksOf(input, job)) copy.append(chunk);
      input = copy.asInput(name);
    }
    files.push({ name, input, retry: job, folders: folders[i]! });
  }
  return files;
}

/** A type that is given for no column is most likely misspelled. */
function checkSchema({ names, hasOtherNames }: RecordSource, { options, job }: Context): void {
  if (options.schema === undefined || names.length === 0 || hasOtherNames) return;
  const known = new Set(names);
  for (const { name } of rowFields(options.schema))
    if (!known.has(name)) job.warn(unknownFeature(name, known));
}

/** Those of media need a disk, so the caller gives them, and a page's bundle does not get them. */
export async function importFrom(
  files: File[],
  from: Format,
  context: Context,
  importers = IMPORTERS,
): Promise<RecordSource> {
  checkMatrixOptions(from, context.options);
  const source = await (await (importers[from] ?? IMPORTERS[from])!())(files, context);
  checkSchema(source, context);
  return source;
}

/** One for each table, or one for a whole folder of media. */
export function inputsOf(files: File[], from: Format, source: RecordSource): Input[] {
  const { name, input } = files[0]!;
  // Media are not worth reading twice, only to check a name.
  if (from === "files" || from === "coco")
    return [
      recordsInput({ name: input.listed?.root ?? name, size: undefined, once: true }, source),
    ];
  const isText = from === "csv" || from === "jsonl";
  return files.map(({ name, input: { size, identity, once = false } }, i) =>
    recordsInput({ name, size: isText ? size : undefined, identity, once }, source, i),
  );
}
