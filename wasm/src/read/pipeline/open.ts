// From a source to the files that are to be read: without their companions, and checked to be a whole data set.

import { checkChoice, checkOptions } from "../../base/check.js";
import { invalid, TensorwireError } from "../../base/errors.js";
import { platform } from "../../base/platform.js";
import { allows, warningListener } from "../../base/warnings.js";
import type { DatasetPart } from "../../engine/dataset-bindings.js";
import { call } from "../../engine/runtime.js";
import {
  endingOf,
  formatOf,
  formatsOf,
  TABLE_FORMATS,
  type TableFormat,
} from "../../io/formats.js";
import { isCompanionName } from "../../io/file-names.js";
import { isInternal, listInputs, openedInputs, splitInput } from "../../io/source.js";
import type { Input } from "../../base/types/io.js";
import type { Source, Split } from "../../base/types/source.js";
import type { OnWarning } from "../../base/types/warning.js";
import { blocksOf } from "./blocks.js";
import { partOf } from "./context.js";
import { openDataset, type Unwanted } from "./dataset.js";
import { checkOptionNames } from "./option-names.js";
import { accessOf, type Compression, type SourceOptions } from "./options.js";
import { type Job, pumpAll } from "./pump.js";
import { TABLE_OPTIONS, type TableOptions } from "./table-options.js";

const HEADER_BYTES = 12;
const DISCARD: Job<undefined> = { sink: (core, settings) => core.discardSink(settings) };

export async function lacksHeader(
  input: Input,
  { compression, maxRetries, signal }: SourceOptions,
): Promise<boolean> {
  if (input.size! < HEADER_BYTES) return true;
  const readFirst = (options: SourceOptions): Promise<unknown> =>
    pumpAll([input], { ...options, maxRetries, signal, limit: 1 }, DISCARD);
  try {
    await readFirst({});
    return false;
  } catch (error) {
    if (!(error instanceof TensorwireError)) throw error;
    if (error.code !== "NOT_TFRECORD") return false;
    return (
      !compression ||
      readFirst({ compression }).then(
        () => false,
        () => true,
      )
    );
  }
}

/** A file that has a TFRecord header is data whatever its name, and damage after that is reported as usual. */
const isCompanion = async (input: Input, options: SourceOptions): Promise<boolean> =>
  isCompanionName(input.name!) && !input.once && lacksHeader(input, options);

/** Some of a shard's records, as an input. Nothing marks where a record begins, so the shard is read as far as their end. */
async function cut(
  input: Input,
  { from, to }: DatasetPart,
  options: SourceOptions,
): Promise<Input> {
  if (from === 0 && to === undefined) return input;
  const { maxRetries, maxRecordBytes, signal } = options;
  const window = { skip: from, limit: (to ?? Infinity) - from };
  const settings = { ...window, maxRetries, maxRecordBytes, signal, allow: options.allow };
  const range: Omit<Split, "file"> & { end: number } = { begin: Infinity, end: 0, record: from };
  const onCompression = (_: number, compression: Compression): void => {
    if (compression === "array_record") range.compression = compression;
    else if (compression !== "none")
      throw invalid("a compressed shard cannot be sliced", { file: input.name });
  };
  for await (const blocks of blocksOf([input], settings, { onCompression })) {
    range.begin = Math.min(range.begin, blocks[0]!.begin);
    range.end = blocks.at(-1)!.end;
  }
  if (range.end === 0) range.begin = 0; // The shard is short, and that is allowed.
  const { listed, tfds } = input;
  const source = { file: input.path ?? (input.source as string), ...range };
  return Object.assign(splitInput(input, range), {
    source,
    whole: input,
    listed: listed!,
    tfds: tfds!,
  });
}

/**
 * Keeps what was named outright, and what a search found unless it is unwanted. If all that a search found
 * is unwanted, it all stays, so that reading it says what is wrong. `format` is for the note.
 */
export async function sift(
  inputs: readonly Input[],
  options: SourceOptions,
  onWarning: OnWarning,
  format = "TFRecord",
  isUnwanted: Unwanted = (input) => isCompanion(input, options),
): Promise<readonly Input[]> {
  const { parts, warnings } = await openDataset(inputs, accessOf(options), format, isUnwanted);
  const kept: Input[] = [];
  for (const part of parts) kept.push(await cut(inputs[part.file]!, part, options));
  const broken = kept.find(({ isBrokenLink }) => isBrokenLink);
  if (broken)
    throw new TensorwireError("IO", "it is a link to a file that is not there", {
      file: broken.name,
    });
  for (const warning of warnings) onWarning(warning);
  // An empty TFRecord file is whole, but ArrayRecord always has its index.
  const empty = kept.find(
    ({ size, name = "" }) => size === 0 && call((core) => core.isArrayRecordName(name)),
  );
  if (empty)
    onWarning({
      code: "SHARD_LENGTH",
      message: `${empty.name} is empty, so it has been cut short`,
      files: [empty.name!],
    });
  return kept;
}

/**
 * Whether a source may be tables. "compared" is for a side of a comparison, where the options for
 * tables may be meant for the other side. A "reference" may also be statistics that were saved as JSON.
 */
export type Tables = "never" | "allowed" | "compared" | "reference";

/** A file that has a TFRecord header is that, whatever its name. */
async function tableFormatOf(
  found: readonly Input[],
  options: SourceOptions & TableOptions,
  tables: Tables,
): Promise<TableFormat | undefined> {
  const { from } = options;
  checkChoice(from ?? "tfrecord", "from", ["tfrecord", ...TABLE_FORMATS]);
  const [format, ...others] = from ? [from] : formatsOf(found);
  const isJson = found.length === 1 && endingOf(found[0]!.name ?? "") === "json";
  if (format === "tfrecord" || others.length > 0 || (tables === "reference" && isJson))
    return undefined;
  const first = found.find(({ name }) => formatOf(name ?? "") === format) ?? found[0];
  const isCertain = (from && tables === "allowed") || first?.once || first?.probe;
  return first && (isCertain || (await lacksHeader(first, options))) ? format : undefined;
}

/** In a program, `schema` may be meant for a reader of TFRecord. */
export function refuseTableOptions(options: TableOptions, source: Source): void {
  const flag = [...TABLE_OPTIONS, ...(isInternal(source) ? (["schema"] as const) : [])]
    .find((name) => options[name] !== undefined)
    ?.replace(/[A-Z]/, "-$&");
  if (flag)
    throw invalid(`--${flag.toLowerCase()} is for tables, and the input is read as TFRecord`);
}

export interface Found {
  inputs: readonly Input[];
  /** Present if they are tables. */
  format?: TableFormat | undefined;
}

export async function findSource(
  source: Source,
  options: SourceOptions & TableOptions,
  tables: Tables,
): Promise<Found> {
  if (!partOf(checkOptions(options)) && !isInternal(source)) checkOptionNames(options);
  const inputs = await listInputs(source, accessOf(options));
  const mayBeTables = platform.openTables !== undefined && tables !== "never";
  const format = mayBeTables ? await tableFormatOf(inputs, options, tables) : undefined;
  if (!format && (tables === "never" || tables === "allowed")) refuseTableOptions(options, source);
  return { inputs, format };
}

/** With `isExact`, no value of a table may be rounded. A part of a larger read leaves the checks to the whole. */
export function openFound(
  { inputs, format }: Found,
  options: SourceOptions,
  isExact = false,
): Promise<readonly Input[]> {
  if (format) return platform.openTables!(inputs, format, options, isExact);
  return sift(inputs, options, partOf(options) ? (): void => undefined : warningListener(options));
}

export async function openSource(
  source: Source,
  options: SourceOptions,
  tables: Tables = "allowed",
): Promise<readonly Input[]> {
  warningListener(checkOptions(options));
  return openedInputs(source) ?? openFound(await findSource(source, options, tables), options);
}

/** What a job that converts the data or feeds a model needs, and looking at it does not. */
export async function checkForUse(inputs: readonly Input[], options: SourceOptions): Promise<void> {
  for (const { tfds } of inputs) if (tfds?.mixedSplits) throw tfds.mixedSplits;
  // A shard's length shows at its end. Where the sizes already hint at a short one, that is not waited for.
  const suspect = inputs.filter(({ tfds, start }) => tfds?.hasOddSize && !start);
  if (suspect.length === 0 || allows(options, "missing-shards")) return;
  const { maxRetries, maxRecordBytes, signal, compression } = options;
  const onDamage = (): void => undefined; // The job itself will meet it.
  await pumpAll(suspect, { maxRetries, maxRecordBytes, signal, compression, onDamage }, DISCARD);
}

export async function openForUse(
  source: Source,
  options: SourceOptions,
  tables?: Tables,
): Promise<readonly Input[]> {
  const inputs = await openSource(source, options, tables);
  if (!openedInputs(source)) await checkForUse(inputs, options);
  return inputs;
}
