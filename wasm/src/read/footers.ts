// The index that an ArrayRecord file carries, which saves reading it through (core/record/array_record.h).

import { coreLimits } from "../base/limits.js";
import type { Input } from "../base/types/io.js";
import { call } from "../engine/runtime.js";
import { chunksOf } from "../io/input.js";
import type { Block } from "./pipeline/blocks.js";
import { maxRetriesOf, type SourceOptions } from "./pipeline/options.js";

/** Reading can begin at the byte `stored`. */
export type StoredBlock = Block & { stored: number };

async function tableOf(input: Input, options: SourceOptions): Promise<Float64Array | undefined> {
  const { size } = input;
  if (size === undefined || input.start || input.whole) return undefined;
  const file = { size, maxRecordBytes: coreLimits(options).maxRecordBytes };
  const retry = { maxRetries: maxRetriesOf(options), signal: options.signal };
  for (let tail = new Uint8Array(0); ;) {
    const answer = call((core) => core.arrayRecordIndex(tail, file));
    if (typeof answer !== "number") return answer;
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    for await (const chunk of chunksOf(input, retry, { begin: size - answer, end: size }))
      chunks.push(chunk);
    tail = new Uint8Array(await new Blob(chunks).arrayBuffer());
    if (tail.length !== answer) return undefined;
  }
}

/** Undefined unless every input has a sound one, with as many records as any metadata says. */
export async function blocksInFooters(
  inputs: readonly Input[],
  options: SourceOptions,
): Promise<StoredBlock[] | undefined> {
  const blocks: StoredBlock[] = [];
  for (const [file, input] of inputs.entries()) {
    const table = await tableOf(input, options);
    if (!table) return undefined;
    let total = 0;
    for (let at = 0; at < table.length; at += 5) {
      const [stored = 0, begin = 0, size = 0, record = 0, records = 0] = table.subarray(at, at + 5);
      blocks.push({ file, stored, begin, end: begin + size, record, records });
      total += records;
    }
    if (total !== (input.expectedRecords ?? total)) return undefined;
  }
  return blocks;
}
