import { checkCount } from "../base/check.js";
import { CHANGED, invalid, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import { countWhere, lastWhere } from "../base/search.js";
import { type CoreArray, stringsOf } from "../engine/array.js";
import { makeSeekable } from "../io/seekable.js";
import { splitInput } from "../io/source.js";
import { type Block as FileBlock, blocksOf } from "./pipeline/blocks.js";
import {
  type Compression,
  maxRetriesOf,
  pumpOptions,
  type SourceOptions,
} from "./pipeline/options.js";
import { refuseIgnored } from "./pipeline/option-names.js";
import { pumpBatches } from "./pipeline/pump.js";
import { openSource } from "./pipeline/open.js";
import type { Input, RestartPoint } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";
import { blocksInFooters } from "./footers.js";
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

interface Block extends FileBlock {
  /** That of its first record, among the intact ones of all the files. */
  index: number;
  /** The same for blocks with no damage, and no file's end, between them. */
  run: number;
}

/** Reads on through one block of a plain file, or through the rest of a compressed file. */
interface Cursor {
  batches: AsyncGenerator<CoreArray>;
  batch: CoreArray | undefined;
  /** The index of the batch's first record. */
  index: number;
  reaches: (block: Block) => boolean;
}

const START: RestartPoint = { stored: 0, plain: 0, state: new Uint8Array(0) };

export class IndexedFiles implements RecordFile {
  length = 0;
  compression: Compression | "mixed" = "none";
  readonly indexed: Promise<void>;
  private readonly blocks: Block[] = [];
  /** For each file that has been reached. */
  private readonly files: { compression: Compression; restarts: RestartPoint[] }[] = [];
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
    const { files, blocks } = this;
    const { onDamage, compression } = this.options;
    const listed =
      (onDamage ?? compression) === undefined && (await blocksInFooters(this.inputs, this.options));
    if (listed) {
      for (const { file, stored, begin } of listed) {
        files[file] ??= { compression: "array_record", restarts: [] };
        files[file].restarts.push({ stored, plain: begin, state: START.state });
      }
    }
    const found = listed
      ? [listed]
      : blocksOf(
          this.inputs,
          { ...this.options, where: undefined, skip: 0, limit: Infinity },
          {
            onCompression: (file, compression) =>
              (files[file] = { restarts: [START], ...files[file], compression }),
            onRestartPoint: (file, point) => files[file]!.restarts.push(point),
          },
        );
    for await (const next of found) {
      if (this.closed) return;
      for (const block of next) {
        const { compression } = files[block.file]!;
        const isSame = this.length === 0 || this.compression === compression;
        this.compression = isSame ? compression : "mixed";
        const last = blocks.at(-1);
        const follows = last?.file === block.file && last.end === block.begin;
        blocks.push(
          Object.assign(block, { index: this.length, run: follows ? last.run : blocks.length }),
        );
        this.length += block.records;
      }
    }
  }

  /** The index of a file's record. Undefined if it is damaged, or not indexed yet. */
  indexOf(file: number, record: number): number | undefined {
    const block = lastWhere(
      this.blocks,
      (one) => one.file < file || (one.file === file && one.record <= record),
    );
    const isInside = block?.file === file && record < block.record + block.records;
    return isInside ? block.index + record - block.record : undefined;
  }

  /** The record's file, and how many intact records that has before it. */
  placeOf(index: number): { file: number; before: number; compression: Compression } {
    const { file } = this.blockOf(index);
    const first = this.blocks[countWhere(this.blocks, (one) => one.file < file)]!;
    return { file, before: index - first.index, compression: this.files[file]!.compression };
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
    return lastWhere(this.blocks, (block) => block.index <= index)!;
  }

  private restartFor({ file, begin }: Block): RestartPoint {
    return lastWhere(this.files[file]!.restarts, ({ plain }) => plain <= begin)!;
  }

  private seek(block: Block): Cursor {
    const { compression } = this.files[block.file]!;
    const input = this.inputs[block.file]!;
    const { maxRecordBytes, maxRetries } = this.options;
    const options = { maxRecordBytes, maxRetries, compression };
    const cursor = { batch: undefined, index: block.index };
    if (compression === "none") {
      const batches = pumpBatches([splitInput(input, block)], options, RECORDS);
      return { ...cursor, batches, reaches: (other) => other === block };
    }
    const restart = this.restartFor(block);
    const rest: Input = {
      name: input.name,
      size: undefined,
      seekable: false,
      start: { begin: block.begin, record: block.record, restart },
      open: (_, retries) =>
        input.open({ begin: restart.stored, end: input.size ?? Infinity }, retries),
    };
    // A stream may be damaged between two records, and that has been reported already.
    const onDamage = this.options.onDamage && ((): void => undefined);
    return {
      ...cursor,
      batches: pumpBatches([rest], { ...options, onDamage }, RECORDS),
      reaches: (other) =>
        other.run === block.run &&
        this.restartFor(other).plain <= this.blockOf(this.cursor!.index).end,
    };
  }

  private async dropCursor(): Promise<void> {
    await this.cursor?.batches.return(undefined);
    this.cursor = undefined;
  }
}

/** Inputs that can be read in ranges: those that cannot are copied. */
export async function seekableInputs(
  inputs: readonly Input[],
  options: SourceOptions,
): Promise<Input[]> {
  const retry = { maxRetries: maxRetriesOf(options), signal: options.signal };
  const seekable: Input[] = [];
  for (const input of inputs) seekable.push(await makeSeekable(input, retry));
  return seekable;
}

/**
 * Reads the source once to index it, and then gives any record by number. In a compressed file, a
 * jump costs decompressing about 8 MiB at most. Of ArrayRecord it reads only the file's own index, unless there is an `onDamage`.
 */
export async function openRecords(source: Source, options: OpenOptions = {}): Promise<RecordFile> {
  pumpOptions(options);
  refuseIgnored(options, "openRecords", ["where", "shard"]);
  const records = new IndexedFiles(
    await seekableInputs(await openSource(source, options, "never"), options),
    options,
  );
  if (!options.background) await records.indexed;
  return records;
}
