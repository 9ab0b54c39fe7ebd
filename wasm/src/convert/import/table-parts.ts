// Encodes parts of an Arrow or Parquet file: record batches or row groups. Any thread can do it.

import {
  ArrowEncoder,
  type ArrowEncoding,
  type ArrowType,
  type ArrowValues,
  describeTable,
  type Evidence,
  type FileVersion,
  platform,
  type RecordBlock,
} from "#internal";
import { TensorwireError } from "tensorwire";
import type { File } from "./common.js";

export interface TableBatch {
  /** The same object for as long as the columns are the same. */
  type: ArrowType;
  rows: number;
  values: () => ArrowValues;
  /** The buffers of its values are good only until the next `await`. */
  isBorrowed?: boolean;
}

export interface TableFile {
  /** A struct of all its columns. */
  type: ArrowType;
  /** How many parts can be read on their own; 1 if it must be read in order. */
  parts: number;
  /** How many rows each part has. */
  rowCounts(): Promise<number[]>;
  /** The batches of some parts, with at least the columns at those positions. */
  read(begin: number, end: number, columns?: readonly number[]): AsyncIterable<TableBatch>;
  close?(): void;
}

export type OpenTable = (file: Pick<File, "name" | "input" | "retry">) => Promise<TableFile>;

/** Which rows of a file are encoded, and how, as plain data. */
export interface PartRange {
  parts: [begin: number, end: number];
  firstRow: number;
  /** Of the whole file, where that is needed. */
  rows: number | undefined;
  columns: readonly number[] | undefined;
  encoding: ArrowEncoding;
}

export type Output = Partial<Pick<RecordBlock, "frames" | "offsets">> & { evidence: Evidence };

/** Does all the work at once, and then gives the same outputs and any error. */
function* eagerly<T>(outputs: Iterable<T>): Generator<T> {
  const all: T[] = [];
  try {
    for (const output of outputs) all.push(output);
  } finally {
    yield* all;
  }
}

/** A failure's `record` is a row of the file. */
export async function* encodeParts(
  table: TableFile,
  { parts, firstRow, rows, columns, encoding }: PartRange,
): AsyncGenerator<Output> {
  let current: { type: ArrowType; encoder: ArrowEncoder } | undefined;
  try {
    for await (const { type, rows: count, values, isBorrowed } of table.read(...parts, columns)) {
      if (current?.type !== type) {
        const { evidence } = describeTable({ type, rows }, encoding.rules);
        // A file may hold several streams, each with its own schema.
        if (current) yield { evidence };
        current?.encoder.delete();
        current = { type, encoder: new ArrowEncoder({ type, rows }, encoding) };
      }
      const encoded = current.encoder.encode(values(), firstRow);
      for (const { records, evidence } of isBorrowed ? eagerly(encoded) : encoded)
        yield { frames: records.values as Uint8Array, offsets: records.offsets, evidence };
      firstRow += count;
    }
  } finally {
    current?.encoder.delete();
  }
}

export interface PartJob extends PartRange {
  format: "arrow" | "parquet";
  path: string;
  version: FileVersion;
}

let lastOpened: { path: string; table: TableFile } | undefined;

export async function* doPartJob(job: PartJob, open: OpenTable): AsyncGenerator<Output> {
  const { path, version } = job;
  try {
    if (lastOpened?.path !== path) {
      lastOpened?.table.close?.();
      lastOpened = undefined;
      const file = {
        name: path,
        input: platform.files!.input(path, version),
        retry: { maxRetries: 0, signal: undefined },
      };
      lastOpened = { path, table: await open(file) };
    }
    yield* encodeParts(lastOpened.table, job);
  } catch (error) {
    throw error instanceof TensorwireError
      ? error
      : new TensorwireError("MALFORMED", (error as Error).message);
  }
}
