// What a file's name says of its format.

import { invalid } from "#internal";
import type { Compression, Warning } from "tensorwire";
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

/** Endings of formats and codecs that we do not write. Any unknown one may be a TFRecord file's. */
const FOREIGN = new Set(
  `7z array_record avro br bz2 db duckdb h5 hdf5 lz4 lzma lzo mat npy npz orc pickle pkl pq pt pth rar
   riegeli safetensors snappy sqlite sz tar tgz txt xls xlsx xml xz yaml yml zarr zip zst zstd`.split(
    /\s+/,
  ),
);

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

/** For TFRecord output, if its name may lead someone to expect something else. */
export function misleadingName(
  name: string,
  compression: Compression,
  sharded: boolean,
): Warning | undefined {
  const kind = `${compression === "none" ? "plain" : compression} TFRecord`;
  const count = /@(\d+)[^/\\@]*$/.exec(name)?.[1];
  let cause;
  if (count !== undefined) {
    cause = sharded
      ? `is the stem of ${kind} shards, with @${count} as part of their names`
      : `is written as one ${kind} file; for a shard set, leave out @${count} and give --shards ${count}`;
  } else if (FOREIGN.has(endingOf(name))) {
    cause = `is written as ${kind}, since .${endingOf(name)} is not a format that can be written; --to tfrecord says that this is meant`;
  } else if (name.includes("{split}")) {
    cause = `is written as ${kind} under just that name, since there is no --split`;
  }
  return cause ? { code: "OUTPUT_NAME", message: `${name} ${cause}`, files: [name] } : undefined;
}
