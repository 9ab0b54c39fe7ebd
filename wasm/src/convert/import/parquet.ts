// Parquet, which parquet-wasm makes into Arrow a batch at a time.

import {
  type Data,
  type Field,
  makeData,
  RecordBatchReader,
  type RecordBatchStreamReader,
  TimestampMicrosecond,
  Utf8,
} from "apache-arrow";
import type { ParquetFile, RecordBatch } from "parquet-wasm/node";
import { TensorwireError } from "tensorwire";
import { evenOffsets } from "../../arrow/buffers.js";
import { leavesOf, type Reinterpretation } from "../../arrow/leaves.js";
import { WideSchema } from "../../arrow/wide-schema.js";
import { ParquetLibrary } from "../parquet-library.js";
import { bytesAt, type Importer } from "./common.js";
import { changeFooter, FIELD_IDS } from "./parquet-footer.js";
import type { OpenTable } from "./table-parts.js";
import { importTables } from "./tables.js";

const BATCH_BYTES = 2 ** 22;
const MOST_BATCH_ROWS = 2 ** 13;
/** The library compares each name that it is asked for with every column. */
const MOST_NAMED_COLUMNS = 1000;
const JULIAN_DAY_OF_1970 = 2_440_588n;

/** Nanoseconds of the day, and then the Julian day. */
function fromInt96({ values, length }: Data): Data {
  const { buffer, byteOffset, byteLength } = values as Uint8Array;
  const view = new DataView(buffer, byteOffset, byteLength);
  const data = BigInt64Array.from(
    { length },
    (_, i) =>
      (BigInt(view.getInt32(12 * i + 8, true)) - JULIAN_DAY_OF_1970) * 86_400_000_000n +
      view.getBigInt64(12 * i, true) / 1000n,
  );
  return makeData({ type: new TimestampMicrosecond(), length, data });
}

function fromUuid({ values, length }: Data): Data {
  const text = Buffer.from(values as Uint8Array)
    .toString("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12})/g, "$1-$2-$3-$4-$5");
  return makeData({
    type: new Utf8(),
    length,
    data: Buffer.from(text),
    valueOffsets: evenOffsets(length, 36),
  });
}

function reinterpret({ metadata }: Field): Reinterpretation | undefined {
  const id = Number(metadata.get("PARQUET:field_id"));
  if (id === FIELD_IDS.int96) return { type: new TimestampMicrosecond(), decode: fromInt96 };
  return id === FIELD_IDS.uuid ? { type: new Utf8(), decode: fromUuid } : undefined;
}

/** As much of a Blob as the library uses: the file, with our footer in place of its own. */
async function blobOf(file: Parameters<OpenTable>[0], library: ParquetLibrary): Promise<Blob> {
  const size = file.input.size!;
  const ending = Buffer.from(await bytesAt(file, Math.max(size - 8, 0), size));
  const mark = ending.toString("latin1", 4);
  if (mark === "PARE") throw new Error("it is encrypted");
  const bodySize = mark === "PAR1" ? size - 8 - ending.readUInt32LE(0) : -1;
  if (bodySize < 4) throw new Error("it is truncated or damaged, or not a Parquet file");
  const footer = changeFooter(await bytesAt(file, bodySize, size - 8));
  ending.writeUInt32LE(footer.length);
  const tail = Buffer.concat([footer, ending]);
  const read = async (begin: number, end: number): Promise<ArrayBuffer> => {
    const body = await bytesAt(file, begin, Math.min(end, bodySize));
    if (end <= bodySize) return body.buffer;
    return new Uint8Array(
      Buffer.concat([body, tail.subarray(Math.max(begin - bodySize, 0), end - bodySize)]),
    ).buffer;
  };
  const slice = (begin: number, end: number): object => ({
    arrayBuffer: () =>
      read(begin, end).catch((error: Error) => Promise.reject(library.fail(error, error))),
  });
  return { size: bodySize + tail.length, slice } as Blob;
}

/** For each row group, how many of its rows make a batch. */
function batchSizesOf(parquet: ParquetFile): number[] {
  const metadata = parquet.metadata();
  const sizes = metadata.rowGroups().map((group) => {
    const rows = (group.numRows() * BATCH_BYTES) / Math.max(group.totalByteSize(), 1);
    group.free();
    return Math.max(Math.min(Math.ceil(rows), MOST_BATCH_ROWS), 1);
  });
  metadata.free();
  return sizes;
}

function readerOf(stream: Uint8Array): RecordBatchStreamReader {
  const reader = RecordBatchReader.from(stream).open();
  WideSchema.adopt(reader.schema);
  return reader;
}

const explained = (error: unknown): never => {
  if (error instanceof TensorwireError) throw error;
  throw new Error(
    String(error instanceof Error ? error.message : error).replace(
      /^(\w+ (argument )?error: |External: )+/i,
      "",
    ),
  );
};

export const open: OpenTable = async (file) => {
  const library = ParquetLibrary.get();
  const call = <T>(action: () => T | Promise<T>): Promise<T> =>
    library.call(action).catch(explained);
  const blob = await blobOf(file, library);
  const parquet = await call(() => library.exports.ParquetFile.fromFile(blob));
  const batchSizes = await call(() => batchSizesOf(parquet));
  const { fields } = readerOf(await call(() => parquet.schema().intoIPCStream())).schema;
  const leaves = leavesOf(fields, reinterpret);
  return {
    leaves,
    parts: batchSizes.length,
    close: () => void library.call(() => parquet.free()).catch(() => undefined),
    async *read(begin, end, wanted) {
      const columns = [
        ...new Set(leaves.filter(wanted).map(({ route }) => fields[route[0]!]!.name)),
      ];
      const isSome =
        columns.length > 0 && columns.length < Math.min(fields.length, MOST_NAMED_COLUMNS);
      for (let group = begin; group < end; group++) {
        const options = {
          rowGroups: [group],
          batchSize: batchSizes[group]!,
          ...(isSome && { columns }),
        };
        const stream = (await call(() => parquet.stream(options))) as ReadableStream<RecordBatch>;
        const reader = stream.getReader();
        try {
          for (let next; (next = (await call(() => reader.read())).value);) {
            const stored = next;
            for (const batch of readerOf(await call(() => stored.intoIPCStream())))
              yield [batch, isSome ? leavesOf(batch.schema.fields, reinterpret) : leaves];
          }
        } finally {
          await library.call(() => reader.cancel()).catch(() => undefined);
        }
      }
    },
  };
};

export const importParquet: Importer = (files, context) =>
  importTables(files, "parquet", open, context);
