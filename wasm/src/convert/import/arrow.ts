// Arrow IPC, as a file or as one or more streams.

import { type ArrowType, chunksOf } from "#internal";
import type { Data, Message, Schema } from "apache-arrow";
import { TensorwireError } from "tensorwire";
import { typeOfSchema, valuesOf } from "../../arrow/c-data.js";
import { BatchDecoder, type Block, MessageReader, readFooter } from "./arrow-messages.js";
import { bytesAt, type Importer } from "./common.js";
import type { OpenTable, TableBatch, TableFile } from "./table-parts.js";
import { importTables } from "./tables.js";

type Source = Parameters<OpenTable>[0];

const MAGIC = "ARROW1";

function explained(error: unknown): never {
  if (error instanceof TensorwireError || !(error instanceof Error)) throw error;
  const type = /^Unrecognized type: "(?!undefined)(\w+)"/.exec(error.message)?.[1];
  throw new Error(
    type
      ? `a column is stored as ${type}, which cannot be read; save the table without it, or as Parquet`
      : "it is truncated or damaged, or not an Arrow IPC file",
  );
}

function batchOf(type: ArrowType, data: Data): TableBatch {
  const values = valuesOf(data);
  return { type, rows: data.length, values: () => values };
}

/** The file format has a footer, which says where each batch is. */
async function openFile(file: Source): Promise<TableFile> {
  const size = file.input.size!;
  const ending = Buffer.from(await bytesAt(file, Math.max(size - 10, 0), size));
  const footerAt = size - 10 - ending.readInt32LE(0);
  if (ending.toString("latin1", 4) !== MAGIC || footerAt < 8) throw new RangeError();
  const { schema, dictionaries, batches } = readFooter(await bytesAt(file, footerAt, size - 10));
  const type = typeOfSchema(schema);
  const messageAt = async (begin: number, end: number): Promise<[Message, MessageReader]> => {
    const reader = new MessageReader([await bytesAt(file, begin, end)] as never);
    return [(await reader.readMessage())!, reader];
  };
  const decoder = new BatchDecoder(schema);
  const read = async ({ begin, end }: Block) => decoder.read(...(await messageAt(begin, end)));
  return {
    type,
    parts: batches.length,
    async rowCounts() {
      const counts: number[] = [];
      for (const { begin, body } of batches) {
        const [message] = await messageAt(begin, body).catch(explained);
        counts.push(message?.isRecordBatch() ? message.header().length : explained(new Error()));
      }
      return counts;
    },
    async *read(begin, end) {
      try {
        for (const block of dictionaries.splice(0)) await read(block);
        for (const block of batches.slice(begin, end)) yield batchOf(type, (await read(block))!);
      } catch (error) {
        explained(error);
      }
    },
  };
}

/** Each schema as a batch of no rows, and then its batches. */
async function* streamsOf(file: Source): AsyncGenerator<TableBatch> {
  const chunks = chunksOf(file.input, file.retry);
  const reader = new MessageReader(chunks);
  try {
    const isFile = await reader.skipMagic();
    let first = await reader.readMessage();
    do {
      const schema = first!.header() as Schema;
      const [type, decoder] = [typeOfSchema(schema), new BatchDecoder(schema)];
      yield { type, rows: 0, values: () => ({ length: 0, offset: 0, buffers: [], children: [] }) };
      for (let message; (message = await reader.readMessage());) {
        const data = await decoder.read(message, reader);
        if (data) yield batchOf(type, data);
      }
    } while (!isFile && (first = await reader.readMessage()));
  } catch (error) {
    explained(error);
  } finally {
    void chunks.return(undefined); // Not awaited, since it may be waiting for a pipe.
  }
}

async function openStreams(file: Source): Promise<TableFile> {
  const batches = streamsOf(file);
  const first = (await batches.next()).value as TableBatch;
  return {
    type: first.type,
    parts: 1,
    async rowCounts() {
      let rows = 0;
      for await (const batch of streamsOf(file)) rows += batch.rows;
      return [rows];
    },
    async *read() {
      yield first;
      yield* batches;
    },
    close: () => void batches.return(undefined),
  };
}

export const open: OpenTable = async (file) => {
  const isFile = file.input.seekable && Buffer.from(await bytesAt(file, 0, 6)).toString() === MAGIC;
  return isFile ? openFile(file).catch(explained) : openStreams(file);
};

export const importArrow: Importer = (files, context) =>
  importTables(files, "arrow", open, context);
