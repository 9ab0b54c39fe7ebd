// Divides records among the parts of a split. Each part keeps their order.

import { call, callOn, type Chunk, currentCore, take } from "#internal";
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

/** The records of a chunk, by the part that each is given. */
export function dealt(chunk: Chunk, parts: Uint32Array): [part: number, chunk: Chunk][] {
  const positions: number[][] = [];
  for (let i = 0; i < chunk.length; i++) (positions[parts[i]!] ??= []).push(i);
  return Object.entries(positions).map(([part, own]) => [
    Number(part),
    own.length === chunk.length ? chunk : take(chunk, own),
  ]);
}

async function* deal(chunks: AsyncIterable<Chunk>, partsOf: PartsOf): Divided["pieces"] {
  for await (const chunk of chunks) yield* dealt(chunk, partsOf(chunk));
}

async function stratify(flow: Flow, shares: number[], seed: number, job: Job): Promise<Divided> {
  const core = currentCore();
  const strata = job.resources.hold(callOn(core, () => new core.Strata(shares, seed)));
  const held = await spillAll(flow.chunks, job, ({ keys }) =>
    callOn(core, () => strata.count(keys)),
  );
  const counts = callOn(core, () => strata.settle());
  return {
    pieces: deal(held.drain(), ({ keys }) => callOn(core, () => strata.next(keys))),
    counts,
  };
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
  if (plan.options.stratify !== undefined) return stratify(flow, shares, plan.seed, job);
  const partsOf: PartsOf = ({ keys }) => call((core) => core.partsOfGroups(shares, keys));
  if (!needsCounts) return { pieces: deal(flow.chunks, partsOf), counts: undefined };
  const counts = shares.map(() => 0);
  const count = (chunk: Chunk): void => partsOf(chunk).forEach((part) => counts[part]!++);
  return { pieces: deal((await spillAll(flow.chunks, job, count)).drain(), partsOf), counts };
}
