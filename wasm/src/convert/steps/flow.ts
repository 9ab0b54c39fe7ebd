// What passes from step to step of a conversion.

import { CHANGED, type Chunk, Spill } from "#internal";
import { TensorwireError } from "tensorwire";
import type { Job } from "../job.js";

/** Records in order. They can be gone through once. */
export interface Flow {
  chunks: AsyncIterable<Chunk>;
  /** How many there will be, if that can be known without holding them. */
  count?: (() => Promise<number>) | undefined;
  /** Asks the source to end soon. The chunks must still be gone through to their end. */
  stop?: (() => void) | undefined;
}

export type Step = (flow: Flow) => Flow | Promise<Flow>;

/** `look` is shown each chunk on its way. */
export async function spillAll(
  chunks: AsyncIterable<Chunk>,
  job: Job,
  look?: (chunk: Chunk) => void,
): Promise<Spill> {
  const spill = new Spill(job);
  for await (const chunk of chunks) {
    look?.(chunk);
    spill.add(chunk);
  }
  return spill;
}

/** The records, and their number before the first: from a pass of its own if it can be, or else by holding them. */
export async function counted(
  flow: Flow,
  job: Job,
): Promise<{ chunks: AsyncIterable<Chunk>; total: number }> {
  if (!flow.count) {
    const spill = await spillAll(flow.chunks, job);
    return { chunks: spill.drain(), total: spill.records };
  }
  const total = await flow.count();
  async function* chunks(): AsyncGenerator<Chunk> {
    let left = total;
    for await (const chunk of flow.chunks) {
      if ((left -= chunk.length) < 0) break;
      yield chunk;
    }
    if (left !== 0) throw new TensorwireError("IO", CHANGED, { file: "an input" });
  }
  return { chunks: chunks(), total };
}
