import { checkCount } from "../base/check.js";
import { CHANGED, invalid, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import { makeSeekable } from "../io/seekable.js";
import { splitInput } from "../io/source.js";
import { type Block as FileBlock, blocksOf } from "../pipeline/blocks.js";
import {
  type Compression,
  maxRetriesOf,
  pumpOptions,
  type SourceOptions,
} from "../pipeline/options.js";
import { pumpBatches } from "../pipeline/pump.js";
import { openSource } from "../pipeline/open.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import { RECORDS } from "./records.js";

export interface OpenOptions extends SourceOptions {
  /**
   * Returns at once, and `length` grows as the source is indexed. If that fails or is aborted, the
   * records before that point can still be read.
   */
  background?: boolean | undefined;
}

export interface RecordFile {
  /** How many intact records there are, in all the files. */
  readonly length: number;
  /** Of the files that those records are in. */
  readonly compression: Compression | "mixed";
  /** Settles when `length` is final. */
  readonly indexed: Promise<void>;
  /** Reads one record, and checks its CRCs again. */
  get(index: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** `index` is that of its first record, among the intact ones of all the files. */
type Block = FileBlock & { index: number };

/** Reads on through one block of a plain file, or through the rest of a compressed file. */
interface Cursor {
  batches: AsyncGenerator<CoreArray>;
  batch: CoreArray | undefined;
  /** The index of the batch's first record. */
  index: number;
  reaches: (block: Block) => boolean;
}

class IndexedFiles implements RecordFile {
  length = 0;
  compression: Compression | "mixed" = "none";
  readonly indexed: Promise<void>;
  private readonly blocks: Block[] = [];
  /** For each file that has been reached, its compression and the index of its first record. */
  private readonly files: { compression: Compression; first: number }[] = [];
  private cursor: Cursor | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly inputs: Input[],
    private readonly options: OpenOptions,
  ) {
    this.indexed = this.index();
    this.indexed.catch(() => undefined); // Not every caller waits for it.
  }

  private async index(): Promise<void> {
    // So that no callback comes before the caller has this object.
    if (this.options.background) await platform.pause();
    const onCompression = (file: number, compression: Compression): unknown =>
      (this.files[file] = { compression, first: this.files[file]?.first ?? this.length });
    const whole = { ...this.options, skip: 0, limit: Infinity };
    for await (const blocks of blocksOf(this.inputs, whole, { onCompression })) {
      if (this.closed) return;
      for (const block of blocks) {
        const { compression } = this.files[block.file]!;
        const isSame = this.length === 0 || this.compression === compression;
        this.compression = isSame ? compression : "mixed";
        this.blocks.push(Object.assign(block, { index: this.length }));
        this.length += block.records;
      }
    }
  }

  async get(index: number): Promise<Uint8Array> {
    if (this.closed) throw invalid("these records have been closed");
    if (checkCount(index, "index") >= this.length)
      throw invalid(`there is no record ${index} among ${this.length}`);
    const result = this.queue.then(() => this.read(index));
    this.queue = result.catch(() => this.dropCursor());
    return result;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.queue;
    await this.dropCursor();
  }

  private async read(index: number): Promise<Uint8Array> {
    const block = this.blockOf(index);
    if (!this.cursor || index < this.cursor.index || !this.cursor.reaches(block)) {
      await this.dropCursor();
      this.cursor = this.seek(block);
    }
    const { cursor } = this;
    while (!cursor.batch || index >= cursor.index + cursor.batch.length) {
      const next = await cursor.batches.next();
      if (next.done) {
        const file = this.inputs[block.file]!.name;
        throw new TensorwireError("IO", CHANGED, { file });
      }
      cursor.index += cursor.batch?.length ?? 0;
      cursor.batch = next.value;
    }
    return stringsOf(cursor.batch, index - cursor.index, index - cursor.index + 1)[0]!.slice();
  }

  private blockOf(index: number): Block {
    let [low, high] = [0, this.blocks.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.blocks[middle]!.index <= index) low = middle;
      else high = middle - 1;
    }
    return this.blocks[low]!;
  }

  private seek(block: Block): Cursor {
    const { compression, first } = this.files[block.file]!;
    const input = this.inputs[block.file]!;
    const { maxRecordBytes, maxRetries } = this.options;
    const options = { maxRecordBytes, maxRetries, compression };
    if (compression === "none") {
      const batches = pumpBatches([splitInput(input, block)], options, RECORDS);
      return {
        batches,
        batch: undefined,
        index: block.index,
        reaches: (other) => other === block,
      };
    }
    // Compressed data can only be read from its start. Its damage has been reported already.
    const onDamage = this.options.onDamage && ((): void => undefined);
    const batches = pumpBatches(
      [input],
      { ...options, onDamage, skip: block.index - first },
      RECORDS,
    );
    return {
      batches,
      batch: undefined,
      index: block.index,
      reaches: ({ file }) => file === block.file,
    };
  }

  private async dropCursor(): Promise<void> {
    await this.cursor?.batches.return(undefined);
    this.cursor = undefined;
  }
}

/**
 * Reads the source once to index it, and then gives any record by number. In a compressed file, a
 * step backwards costs decompressing from the start.
 */
export async function openRecords(source: Source, options: OpenOptions = {}): Promise<RecordFile> {
  pumpOptions(options);
  const settings = { maxRetries: maxRetriesOf(options), signal: options.signal };
  const inputs: Input[] = [];
  for (const input of await openSource(source, options))
    inputs.push(await makeSeekable(input, settings));
  const records = new IndexedFiles(inputs, options);
  if (!options.background) await records.indexed;
  return records;
}
