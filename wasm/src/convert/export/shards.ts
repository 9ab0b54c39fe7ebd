// Each shard of an export is a whole file of its own, so it is exported as if it were a part of a split.

import { callOn, type Chunk, currentCore, shardPlan, Spill } from "#internal";
import type { Job } from "../job.js";
import { type Plan, shardsOf } from "../plan.js";
import { dealt, type Divided } from "../steps/split.js";
import type { Target } from "../targets.js";

export interface Shard {
  /** The position of its part. */
  part: number;
  target: Target;
  chunks: () => AsyncIterable<Chunk>;
}

const shardOf = (target: Target, shard: number): Target => ({
  ...target,
  output: { ...target.output, write: (_, bytes) => target.output.write(shard, bytes) },
});

/** Puts all the records into a temporary file. An output that is not sharded is one shard. */
export async function spillShards(
  { pieces, counts }: Divided,
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<Shard[]> {
  const core = currentCore();
  const dealers = targets.map((_, part) => {
    const shards = shardPlan(shardsOf(plan, counts?.[part]));
    return job.resources.hold(callOn(core, () => new core.ShardDealer(shards)));
  });
  const shardCounts = targets.map(() => plan.options.shards ?? 1);
  const pileOf = (part: number, shard: number): number => shard * targets.length + part;
  const spill = new Spill(job);
  for await (const [part, chunk] of pieces) {
    const shards = callOn(core, () => dealers[part]!.next(chunk.offsets));
    for (const [shard, own] of dealt(chunk, shards)) {
      spill.add(own, pileOf(part, shard));
      shardCounts[part] = Math.max(shardCounts[part]!, shard + 1);
    }
  }
  return targets.flatMap((target, part) =>
    Array.from({ length: shardCounts[part]! }, (_, shard) => ({
      part,
      target: shardOf(target, shard),
      chunks: () => spill.read(pileOf(part, shard)),
    })),
  );
}
