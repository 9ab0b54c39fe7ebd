// One pass of the core's reader over some text files.
//
// Threads take blocks on the assumption that each begins with a row. Where that proves wrong, as
// inside a quoted cell, or where a thread finds a fault, this thread reads the block again itself.

import {
  type BlockResult,
  callOn,
  currentCore,
  runInThreads,
  type TextBlock,
  type TextSettings,
} from "#internal";
import { TensorwireError } from "tensorwire";
import { threadsFor, WORKER } from "../threads.js";
import type { Context } from "./common.js";
import type { Block, TextFile } from "./text-file.js";

const BLOCK_BYTES = 2 ** 18;
const THREAD_BLOCK_BYTES = 2 ** 21;
const BYTES_WORTH_A_THREAD = 2 ** 24;
const LONGEST_ROW = 2 ** 30;
/** After so many more wrong assumptions than right ones, the threads get no more of a file. */
const MOST_MISSES = 4;

export interface TextSource {
  file: TextFile;
  /** The offset of its first row. */
  begin: number;
  settings: TextSettings;
}

/** With the block's offset in its source. */
export type TextResult = BlockResult & { source: number; offset: number };

type Purpose = Pick<TextBlock, "observes" | "skip" | "end">;

export interface TextJob {
  /** The same number has the same settings. */
  source: number;
  settings: TextSettings;
  block: TextBlock;
}

/** Keeps the core's reader from block to block of a source. */
export class BlockReader {
  private readonly core = currentCore();
  private open:
    { source: number; reader: InstanceType<BlockReader["core"]["TextReader"]> } | undefined;

  read({ source, settings, block }: TextJob): BlockResult {
    if (this.open?.source !== source) {
      this.delete();
      this.open = { source, reader: callOn(this.core, (core) => new core.TextReader(settings)) };
    }
    return callOn(this.core, () => this.open!.reader.read(block));
  }

  delete(): void {
    this.open?.reader.delete();
    this.open = undefined;
  }
}

interface Task extends Block {
  source: number;
  work: { job: { text?: TextJob } };
}

export async function* readText(
  sources: readonly TextSource[],
  { observes, skip, end }: Purpose,
  { job, options }: Context,
): AsyncGenerator<TextResult> {
  const inputs = sources.map(({ file }) => file.file.input);
  const isWhole = skip === 0 && (end === 0 || end === Infinity);
  const threads = isWhole ? threadsFor(inputs, BYTES_WORTH_A_THREAD, options) : 1;
  const misses = sources.map(() => 0);
  let rows = 0;
  const jobOf = (source: number, text: Uint8Array, isLast: boolean, state: number): TextJob => {
    const window = {
      skip: Math.max(skip - rows, 0),
      end: Math.min(Math.max(end - rows, 0), 2 ** 53),
    };
    return {
      source,
      settings: sources[source]!.settings,
      block: { text, isLast, state, observes, ...window },
    };
  };
  async function* tasks(): AsyncGenerator<Task> {
    const size = options.splitBytes ?? (threads > 1 ? THREAD_BLOCK_BYTES : BLOCK_BYTES);
    for (const [source, { file, begin }] of sources.entries()) {
      for await (const block of file.blocks(Math.min(size, THREAD_BLOCK_BYTES), begin)) {
        const isShared = threads > 1 && misses[source]! < MOST_MISSES;
        yield {
          ...block,
          source,
          work: { job: isShared ? { text: jobOf(source, block.text, block.isLast, 0) } : {} },
        };
      }
    }
  }
  async function* alone(): AsyncGenerator<[Task, { output: undefined }]> {
    for await (const task of tasks()) yield [task, { output: undefined }];
  }

  const reader = job.resources.hold(new BlockReader());
  const shared =
    threads > 1
      ? runInThreads<Task, BlockResult | undefined>(WORKER, tasks(), threads, job.signal)
      : undefined;
  // What has not been used yet: where it begins, and how much of it has been tried.
  let rest = { source: -1, pieces: [] as Uint8Array[], size: 0, tried: 0, offset: 0, state: 0 };
  for await (const [{ source, text, isLast, bytesRead }, outcome] of shared ?? alone()) {
    const { file, begin } = sources[source]!;
    if (rest.source !== source)
      rest = { source, pieces: [], size: 0, tried: 0, offset: begin, state: 0 };
    const { pieces, offset, state } = rest;
    let result = rest.size === 0 && state === 0 && "output" in outcome ? outcome.output : undefined;
    misses[source] = Math.max(misses[source]! + (result ? -1 : 1), 0);
    pieces.push(text);
    rest.size += text.length;
    // Doubling keeps the time for one long row in proportion to its length.
    if (!isLast && rest.size < Math.min(2 * rest.tried, LONGEST_ROW)) continue;
    const all = rest.size === text.length ? text : Buffer.concat(pieces.splice(0));
    try {
      result ??= reader.read(jobOf(source, all, isLast, state));
      if (all.length - result.used >= LONGEST_ROW)
        throw new TensorwireError(
          "LIMIT",
          "the row has over 1 GiB of text; a closing quote may be missing",
          { offset: result.used },
        );
    } catch (error) {
      throw error instanceof TensorwireError
        ? await file.faultAt(offset + (error.offset ?? 0), error)
        : error;
    }
    const size = all.length - result.used;
    rest = {
      source,
      pieces: [all.subarray(result.used)],
      size,
      tried: size,
      offset: offset + result.used,
      state: result.state,
    };
    rows += result.rows;
    options.onProgress?.({
      file: file.name,
      bytes: bytesRead,
      totalBytes: inputs[source]!.size,
      records: rows,
    });
    yield { ...result, source, offset };
    if (end > 0 && rows >= end) break;
    await job.pause();
  }
  reader.delete();
}
