// What the conversions of each format have in common.

import type {
  Compression,
  ExampleInput,
  Kind,
  RowField,
  RowSchema,
  SequenceExampleInput,
  Source,
} from "tensorwire";
import { TensorwireError } from "tensorwire";
import type { ReadFlags } from "../options.js";

export type Format = "tfrecord" | "jsonl" | "csv" | "arrow" | "parquet";

export interface ConvertFlags extends ReadFlags {
  from?: Format;
  to?: Format;
  format?: "json" | "proto-json";
  compress?: Compression;
  shards?: number;
  shardRecords?: number;
  shardBytes?: number;
  sample?: string;
  seed?: number;
  schema?: string;
  delimiter?: string;
  headerLine?: number;
  decimalComma?: boolean;
  encoding?: string;
  warn?: (message: string) => void;
}

/** An input on the disk, and what to call it. */
export interface File {
  path: string;
  name: string;
  /** In place of the path, for a format that needs only one pass. */
  stream?: AsyncIterable<Uint8Array>;
}

export interface Imported {
  record: Uint8Array | ExampleInput | SequenceExampleInput;
  file: string;
  /** Such as "line 3". */
  place: string;
}

/** `given` are the fields of --schema. Kinds are settled, over all the files, before any record. */
export type Importer = (
  files: File[],
  flags: ConvertFlags,
  given: RowField[],
) => Promise<{ kinds: Record<string, Kind>; records: AsyncIterable<Imported> }>;

export type Exporter = (
  source: Source,
  schema: RowSchema,
  flags: ConvertFlags,
  output: string,
) => AsyncIterable<Uint8Array | string>;

export function formatOf(name: string): Format {
  const ending = /\.(\w+)(\.gz)?$/.exec(name.toLowerCase())?.[1] ?? "";
  if (["jsonl", "ndjson", "json"].includes(ending)) return "jsonl";
  if (["arrow", "arrows", "ipc", "feather"].includes(ending)) return "arrow";
  return ["csv", "tsv"].includes(ending) ? "csv" : ending === "parquet" ? "parquet" : "tfrecord";
}

/** A fault of an input. `cause` is its text, or an error that has it. */
export function badInput(file: string, place: string | undefined, cause: unknown): TensorwireError {
  if (cause instanceof TensorwireError && cause.file === file) return cause;
  const reason =
    cause instanceof TensorwireError
      ? cause.reason
      : cause instanceof Error
        ? cause.message
        : String(cause);
  return new TensorwireError("MALFORMED", place === undefined ? reason : `${place}: ${reason}`, {
    file,
  });
}

export const isWanted = ({ features }: ConvertFlags, name: string): boolean =>
  features?.includes(name) ?? true;

/** Values by name as a record. Those that are feature lists make it a SequenceExample. */
export function toRecord(
  entries: [string, unknown][],
  listNames: Set<string>,
): ExampleInput | SequenceExampleInput {
  const part = (lists: boolean): unknown =>
    Object.fromEntries(entries.filter(([name]) => listNames.has(name) === lists));
  return (
    listNames.size > 0 ? { context: part(false), featureLists: part(true) } : part(false)
  ) as ExampleInput;
}

/** A column that is integers in one file and floats in another is float. The writer refuses other mixes. */
export function mergeKinds(
  kinds: Map<string, Kind>,
  more: Iterable<readonly [string, Kind]>,
): void {
  for (const [name, kind] of more)
    if (!kinds.has(name) || (kind === "float" && kinds.get(name) === "int64"))
      kinds.set(name, kind);
}
