// The options and reports of `tensorwire/convert`. Each option is a flag of the command, and may
// also be given as that flag's text.

import type {
  Compression,
  Damage,
  PayloadOptions,
  RowSchema,
  Source,
  SourceOptions,
  TableOptions,
  TensorOptions,
  ThreadOptions,
  Warning,
} from "tensorwire";

export type Format =
  | "tfrecord"
  | "jsonl"
  | "csv"
  | "arrow"
  | "parquet"
  | "npz"
  | "npy"
  | "mtx"
  | "libsvm"
  | "files"
  | "tfds"
  | "array_record"
  | "coco"
  | "events";

/** The steps run in the order in which they are listed here, from `explode` to `rename`; `drop` goes with `features`, and `cast` comes last. */
export interface ConvertOptions
  extends SourceOptions, ThreadOptions, TensorOptions, Omit<TableOptions, "from"> {
  /** By default, as the names' endings say. "files" is a folder of images or sounds. "tfds", a folder of TensorFlow Datasets, and "array_record" are for the output; as inputs they need no format. "coco" and "events", the scalars of event logs, are only read. */
  from?: Format | undefined;
  to?: Format | undefined;
  payload?: PayloadOptions["payload"];
  /** As for `readJsonLines`. Any message can become JSON Lines, and a ranking list any format. */
  message?: string | undefined;
  proto?: Source | undefined;
  /** Reads on after damage even without `onDamage`. The report counts the faults. */
  skipDamage?: boolean | undefined;

  /** Makes a record of each step of these features, feature lists or groups of them, such as "steps". */
  explode?: string | readonly string[] | undefined;
  where?: string | undefined;
  /** Keeps the first of the records that have the same content. */
  unique?: boolean | undefined;
  /** Or the same values under these names. */
  uniqueBy?: string | readonly string[] | undefined;
  shuffle?: boolean | undefined;
  skip?: number | undefined;
  limit?: number | undefined;
  /** A fraction below 1, or a number of records. */
  sample?: number | string | undefined;
  /** Shares that add up to 1, as in `{ train: 0.9, val: 0.1 }`. The output's name holds `{split}`. */
  split?: Readonly<Record<string, number>> | string | undefined;
  /** Records that have the same values under these names go to the same part. */
  splitBy?: string | readonly string[] | undefined;
  /** Or those with the same values, such as a class, are divided in the split's shares. */
  stratify?: string | readonly string[] | undefined;
  /** Adds or replaces features, in turn: `"n = len(ids)"`, several of those, or `{ n: "len(ids)" }`. */
  set?: string | readonly string[] | Readonly<Record<string, string>> | undefined;
  features?: string | readonly string[] | undefined;
  /** From old names to new ones. */
  rename?: Readonly<Record<string, string>> | string | undefined;
  /** Of `shuffle`, `sample` and `split`. Default 0. */
  seed?: number | undefined;

  /**
   * Replaces a shard set of another count, which is otherwise an error. If false, as on the command line,
   * a file in the inputs' format is not replaced either.
   */
  overwrite?: boolean | undefined;
  /** Of TFRecord output, by default as its name says; or of ArrayRecord, by default zstd. */
  compress?: Compression | undefined;
  shards?: number | undefined;
  shardRecords?: number | undefined;
  /** A number of bytes, or such text as "100MB". The records count as uncompressed TFRecord, whatever the format. */
  shardBytes?: number | string | undefined;
  /** Exports tensors as typed values, and to a folder raw pixels as PNG. `raw` and `sparse` imply it. */
  tensors?: boolean | undefined;
  /** Of JSON, in or out. */
  format?: "json" | "proto-json" | "rows" | undefined;
  /** Types in place of inference, or the path of a file that has them. */
  schema?: RowSchema | undefined;
  /** With `to: "files"`, a pattern for their paths, as in "{label}/{id}". {#} is the record's number. */
  name?: string | undefined;
  /** With `from: "files"`, the class folders in the order of their numbers, or a file with one on each line. */
  classes?: string | readonly string[] | undefined;
  /** With `from: "coco"`, the folder of the images. By default, that of the COCO file. */
  images?: string | undefined;
}

/** @internal The options once the inputs' format is known. */
export type Settings = Omit<ConvertOptions, "from">;

export interface ConvertReport {
  records: number;
  /** The paths that were written. */
  files: string[];
  /** With `split`, the same for each part. */
  splits?: Record<string, { records: number; files: string[] }>;
  /** With `unique` or `uniqueBy`, how many records were removed as repeats, of those that were read. */
  duplicates?: number;
  /** From folders of classes, their names in the order of their numbers. */
  classes?: string[];
  /** With `skipDamage`, how many stretches were lost. */
  faults?: number;
}

export interface RepairOptions extends SourceOptions {
  overwrite?: boolean | undefined;
  compress?: Compression | undefined;
}

export interface RepairReport {
  records: number;
  /** Of uncompressed data. What a broken compressed stream held cannot be known. */
  lostBytes: number;
  damage: Damage[];
  /** Present if shards are missing or doubled, and `allow` permits that. */
  shards?: Warning[];
}

export interface DiffOptions extends Omit<PayloadOptions, "onDamage">, ThreadOptions {
  /** Compares as multisets: the same records as many times each, in any order. */
  unordered?: boolean | undefined;
  /** How many differing records to describe; with `unordered`, of each side. Default 5. */
  show?: number | undefined;
}

export interface Difference {
  /** Counted through all of a side's files. With `unordered`, in the side that has it. */
  record: number;
  /** Null if the whole record is meant: with `unordered`, or where it is not an Example. */
  feature: string | null;
  /** The part of the value around the first difference, or "absent". */
  left: string;
  right: string;
}

export interface DiffReport {
  equal: boolean;
  leftRecords: number;
  rightRecords: number;
  differingRecords: number;
  differences: Difference[];
  /** With `unordered`, how many records of each side have no match in the other. */
  onlyLeft?: number;
  onlyRight?: number;
}
