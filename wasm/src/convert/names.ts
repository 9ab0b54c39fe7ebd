// What a file's name says of its format.

import { invalid } from "#internal";
import type { Format } from "./types.js";

export const FORMATS: readonly Format[] = [
  "tfrecord",
  "jsonl",
  "csv",
  "arrow",
  "parquet",
  "files",
  "coco",
  "events",
];

const endingOf = (name: string): string => /\.(\w+?)(\.gz)?$/.exec(name.toLowerCase())?.[1] ?? "";

export const isGzipName = (name: string): boolean => /\.gz$/i.test(name);

export const delimiterFor = (name: string): string => (endingOf(name) === "tsv" ? "\t" : ",");

export function formatOf(name: string): Format {
  const ending = endingOf(name);
  if (["jsonl", "ndjson", "json"].includes(ending)) return "jsonl";
  if (["arrow", "arrows", "ipc", "feather"].includes(ending)) return "arrow";
  return ["csv", "tsv"].includes(ending) ? "csv" : ending === "parquet" ? "parquet" : "tfrecord";
}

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
  if (isGzipName(name) && (format === "parquet" || format === "arrow"))
    throw invalid(
      `no reader opens ${format === "arrow" ? "Arrow" : "Parquet"} inside gzip; leave out the .gz`,
      { file: name },
    );
}
