// One pass of the core's reader over some text files.
//
// Threads take blocks on the assumption that each begins with a row. Where that proves wrong, as
// inside a quoted cell, this thread reads the block again itself.

import {
  type BlockResult,
  callOn,
  currentCore,
  runInThreads,
  type TablePlan,
  type TextBlock,
  type TextSettings,
  toError,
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

export interface TextSource extends Pick<TextSettings, "csv" | "json"> {
  file: TextFile;
  /** The offset of its first row. */
  begin: number;
}

export interface Pass {
  observes: boolean;
  /** With this it encodes. */
  plan?: TablePlan;
  /** The numbers of the sources to read. By default, all. */
  files?: readonly number[];
}

/** With the block's offset in its file, and how much more of the stored file has been read. */
export type TextResult = BlockResult & { file: number; offset: number; bytesRead: number };

export interface TextJob {
  /** The same number has the same settings. */
  file: number;
  settings: TextSettings;
  block: TextBlock;
}

/** Keeps the core's reader from block to block of a file. */
export class BlockReader {
  private readonly core = currentCore();
  private open:
    { file: number; reader: InstanceType<BlockReader["core"]["TextReader"]> } | undefined;

  read({ file, settings, block }: TextJob): BlockResult {
    if (this.open?.file !== file) {
      this.delete();
      this.open = { file, reader: callOn(this.core, (core) => new core.TextReader(settings)) };
    }
    return callOn(this.core, () => this.open!.reader.read(block));
  }

  delete(): void {
    this.open?.reader.delete();
    this.open = undefined;
  }
}

interface Task extends Block {
  file: number;
  work: { job: { text?: TextJob } };
}

/** The text of a file that has not been used yet: where it begins, and how much of it has been tried. */
const restOf = (file: number, offset: number) => ({
  file,
  offset,
  pieces: [] as Uint8Array[],
  size: 0,
  tried: 0,
  state: 0,
  bytesRead: 0,
});

/** The rows before a bad one are given, and then that is thrown. */
export async function* readText(
  sources: readonly TextSource[],
  { observes, plan, files = [...sources.keys()] }: Pass,
  { job, options, rules }: Context,
): AsyncGenerator<TextResult> {
  const inputs = files.map((file) => sources[file]!.file.file.input);
  const mayEndEarly = plan !== undefined && (options.limit ?? Infinity) < Infinity;
  const threads = mayEndEarly ? 1 : threadsFor(inputs, BYTES_WORTH_A_THREAD, options);
  const misses = sources.map(() => 0);
  const jobOf = (file: number, text: Uint8Array, isLast: boolean, state: number): TextJob => {
    const { csv, json, file: own } = sources[file]!;
    const settings = { rules, plan, folders: own.file.folders, csv, json } as TextSettings;
    return { file, settings, block: { text, isLast, state, observes } };
  };
  async function* tasks(): AsyncGenerator<Task> {
    const size = options.splitBytes ?? (threads > 1 ? THREAD_BLOCK_BYTES : BLOCK_BYTES);
    for (const file of files) {
      const { file: text, begin } = sources[file]!;
      for await (const block of text.blocks(Math.min(size, THREAD_BLOCK_BYTES), begin)) {
        const isShared = threads > 1 && misses[file]! < MOST_MISSES;
        const work = { job: isShared ? { text: jobOf(file, block.text, block.isLast, 0) } : {} };
        yield { ...block, file, work };
      }
    }
  }
  async function* alone(): AsyncGenerator<[Task, { output: undefined }]> {
    for await (const task of tasks()) yield [task, { output: undefined }];
  }

  const reader = new BlockReader();
  const release = job.resources.add(() => reader.delete());
  const shared =
    threads > 1
      ? runInThreads<Task, BlockResult | undefined>(WORKER, tasks(), threads, job.signal)
      : undefined;
  let rest = restOf(-1, 0);
  try {
    for await (const [{ file, text, isLast, bytesRead }, outcome] of shared ?? alone()) {
      const source = sources[file]!;
      if (rest.file !== file) rest = restOf(file, source.begin);
      const { pieces, offset, state } = rest;
      let result =
        rest.size === 0 && state === 0 && "output" in outcome ? outcome.output : undefined;
      misses[file] = Math.max(misses[file]! + (result ? -1 : 1), 0);
      pieces.push(text);
      rest.size += text.length;
      // Doubling keeps the time for one long row in proportion to its length.
      if (!isLast && rest.size < Math.min(2 * rest.tried, LONGEST_ROW)) continue;
      const all = rest.size === text.length ? text : Buffer.concat(pieces.splice(0));
      try {
        result ??= reader.read(jobOf(file, all, isLast, state));
      } catch (error) {
        throw await source.file.faultAt(offset, error);
      }
      yield { ...result, file, offset, bytesRead: bytesRead - rest.bytesRead };
      const { used, fault } = result;
      if (fault) throw await source.file.faultAt(offset + used, toError(fault));
      const size = all.length - used;
      if (size >= LONGEST_ROW) {
        const reason = "the row has over 1 GiB of text; a closing quote may be missing";
        throw await source.file.faultAt(offset + used, new TensorwireError("LIMIT", reason));
      }
      const unused = { pieces: [all.subarray(used)], size, tried: size };
      rest = { file, offset: offset + used, ...unused, state: result.state, bytesRead };
      await job.pause();
    }
  } finally {
    release();
  }
}
