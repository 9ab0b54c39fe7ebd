// From a source to the files that are to be read: without their companions, and checked to be a whole data set.

import { checkChoice, checkOptions } from "../base/check.js";
import { invalid, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { allows, warningListener } from "../base/warnings.js";
import { plural } from "../base/words.js";
import { endingOf, formatOf, formatsOf, TABLE_FORMATS, type TableFormat } from "../io/formats.js";
import { folderAndFile, isCompanionName } from "../io/names.js";
import { shardWarnings } from "../io/shards.js";
import { isInternal, listInputs, openedInputs, splitInput } from "../io/source.js";
import { refuseMixedSplits, type ShardPart, withTfdsMetadata } from "../tfds/folders.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import type { OnWarning, Warning } from "../types/warning.js";
import { blocksOf } from "./blocks.js";
import { checkOptionNames } from "./option-names.js";
import { accessOf, type SourceOptions } from "./options.js";
import { partOf } from "./part.js";
import { type Job, pumpAll } from "./pump.js";
import { TABLE_OPTIONS, type TableOptions } from "./table-options.js";

const HEADER_BYTES = 12;
const NAMES_IN_NOTE = 3;
const TESTED_AT_ONCE = 8;
const DISCARD: Job<undefined> = { sink: (core, settings) => core.discardSink(settings) };

/** Whether a file that a search has found is to be skipped. */
export type Unwanted = (input: Input) => boolean | Promise<boolean>;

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

function skipped(inputs: Input[], what: string): Warning {
  const files = inputs.map(({ name }) => name!);
  const names = files.slice(0, NAMES_IN_NOTE).map((name) => folderAndFile(name)[1]);
  const message = `skipped ${plural(files.length, "file")} that ${files.length === 1 ? "is" : "are"} not ${what}: ${names.join(", ")}${files.length > names.length ? ", …" : ""}`;
  return { code: "NOTE", message, files: files.slice(0, 1000) };
}

/** Runs of inputs that one name led to. */
function bySearch(inputs: readonly Input[]): Input[][] {
  const runs: Input[][] = [];
  inputs.forEach((input, i) =>
    input.listed && input.listed === inputs[i - 1]?.listed
      ? runs.at(-1)!.push(input)
      : runs.push([input]),
  );
  return runs;
}

/** Some of a shard's records, as an input. Nothing marks where a record begins, so the shard is read as far as their end. */
async function cut({ input, from, to }: ShardPart, options: SourceOptions): Promise<Input> {
  if (from === 0 && to === undefined) return input;
  const { maxRetries, maxRecordBytes, signal } = options;
  const window = { skip: from, limit: (to ?? Infinity) - from, compression: "none" } as const;
  const settings = { ...window, maxRetries, maxRecordBytes, signal, allow: options.allow };
  const range = { begin: Infinity, end: 0, record: from };
  for await (const blocks of blocksOf([input], settings)) {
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
  const kept: Input[] = [];
  const left: Input[] = [];
  const notes: Warning[] = [];
  for (const run of bySearch(inputs)) {
    if (!run[0]!.listed) {
      kept.push(run[0]!);
      continue;
    }
    const { parts, unlisted } = await withTfdsMetadata(run, accessOf(options), (warning) =>
      notes.push(warning),
    );
    const unwanted: boolean[] = [];
    for (let i = 0; i < parts.length; i += TESTED_AT_ONCE) {
      const some = parts.slice(i, i + TESTED_AT_ONCE);
      unwanted.push(
        ...(await Promise.all(some.map(async ({ input }) => !input.tfds && isUnwanted(input)))),
      );
    }
    const keepsAll = unwanted.every(Boolean);
    for (const input of unlisted) left.push(input);
    for (const [i, part] of parts.entries()) {
      if (unwanted[i] && !keepsAll) left.push(part.input);
      else kept.push(await cut(part, options));
    }
  }
  const broken = kept.find(({ isBrokenLink }) => isBrokenLink);
  if (broken)
    throw new TensorwireError("IO", "it is a link to a file that is not there", {
      file: broken.name,
    });
  if (left.length > 0) onWarning(skipped(left, format));
  for (const warning of [...notes, ...shardWarnings(kept)]) onWarning(warning);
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

/** A part of a larger read leaves the checks to the whole. */
export function openFound(
  { inputs, format }: Found,
  options: SourceOptions,
): Promise<readonly Input[]> {
  if (format) return platform.openTables!(inputs, format, options);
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
  refuseMixedSplits(inputs);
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
