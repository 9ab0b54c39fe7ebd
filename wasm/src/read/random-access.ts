import { checkCount } from "../check.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import { invalid, ioError, TensorwireError } from "../errors.js";
import { blobInput } from "../io/chunks.js";
import type { Input } from "../io/input.js";
import { type Source, toInputs } from "../io/source.js";
import { pumpOptions, type SourceOptions } from "./options.js";
import { type FileReport, pumpAll, pumpBatches } from "./pump.js";
import { RECORDS } from "./records.js";

export interface RecordFile {
  /** How many intact records there are, in all the files. */
  readonly length: number;
  /** Reads one record, and checks its CRCs again. */
  get(index: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

/** Neighbouring records of one file (core/record/record_index.h). `index` is that of the first. */
interface Block {
  file: number;
  begin: number;
  end: number;
  record: number;
  index: number;
}

/** Reads on through one block of a plain file, or through the rest of a compressed file. */
interface Cursor {
  batches: AsyncGenerator<CoreArray>;
  batch: CoreArray | undefined;
  /** The index of the batch's first record, and of the first that this cursor will not reach. */
  index: number;
  end: number;
}

/** A stream can be read only once, so it is kept in memory. */
async function makeSeekable(input: Input, signal: AbortSignal | undefined): Promise<Input> {
  if (input.seekable) return input;
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const stream = input.open();
  try {
    for (let size = -1; size !== 0 && !signal?.aborted;) {
      let part = new Uint8Array(0);
      size = await stream.read((wanted) => (part = new Uint8Array(wanted)));
      parts.push(part.subarray(0, size));
    }
  } catch (cause) {
    throw ioError(cause, input.name);
  } finally {
    stream.close();
  }
  return blobInput(new Blob(parts), input.name);
}

class IndexedFiles implements RecordFile {
  readonly length: number = 0;
  private readonly blocks: Block[] = [];
  private cursor: Cursor | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private closed = false;

  constructor(
    private readonly inputs: Input[],
    private readonly files: FileReport[],
    private readonly options: SourceOptions,
    table: Float64Array,
  ) {
    for (let at = 0; at < table.length; at += 5) {
      const begin = table[at + 1]!;
      this.blocks.push({
        file: table[at]!,
        begin,
        end: begin + table[at + 2]!,
        record: table[at + 3]!,
        index: this.length,
      });
      this.length += table[at + 4]!;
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
    if (!this.cursor || index < this.cursor.index || index >= this.cursor.end) {
      await this.dropCursor();
      this.cursor = this.seek(index);
    }
    const { cursor } = this;
    while (!cursor.batch || index >= cursor.index + cursor.batch.length) {
      const next = await cursor.batches.next();
      if (next.done) {
        const file = this.files[this.blocks[this.blockOf(index)]!.file]!.file;
        throw new TensorwireError("IO", "the file has changed since it was opened", { file });
      }
      cursor.index += cursor.batch?.length ?? 0;
      cursor.batch = next.value;
    }
    return stringsOf(cursor.batch, index - cursor.index, index - cursor.index + 1)[0]!.slice();
  }

  private blockOf(index: number): number {
    let [low, high] = [0, this.blocks.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.blocks[middle]!.index <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  private seek(index: number): Cursor {
    const at = this.blockOf(index);
    const block = this.blocks[at]!;
    const { compression, records } = this.files[block.file]!;
    const inputs = (): Input[] => [this.inputs[block.file]!];
    const options = { maxRecordBytes: this.options.maxRecordBytes, compression };
    if (compression === "none") {
      const batches = pumpBatches(inputs, options, { ...RECORDS, range: block });
      return {
        batches,
        batch: undefined,
        index: block.index,
        end: this.blocks[at + 1]?.index ?? this.length,
      };
    }
    // Compressed data can only be read from its start. Its damage has been reported already.
    const first = this.files.slice(0, block.file).reduce((sum, file) => sum + file.records, 0);
    const onDamage = this.options.onDamage && ((): void => undefined);
    const batches = pumpBatches(
      inputs,
      { ...options, onDamage, skip: block.index - first },
      RECORDS,
    );
    return { batches, batch: undefined, index: block.index, end: first + records };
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
export async function openRecords(
  source: Source,
  options: SourceOptions = {},
): Promise<RecordFile> {
  pumpOptions(options);
  const inputs: Input[] = [];
  for (const input of toInputs(source)) inputs.push(await makeSeekable(input, options.signal));
  const { output, files } = await pumpAll(
    inputs,
    { ...options, skip: 0, limit: Infinity },
    (core) => core.indexSink(),
  );
  return new IndexedFiles(inputs, files, options, output);
}
