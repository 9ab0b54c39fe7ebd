// Encodes a part of an Arrow or Parquet file: a record batch or a row group. Any thread can do it.

import {
  batchIn,
  call,
  fileInput,
  type FileVersion,
  type FrameRules,
  type NamedColumn,
} from "#internal";
import { type Float, Precision, type RecordBatch, Type } from "apache-arrow";
import { type Column, type Kind, TensorwireError } from "tensorwire";
import { evenOffsets } from "../../arrow/buffers.js";
import { LeafValues, slicesOf } from "../../arrow/columns.js";
import type { Leaf } from "../../arrow/leaves.js";
import type { File, Frames } from "./common.js";

export interface TableFile {
  /** Of all its columns. */
  leaves: Leaf[];
  /** How many parts can be read on their own; 1 if it must be read in order. */
  parts: number;
  /** The batches of some parts, which have at least the columns of those leaves. Each comes with its own leaves. */
  read(
    begin: number,
    end: number,
    wanted: (leaf: Leaf) => boolean,
  ): AsyncIterable<[RecordBatch, Leaf[]]>;
  close?(): void;
}

export type OpenTable = (file: Pick<File, "name" | "input" | "patience">) => Promise<TableFile>;

/** How a file's rows are encoded, as plain data. */
export interface Encoding {
  rules: FrameRules;
  /** Of the columns that are wanted. "whole" and "text" are for floats that are to be cast to int64 and to bytes. */
  kinds: Map<string, Kind | "whole" | "text">;
  constants: File["partitions"];
  fillNull: boolean;
}

export interface Encoded {
  /** How many rows it stands for, with any that were skipped. */
  rows: number;
  frames: Frames | undefined;
  /** For a column, a value that floats of 32 bits change. Its row counts from the first of those. */
  losses: { name: string; value: string; row: number }[];
}

function constantColumn({ kind, value }: File["partitions"][number], length: number): Column {
  const rows = { offsets: evenOffsets(length, 1), validity: null };
  if (kind === "int64")
    return { ...rows, kind, values: new BigInt64Array(length).fill(BigInt(value)) };
  if (kind === "float")
    return { ...rows, kind, values: new Float32Array(length).fill(Number(value)) };
  const size = Buffer.byteLength(value);
  return {
    ...rows,
    kind,
    values: Buffer.from(value.repeat(length)),
    valueOffsets: evenOffsets(length, size),
  };
}

function encodeSlice(
  batch: RecordBatch,
  leaves: Leaf[],
  begin: number,
  end: number,
  { rules, kinds, constants, fillNull }: Encoding,
): Encoded {
  const losses: Encoded["losses"] = [];
  const columns = constants.map((one): NamedColumn => [one.name, constantColumn(one, end - begin)]);
  for (const leaf of leaves) {
    const { name } = leaf;
    const kind = kinds.get(name);
    if (!kind) continue;
    const values = new LeafValues(leaf, batch, begin, end);
    const onLoss = (value: number | bigint, row: number): unknown =>
      losses.push({ name, value: String(value), row });
    // The cast itself spells a float of 32 bits.
    const isWide =
      leaf.type.typeId !== Type.Null && (leaf.type as Float).precision !== Precision.SINGLE;
    if (kind === "whole")
      for (const column of values.toWholeAndOther({ fillNull })) columns.push([name, column]);
    else if (kind === "text" && isWide) columns.push([name, values.toText({ fillNull })]);
    else
      columns.push([name, values.toColumn(kind === "text" ? "float" : kind, { fillNull, onLoss })]);
  }
  return {
    rows: end - begin,
    frames: call((core) => core.frameBatch(...batchIn(end - begin, columns), rules)),
    losses,
  };
}

/** Only the rows from `skip` up to `last` are encoded. A failure's record counts from the end of what was yielded. */
export async function* encodeParts(
  table: TableFile,
  [first, end]: [number, number],
  encoding: Encoding,
  skip = 0,
  last = Infinity,
): AsyncGenerator<Encoded> {
  let rows = 0;
  for await (const [batch, leaves] of table.read(first, end, ({ name }) =>
    encoding.kinds.has(name),
  )) {
    const skipped = Math.min(Math.max(skip - rows, 0), batch.numRows);
    if (skipped > 0) yield { rows: skipped, frames: undefined, losses: [] };
    for (const range of slicesOf(batch, skipped, Math.min(last - rows, batch.numRows)))
      yield encodeSlice(batch, leaves, ...range, encoding);
    if ((rows += batch.numRows) >= last) return;
  }
}

export interface PartJob {
  format: "arrow" | "parquet";
  path: string;
  version: FileVersion;
  parts: [number, number];
  encoding: Encoding;
}

let lastOpened: { path: string; table: TableFile } | undefined;

export async function* doPartJob(
  { path, version, parts, encoding }: PartJob,
  open: OpenTable,
): AsyncGenerator<Encoded> {
  try {
    if (lastOpened?.path !== path) {
      lastOpened?.table.close?.();
      lastOpened = undefined;
      const file = {
        name: path,
        input: fileInput(path, version),
        patience: { maxRetries: 0, signal: undefined },
      };
      lastOpened = { path, table: await open(file) };
    }
    yield* encodeParts(lastOpened.table, parts, encoding);
  } catch (error) {
    throw error instanceof TensorwireError
      ? error
      : new TensorwireError("MALFORMED", (error as Error).message);
  }
}
