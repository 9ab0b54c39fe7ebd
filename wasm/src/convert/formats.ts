// What the name of an input or an output says, beyond its format.

import { endingOf, formatName, invalid, MATRIX_FORMATS, type TableFormat } from "#internal";
import type { Format } from "./types.js";

export const FORMATS: readonly Format[] = [
  "tfrecord",
  "jsonl",
  "csv",
  "arrow",
  "parquet",
  ...MATRIX_FORMATS,
  "files",
  "coco",
  "events",
];

export const isGzipName = (name: string): boolean => /\.gz$/i.test(name);

export const isZstdName = (name: string): boolean => /\.zstd?$/i.test(name);

export const delimiterFor = (name: string): string => (endingOf(name) === "tsv" ? "\t" : ",");

/** Refuses a name that no file should be written under. */
export function checkOutputName(name: string, format: Format): void {
  if (name === "") throw invalid("the output's name is empty");
  if (/^[a-z][a-z\d+.-]+:\/\//i.test(name))
    throw invalid("only files and standard output can be written, not a URL", {
      file: name.split("?")[0],
    });
  if (name.endsWith("/") && format !== "files")
    throw invalid(
      "it names a folder; add a file's name, or for a folder of images or sounds give --to files",
      { file: name },
    );
  if (isZstdName(name))
    throw invalid("zstd is only read; write .gz, or compress the file afterwards", { file: name });
  if (isGzipName(name) && ["parquet", "arrow", "npz", "npy"].includes(format))
    throw invalid(
      `no reader opens ${formatName(format as TableFormat)} inside gzip; leave out the .gz`,
      { file: name },
    );
}
