// Divides records among the parts of a split. Each part keeps their order.

import { call, type Chunk, take } from "#internal";
import type { Job } from "../job.js";
import type { Plan } from "../plan.js";
import { drawing } from "./draws.js";
import { counted, type Flow, spillAll } from "./flow.js";

export interface Divided {
  pieces: AsyncIterable<[part: number, chunk: Chunk]>;
  /** How many records each part will have, if that was asked for. */
  counts: number[] | undefined;
}

/** The part of each record. */
type PartsOf = (chunk: Chunk) => Uint32Array;

async function* deal(chunks: AsyncIterable<Chunk>, partsOf: PartsOf): Divided["pieces"] {
  for await (const chunk of chunks) {
    const positions: (number[] | undefined)[] = [];
    const parts = partsOf(chunk);
    for (let i = 0; i < chunk.length; i++) (positions[parts[i]!] ??= []).push(i);
    for (const [part, own] of positions.entries())
      if (own) yield [part, own.length === chunk.length ? chunk : take(chunk, own)];
  }
}

/** Without a split, all go to part 0. */
export async function divide(flow: Flow, plan: Plan, job: Job): Promise<Divided> {
  const shares = plan.parts.map(({ share }) => share);
  const needsCounts = plan.options.shards !== undefined;
  if (shares.length === 0) {
    const { chunks, total } = needsCounts ? await counted(flow, job) : { ...flow, total: 0 };
    return {
      pieces: deal(chunks, ({ length }) => new Uint32Array(length)),
      counts: needsCounts ? [total] : undefined,
    };
  }
  if (plan.group.length === 0) {
    const { chunks, total } = await counted(flow, job);
    const counts = call((core) => core.exactCounts(shares, total));
    const draw = drawing({ seed: plan.seed, counts }, job);
    return { pieces: deal(chunks, ({ length }) => draw(length)), counts };
  }
  const partsOf: PartsOf = ({ keys }) => call((core) => core.partsOfGroups(shares, keys));
  if (!needsCounts) return { pieces: deal(flow.chunks, partsOf), counts: undefined };
  const counts = shares.map(() => 0);
  async function* counting(): AsyncGenerator<Chunk> {
    for await (const chunk of flow.chunks) {
      for (const part of partsOf(chunk)) counts[part]!++;
      yield chunk;
    }
  }
  return { pieces: deal((await spillAll(counting(), job)).drain(), partsOf), counts };
}
