// What the names of files say of their format.

import type { Input } from "../base/types/io.js";
import { folderAndFile, isCompanionName } from "./file-names.js";

/** In the order of the core's MatrixFormat. */
export const MATRIX_FORMATS = ["npz", "npy", "mtx", "libsvm"] as const;
export type MatrixFormat = (typeof MATRIX_FORMATS)[number];

export const isMatrixFormat = (format: unknown): format is MatrixFormat =>
  MATRIX_FORMATS.includes(format as MatrixFormat);

/** All whose rows become records. */
export const TABLE_FORMATS = ["jsonl", "csv", "arrow", "parquet", ...MATRIX_FORMATS] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

/** Without that of its compression. */
export const endingOf = (name: string): string =>
  /\.(\w+?)(\.gz|\.zstd?)?$/.exec(name.toLowerCase())?.[1] ?? "";

export function formatOf(name: string): TableFormat | "tfrecord" {
  const ending = endingOf(name);
  if (isMatrixFormat(ending)) return ending;
  if (ending === "svm" || ending === "svmlight") return "libsvm";
  if (["jsonl", "ndjson", "json"].includes(ending)) return "jsonl";
  if (["arrow", "arrows", "ipc", "feather"].includes(ending)) return "arrow";
  return ["csv", "tsv"].includes(ending) ? "csv" : ending === "parquet" ? "parquet" : "tfrecord";
}

/** What TFDS, Hugging Face and others write beside a data set's files: metadata, and cached results. */
const METADATA =
  /^(dataset_infos?|dataset_dict|features|state|datapackage|croissant|dataset-metadata)\.json$|^cache-[\da-f]{16}(_\d+_of_\d+)?\.arrow$/i;

export const isMetadata = ({ listed, name = "" }: Input): boolean =>
  listed !== undefined && METADATA.test(folderAndFile(name)[1]);

/** Of hidden files, TFDS's metadata can list only its shards. */
export const mayBeCompanion = ({ listed, name = "" }: Input): boolean =>
  listed !== undefined &&
  (isCompanionName(name) || (listed.hidden?.has(name) === true && !name.includes(".tfrecord")));

/** What may be a companion counts only if there is nothing else, and a README not even then. */
export function formatsOf(inputs: readonly Input[]): (TableFormat | "tfrecord")[] {
  const of = (some: readonly Input[]) => [...new Set(some.map(({ name }) => formatOf(name ?? "")))];
  return (
    [
      of(inputs.filter((input) => !mayBeCompanion(input) && !isMetadata(input))),
      of(inputs.filter((input) => !isMetadata(input))).filter((format) => format !== "tfrecord"),
    ].find((found) => found.length > 0) ?? ["tfrecord"]
  );
}
