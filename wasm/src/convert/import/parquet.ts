// Parquet, which parquet-wasm decodes into Arrow a batch at a time.

import type { ArrowType, Pairs } from "#internal";
import type { ParquetFile, RecordBatch } from "parquet-wasm/node";
import { TensorwireError } from "tensorwire";
import { ParquetLibrary } from "../parquet-library.js";
import { bytesAt, type Importer } from "./common.js";
import { checkPages, type Chunk, FIELD_IDS, readFooter } from "./parquet-footer.js";
import { ForeignStructs } from "./parquet-structs.js";
import type { OpenTable, TableBatch, TableFile } from "./table-parts.js";
import { importTables } from "./tables.js";

const BATCH_BYTES = 2 ** 22;
const MOST_BATCH_ROWS = 2 ** 13;
/** The library compares each name that it is asked for with every column. */
const MOST_NAMED_COLUMNS = 1000;

type Source = Parameters<OpenTable>[0];

/**
 * Undoes what the changed footer has hidden. `stored` is the same field in the Arrow schema that the
 * writer may have kept, which alone says that integers are durations, or that lists are tensors.
 */
function restored(type: ArrowType, stored: ArrowType | undefined, outerId?: string): ArrowType {
  // The older form of a Parquet list has one field for itself and its items.
  const id = type.metadata.find(([key]) => key === "PARQUET:field_id")?.[1] ?? outerId;
  const as = (extension: string): ArrowType => ({
    ...type,
    metadata: [["ARROW:extension:name", extension]],
  });
  if (type.format === "w:12" && Number(id) === FIELD_IDS.int96) return as("tensorwire.int96");
  if (type.format === "w:16" && Number(id) === FIELD_IDS.uuid) return as("arrow.uuid");
  if (type.format === "z" && Number(id) === FIELD_IDS.text) return { ...type, format: "u" };
  if (type.format === "l" && stored?.format.startsWith("tD"))
    return { ...type, format: stored.format };
  const children = type.children.map((child, i) => restored(child, stored?.children[i], id));
  const isTensor = stored?.metadata.some(([, value]) => value === "arrow.fixed_shape_tensor");
  return { ...type, metadata: isTensor ? stored!.metadata : [], children };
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

/** The file, as parquet-wasm reads it with some footer in place of its own. */
class Reader {
  private readonly library = ParquetLibrary.get();
  private parquet!: ParquetFile;
  /** Of the row group that is being read. */
  private chunks: Chunk[] = [];

  constructor(
    private readonly file: Source,
    private readonly bodySize: number,
  ) {}

  /** Returns a struct of its columns. */
  async open(footer: Uint8Array): Promise<ArrowType> {
    const tail = Buffer.concat([footer, Buffer.from("\0\0\0\0PAR1")]);
    tail.writeUInt32LE(footer.length, footer.length);
    const { library } = this;
    const slice = (begin: number, end: number): object => ({
      arrayBuffer: () =>
        this.bytes(begin, end, tail).catch((error: Error) =>
          Promise.reject(library.fail(error, error)),
        ),
    });
    const blob = { size: this.bodySize + tail.length, slice } as Blob;
    this.parquet = await this.call(() => library.exports.ParquetFile.fromFile(blob));
    return this.call(() => {
      const schema = this.parquet.schema().intoFFI();
      const address = schema.addr();
      const type = this.structs().typeAt(address);
      schema.free();
      return type;
    });
  }

  async *batches(
    options: { rowGroups: number[]; batchSize: number; columns?: string[] },
    chunks: Chunk[],
    type: ArrowType,
  ): AsyncGenerator<TableBatch> {
    this.chunks = chunks;
    const stream = await this.call(() => this.parquet.stream(options));
    const reader = (stream as ReadableStream<RecordBatch>).getReader();
    try {
      for (
        let batch: RecordBatch | undefined;
        (batch = (await this.call(() => reader.read())).value);
      ) {
        const rows = batch.numRows;
        const data = await this.call(() => batch.intoFFI());
        const address = data.arrayAddr();
        try {
          yield { type, rows, values: () => this.structs().valuesAt(address), isBorrowed: true };
        } finally {
          await this.quietly(() => data.free());
        }
      }
    } finally {
      await this.quietly(() => reader.cancel());
    }
  }

  close(): void {
    void this.quietly(() => this.parquet.free());
  }

  private async bytes(begin: number, end: number, tail: Buffer): Promise<ArrayBuffer> {
    const { file, bodySize } = this;
    const body = await bytesAt(file, begin, Math.min(end, bodySize));
    for (const chunk of this.chunks)
      if (chunk.begin >= begin && chunk.end <= end)
        checkPages(body.subarray(chunk.begin - begin, chunk.end - begin), chunk.begin);
    if (end <= bodySize) return body.buffer;
    const rest = tail.subarray(Math.max(begin - bodySize, 0), end - bodySize);
    return new Uint8Array(Buffer.concat([body, rest])).buffer;
  }

  private structs(): ForeignStructs {
    return new ForeignStructs(this.library.exports.wasmMemory().buffer);
  }

  private call<T>(action: () => T | Promise<T>): Promise<T> {
    return this.library.call(action).catch(explained);
  }

  private quietly(action: () => unknown): Promise<unknown> {
    return this.library.call(action).catch(() => undefined);
  }
}

/** The columns as the writer's own Arrow schema has them, if it has kept one that can be read. */
async function storedType(
  reader: Reader,
  footer: Uint8Array,
  metadata: Pairs,
): Promise<ArrowType | undefined> {
  if (metadata.every(([key]) => key !== "ARROW:schema")) return undefined;
  const type = await reader.open(footer).catch(() => undefined);
  if (type) reader.close();
  return type;
}

export async function open(file: Source): Promise<TableFile> {
  const size = file.input.size!;
  const ending = Buffer.from(await bytesAt(file, Math.max(size - 8, 0), size));
  const mark = ending.toString("latin1", 4);
  if (mark === "PARE") throw new Error("it is encrypted");
  const bodySize = mark === "PAR1" ? size - 8 - ending.readUInt32LE(0) : -1;
  if (bodySize < 4) throw new Error("it is truncated or damaged, or not a Parquet file");
  const footer = await bytesAt(file, bodySize, size - 8);
  const { changed, groups, metadata } = readFooter(footer);
  const stored = await storedType(new Reader(file, bodySize), footer, metadata);
  const reader = new Reader(file, bodySize);
  const type = {
    ...restored(await reader.open(changed), stored),
    metadata: metadata.filter(([key]) => key === "pandas"),
  };
  return {
    type,
    parts: groups.length,
    rowCounts: () => Promise.resolve(groups.map(({ rows }) => rows)),
    close: () => reader.close(),
    async *read(begin, end, wanted) {
      // One column is needed to count the rows.
      const names = new Set(
        (wanted?.length === 0 ? [0] : wanted)?.flatMap((i) => type.children[i]?.name ?? []),
      );
      const isSome =
        names.size > 0 && names.size < Math.min(type.children.length, MOST_NAMED_COLUMNS);
      const children = type.children.filter(({ name }) => !isSome || names.has(name));
      const own = { ...type, children };
      for (let group = begin; group < end; group++) {
        const { rows, bytes, chunks } = groups[group]!;
        const fitting = Math.ceil((rows * BATCH_BYTES) / Math.max(bytes || 1, 1));
        const batchSize = Math.max(Math.min(fitting, MOST_BATCH_ROWS), 1);
        const options = { rowGroups: [group], batchSize, ...(isSome && { columns: [...names] }) };
        let found = 0;
        for await (const batch of reader.batches(options, chunks(), own)) {
          found += batch.rows;
          yield batch;
        }
        if (found !== rows)
          throw new Error(`it is damaged: row group ${group} has ${found} of its ${rows} rows`);
      }
    },
  };
}

export const importParquet: Importer = (files, context) =>
  importTables(files, "parquet", open, context);
