// What the importers of each format have in common.

import {
  chunksOf,
  coreLimits,
  type FrameRules,
  parseSchema,
  SHORTER,
  type CoreArray,
  type Input,
  type Patience,
} from "#internal";
import { type Kind, type RowField, TensorwireError } from "tensorwire";
import type { Job } from "../job.js";
import type { ConvertOptions } from "../types.js";
import type { Selection } from "./selection.js";

/** An input to import. Unless its format takes only one pass, it can be read again and in ranges. */
export interface File {
  name: string;
  input: Input;
  patience: Patience;
  /** The features that its folders give it. */
  partitions: { name: string; kind: Kind; value: string }[];
}

export interface Context {
  job: Job;
  options: ConvertOptions;
  selection: Selection;
  /** The fields of --schema. */
  given: ReadonlyMap<string, RowField>;
  /** What columns are to be cast to, where an import can do that without a loss. */
  casts: ReadonlyMap<string, Kind>;
  /** The rows to encode, counted through all the files. */
  skip: number;
  end: number;
  /** Whether it may throw a WrongGuess. */
  mayGuess: boolean;
}

/** Says that the frames so far are wrong, and that the conversion must begin again without guessing. */
export class WrongGuess extends Error {}

/** A binary array, whose values together are a TFRecord file. */
export type Frames = Pick<CoreArray, "length" | "values" | "offsets">;

/** Types are settled over all the files, before any record. */
export type Importer = (files: File[], context: Context) => AsyncIterable<Frames>;

export async function bytesAt(
  { input, patience }: Pick<File, "input" | "patience">,
  begin: number,
  end: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(
    Buffer.allocUnsafeSlow(Math.max(Math.min(end, input.size!) - begin, 0)).buffer,
  );
  let size = 0;
  const room = (wanted: number): Uint8Array<ArrayBuffer> => bytes.subarray(size, size + wanted);
  for await (const { length } of chunksOf(
    input,
    patience,
    { begin, end: begin + bytes.length },
    room,
  ))
    size += length;
  if (size < bytes.length) throw new TensorwireError("IO", SHORTER, { file: input.name });
  return bytes;
}

/** A fault of an input, at a place such as "line 3". `cause` is its text, or an error that has it. */
export function badInput(file: string, place: string | undefined, cause: unknown): TensorwireError {
  const known = cause instanceof TensorwireError ? cause : undefined;
  if (known?.file !== undefined) return known;
  const reason = known?.reason ?? (cause instanceof Error ? cause.message : String(cause));
  const code =
    known?.code === "LIMIT" || known?.code === "OUT_OF_MEMORY" ? known.code : "MALFORMED";
  return new TensorwireError(code, place === undefined ? reason : `${place}: ${reason}`, {
    file,
    feature: known?.feature,
  });
}

export function checkNameCount(count: number, { options }: Context, file: string): void {
  const { maxFeatureNames } = coreLimits(options);
  if (count > maxFeatureNames)
    throw new TensorwireError(
      "LIMIT",
      `more distinct feature names than the limit maxFeatureNames of ${maxFeatureNames}`,
      { file },
    );
}

export function frameRules({ options }: Context, isSequence: boolean): FrameRules {
  const ddl = options.schema === undefined ? "" : parseSchema(options.schema).ddl;
  return { ddl, message: Number(isSequence), limits: coreLimits(options) };
}

/** The warning for a column that floats of 32 bits cannot hold. `where` is the file and the place. */
export function warnOfLoss({ job }: Context, feature: string, where: string, value: string): void {
  const number = Number(value);
  const kind =
    Number.isInteger(number) && Math.abs(number) < 2 ** 63 && number !== 0 ? "int64" : "bytes";
  const message = `${where}: ${value} does not fit the 32-bit floats of ${JSON.stringify(feature)}, and is changed; --cast ${feature}=${kind} keeps ${kind === "int64" ? "whole numbers exactly" : "it as text"}`;
  job.warn({ code: "VALUES", message, files: [], feature });
}
