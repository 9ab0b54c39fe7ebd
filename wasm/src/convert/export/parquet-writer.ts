// parquet-wasm's streaming writer, a call at a time, so that a thread of its own can run it.

import type { RecordBatch } from "parquet-wasm/node";
import { ParquetLibrary } from "../parquet-library.js";

const ROW_GROUP_BYTES = 2 ** 25;
/** By default it fills a megabyte before it gives up on a column's dictionary, which takes most of its time. */
const DICTIONARY_BYTES = 2 ** 14;

/** A dictionary and a codec each set aside tens of kilobytes for every column. */
const MOST_COMPRESSED_COLUMNS = 4096;

/** One record batch as an Arrow IPC stream. With none, the file is finished. */
export interface ParquetJob {
  batch?: Uint8Array;
}

export class ParquetWriter {
  private readonly library = ParquetLibrary.get();
  private readonly batches = new TransformStream<RecordBatch, RecordBatch>();
  private readonly input = this.batches.writable.getWriter();
  private readonly written: Uint8Array[] = [];
  private finished: Promise<void> | undefined;

  /** Returns the bytes of the file that are ready. The first call must have a batch. */
  async write({ batch }: ParquetJob): Promise<Uint8Array[]> {
    const handOver = (): Promise<void> => {
      if (!batch) return this.input.close().then(() => this.finished);
      const table = this.library.exports.Table.fromIPCStream(batch);
      const own = table.recordBatch(0)!;
      table.free();
      const isWide = own.numColumns > MOST_COMPRESSED_COLUMNS;
      this.finished ??= this.library.call(() => this.run(isWide));
      return this.input.write(own);
    };
    const taken = this.library.call(handOver);
    await Promise.race([taken, this.finished ?? taken]);
    return this.written.splice(0);
  }

  /** Frees what it holds, if the file is not to be finished. */
  delete(): void {
    this.input.abort().catch(() => undefined);
    this.finished?.catch(() => undefined);
  }

  private async run(isWide: boolean): Promise<void> {
    const { Compression, EnabledStatistics, transformParquetStream, WriterPropertiesBuilder } =
      this.library.exports;
    const properties = new WriterPropertiesBuilder()
      .setCompression(isWide ? Compression.UNCOMPRESSED : Compression.SNAPPY)
      .setDictionaryEnabled(!isWide)
      .setDictionaryPageSizeLimit(DICTIONARY_BYTES)
      .setMaxRowGroupBytes(ROW_GROUP_BYTES)
      .setStatisticsEnabled(EnabledStatistics.Chunk)
      .build();
    const reader = (
      (await transformParquetStream(
        this.batches.readable,
        properties,
      )) as ReadableStream<Uint8Array>
    ).getReader();
    for (let bytes; (bytes = (await reader.read()).value);) this.written.push(bytes);
  }
}
