// Cutting files into splits that can be read apart, by threads or by other machines. Nothing marks
// where a record begins, and a payload may itself hold TFRecord frames, so there are two ways:
// walking the file from its start, which is exact; and guessing, which is quick but must be checked.

import { checkCount } from "../base/check.js";
import { invalid, TensorwireError } from "../base/errors.js";
import { isUrl, splitInput } from "../io/source.js";
import { type Block, blocksOf } from "./pipeline/blocks.js";
import { pumpOptions, type ReadOptions, type SourceOptions } from "./pipeline/options.js";
import { pumpAll } from "./pipeline/pump.js";
import { openForUse } from "./pipeline/open.js";
import type { Input } from "../base/types/io.js";
import type { Source, Split } from "../base/types/source.js";

export interface SplitOptions extends Omit<SourceOptions, "onDamage"> {
  /** About how large a split is. Default 128 MiB. */
  splitBytes?: number | undefined;
}

/** Whether it begins with an intact record, and is not compressed. */
export async function isPlain(input: Input, options: SourceOptions): Promise<boolean> {
  const { compression, maxRecordBytes } = options;
  try {
    const { files } = await pumpAll(
      [input],
      { compression, maxRecordBytes, limit: 1 },
      { sink: (core, settings) => core.discardSink(settings) },
    );
    return files[0]!.compression === "none";
  } catch (error) {
    if (error instanceof TensorwireError) return false;
    throw error;
  }
}

async function walk(
  input: Input,
  file: string,
  splitBytes: number,
  options: SplitOptions,
): Promise<Split[]> {
  const starts: Pick<Block, "begin" | "record">[] = [{ begin: 0, record: 0 }];
  try {
    const whole = { ...options, where: undefined, onDamage: undefined, skip: 0, limit: Infinity };
    for await (const blocks of blocksOf([input], whole)) {
      for (const block of blocks)
        if (block.begin - starts.at(-1)!.begin >= splitBytes) starts.push(block);
    }
  } catch (error) {
    // From damage on, it is one split, whose reader deals with it as it would in the whole file.
    if (!(error instanceof TensorwireError) || error.record === undefined) throw error;
  }
  return starts.map(({ begin, record }, i) => ({
    file,
    begin,
    end: starts[i + 1]?.begin ?? input.size!,
    record,
  }));
}

/**
 * Sources that together have each record once, in order. A large plain file is read through, and cut
 * at records. Any other file, and a URL, is one split.
 */
export async function planSplits(source: Source, options: SplitOptions = {}): Promise<Split[]> {
  pumpOptions(options);
  const splitBytes = checkCount(options.splitBytes ?? 2 ** 27, "splitBytes", 1);
  const splits: Split[] = [];
  for (const input of await openForUse(source, options, "never")) {
    if (input.whole) {
      splits.push(input.source as Split);
      continue;
    }
    const file =
      input.path ?? (isUrl(input.source) ? String(input.source as string | URL) : undefined);
    if (file === undefined)
      throw invalid("only files and addresses can be split", { file: input.name });
    const divides =
      input.path !== undefined && input.size! > splitBytes && (await isPlain(input, options));
    const length = input.expectedRecords !== undefined && { records: input.expectedRecords };
    if (!divides) splits.push({ file, begin: 0, end: null, record: 0, ...length });
    else for (const split of await walk(input, file, splitBytes, options)) splits.push(split);
  }
  return splits;
}

async function firstFrameFrom(input: Input, begin: number, options: ReadOptions): Promise<number> {
  const rest = splitInput(input, { begin, end: null, record: 0 });
  const { maxRecordBytes, signal } = options;
  const search = {
    compression: "none",
    onDamage: () => undefined,
    limit: 1,
    maxRecordBytes,
    signal,
  } as const;
  for await (const [block] of blocksOf([rest], search)) return block!.begin;
  return input.size!;
}

/**
 * Ranges of a plain file, each ending at the first thing past `splitBytes()` that looks like a frame.
 * One that begins at a record and reads with no fault proves that the next begins at one
 * too, since a frame inside a payload would leave the record around it cut. Nothing from a range
 * may be used until all before it have been read so. Records are numbered from 0 in each.
 */
export async function* guessSplits(
  input: Input,
  splitBytes: () => number,
  options: ReadOptions,
): AsyncGenerator<Split> {
  for (let begin = 0; begin < input.size!;) {
    const least = begin + splitBytes();
    const end = least >= input.size! ? input.size! : await firstFrameFrom(input, least, options);
    yield { file: input.path!, begin, end, record: 0 };
    begin = end;
  }
}
