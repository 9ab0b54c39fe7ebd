// Some of the records, in their order: a window, or a random sample.

import { type Chunk, select } from "#internal";
import type { Job } from "../job.js";
import { drawing } from "./draws.js";
import { counted, type Flow } from "./flow.js";

export function window({ chunks, count, stop }: Flow, skip = 0, limit = Infinity): Flow {
  async function* within(): AsyncGenerator<Chunk> {
    let number = 0;
    for await (const chunk of chunks) {
      yield select(chunk, (i) => number + i >= skip && number + i < skip + limit);
      if ((number += chunk.length) < skip + limit) continue;
      if (!stop) return;
      stop();
    }
  }
  return {
    chunks: within(),
    count: count && (async () => Math.min(Math.max((await count()) - skip, 0), limit)),
  };
}

/** Exactly that fraction or number of the records, each choice as likely as any other. */
export async function sample(flow: Flow, size: number, seed: number, job: Job): Promise<Flow> {
  const { chunks, total } = await counted(flow, job);
  const count = size < 1 ? Math.round(size * total) : Math.min(size, total);
  const draw = drawing({ seed, wanted: count, total }, job);
  async function* drawn(): AsyncGenerator<Chunk> {
    for await (const chunk of chunks) {
      const isDrawn = draw(chunk.length);
      yield select(chunk, (i) => isDrawn[i] === 1);
    }
  }
  return { chunks: drawn(), count: () => Promise.resolve(count) };
}
