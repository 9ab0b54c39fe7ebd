// From a source to the files that are to be read: without their companions, and with a word on what is missing.

import { checkOptions } from "../base/check.js";
import { TensorwireError } from "../base/errors.js";
import { warningListener } from "../base/warnings.js";
import { plural } from "../base/words.js";
import { folderAndFile, hasCompanionEnding } from "../io/names.js";
import { shardWarnings } from "../io/shards.js";
import { listInputs, openedInputs } from "../io/source.js";
import { withTfdsMetadata } from "../tfds/folders.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import type { OnWarning, Warning } from "../types/warning.js";
import { accessOf, type SourceOptions } from "./options.js";
import { partOf } from "./part.js";
import { pumpAll } from "./pump.js";

const HEADER_BYTES = 12;
const NAMES_IN_NOTE = 3;
const TESTED_AT_ONCE = 8;

/** Whether a file that a search has found is to be passed over. */
export type Unwanted = (input: Input) => boolean | Promise<boolean>;

export async function lacksHeader(
  input: Input,
  { compression, maxRetries, signal }: SourceOptions,
): Promise<boolean> {
  if (input.size! < HEADER_BYTES) return true;
  const readFirst = (options: SourceOptions): Promise<unknown> =>
    pumpAll(
      [input],
      { ...options, maxRetries, signal, limit: 1 },
      { sink: (core, settings) => core.discardSink(settings) },
    );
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
  hasCompanionEnding(input.name!) && !input.once && lacksHeader(input, options);

function passedOver(inputs: Input[], why: string): Warning {
  const files = inputs.map(({ name }) => name!);
  const names = files.slice(0, NAMES_IN_NOTE).map((name) => folderAndFile(name)[1]);
  const message = `passed over ${plural(files.length, "file")} that ${files.length === 1 ? "is" : "are"} not ${why}: ${names.join(", ")}${files.length > names.length ? ", …" : ""}`;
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
    const found = run[0]!.listed
      ? await withTfdsMetadata(run, accessOf(options), (warning) => notes.push(warning))
      : run;
    const unwanted: boolean[] = [];
    for (let i = 0; run[0]!.listed && i < found.length; i += TESTED_AT_ONCE)
      unwanted.push(
        ...(await Promise.all(
          found.slice(i, i + TESTED_AT_ONCE).map(async (input) => isUnwanted(input)),
        )),
      );
    const keepsAll = unwanted.every(Boolean);
    found.forEach((input, i) => (unwanted[i] && !keepsAll ? left : kept).push(input));
  }
  if (left.length > 0) onWarning(passedOver(left, format));
  for (const warning of [...notes, ...shardWarnings(kept)]) onWarning(warning);
  return kept;
}

/** A part of a larger read leaves the warnings to the whole. */
export async function openSource(
  source: Source,
  options: SourceOptions,
): Promise<readonly Input[]> {
  const onWarning = warningListener(checkOptions(options));
  return (
    openedInputs(source) ??
    sift(
      await listInputs(source, accessOf(options)),
      options,
      partOf(options) ? (): void => undefined : onWarning,
    )
  );
}
