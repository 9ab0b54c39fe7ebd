// Arrow IPC, as a file or as one or more streams.

import { chunksOf } from "#internal";
import { type RecordBatch, RecordBatchReader } from "apache-arrow";
import { TensorwireError } from "tensorwire";
import { boundCounts } from "../../arrow/bounded-counts.js";
import { registerCodecs } from "../../arrow/codecs.js";
import { leavesOf } from "../../arrow/leaves.js";
import { WideSchema } from "../../arrow/wide-schema.js";
import { importRows } from "./arrow-rows.js";
import { bytesAt, type Importer } from "./common.js";
import type { OpenTable } from "./table-parts.js";
import { importTables } from "./tables.js";

type Source = Parameters<OpenTable>[0];

registerCodecs();
boundCounts();

function explained(error: unknown): unknown {
  if (error instanceof TensorwireError || !(error instanceof Error)) return error;
  const type = /^Unrecognized type: "(?!undefined)(\w+)"/.exec(error.message)?.[1];
  if (type)
    return new Error(
      `a column is stored as ${type}, which cannot be read; save the table without it, or as Parquet`,
    );
  return error instanceof TypeError || error instanceof RangeError
    ? new Error("it is truncated or damaged, or not an Arrow IPC file")
    : error;
}

/** The file format is read by position, through as much of Node's FileHandle as Arrow uses. */
async function fileReaderOf(file: Source): Promise<RecordBatchReader | undefined> {
  if (!file.input.seekable || Buffer.from(await bytesAt(file, 0, 6)).toString() !== "ARROW1")
    return undefined;
  const handle = {
    fd: 0,
    stat: () => Promise.resolve({ size: file.input.size }),
    async read(buffer: Uint8Array, offset: number, length: number, position: number) {
      const bytes = await bytesAt(file, position, position + length);
      buffer.set(bytes, offset);
      return { buffer, bytesRead: bytes.length };
    },
    close: () => Promise.resolve(),
  };
  return (await RecordBatchReader.from(handle as unknown as AsyncIterable<Uint8Array>)).open({
    autoDestroy: false,
  });
}

async function* batchesOf(
  file: Source,
  reader: RecordBatchReader | undefined,
  begin: number,
  end: number,
): AsyncGenerator<RecordBatch> {
  const chunks = chunksOf(file.input, file.patience);
  try {
    if (reader) {
      WideSchema.adopt(reader.schema);
      for (let i = begin; i < Math.min(end, reader.numRecordBatches); i++) {
        const batch = await reader.readRecordBatch(i);
        if (!batch) throw new TypeError();
        yield batch;
      }
      return;
    }
    let streams = 0;
    for await (const stream of RecordBatchReader.readAll(chunks)) {
      streams++;
      WideSchema.adopt(stream.schema);
      yield* stream;
      if (stream.isFile()) break;
    }
    if (streams === 0) throw new Error("it is not an Arrow IPC file");
  } catch (error) {
    throw explained(error);
  } finally {
    void chunks.return(undefined); // Not awaited, since it may be waiting for a pipe.
  }
}

const readerOf = (file: Source): Promise<RecordBatchReader | undefined> =>
  fileReaderOf(file).catch((error: unknown) => Promise.reject(explained(error) as Error));

export const open: OpenTable = async (file) => {
  const reader = await readerOf(file);
  let schema = reader?.schema;
  for await (const batch of schema ? [] : batchesOf(file, undefined, 0, 1)) {
    ({ schema } = batch);
    break;
  }
  const leaves = leavesOf(schema!.fields);
  return {
    leaves,
    parts: reader?.numRecordBatches ?? 1,
    async *read(begin, end) {
      const names = new Set(leaves.map(({ name }) => name));
      for await (const batch of batchesOf(file, reader, begin, end)) {
        const own = reader ? leaves : leavesOf(batch.schema.fields);
        const added = own.find(({ name }) => !names.has(name));
        if (added)
          throw new Error(
            `a later stream in it has the column ${JSON.stringify(added.name)}, which the first lacks; save each as a file of its own`,
          );
        yield [batch, own];
      }
    },
  };
};

export const importArrow: Importer = (files, context) =>
  context.options.payload
    ? importRows(files, context, async function* (file) {
        yield* batchesOf(file, await readerOf(file), 0, Infinity);
      })
    : importTables(files, "arrow", open, context);
