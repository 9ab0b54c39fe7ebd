// Bytes on their way to the targets' files.

import { ioError } from "#internal";

import { compressed } from "./compress.js";
import type { Job } from "./job.js";
import type { Plan } from "./plan.js";
import { reorders } from "./source.js";
import type { Piece, Target } from "./targets.js";

/** Each takes about 30 MB, and shuffling and deduplicating have a bound on memory to keep. */
const MOST_THREADS_WHEN_REORDERING = 4;

/** Each target's shards must come one after another. */
export async function writePieces(
  pieces: AsyncIterable<Piece>,
  targets: Target[],
  plan: Plan,
  job: Job,
): Promise<void> {
  const options = { ...plan.options };
  if (reorders(plan))
    options.threads = Math.min(options.threads ?? 1, MOST_THREADS_WHEN_REORDERING);
  const isPlain = targets.every(({ compression }) => compression === "none");
  let writing = Promise.resolve();
  try {
    // It waits only for the write before, so that the disk works while the next piece is made.
    for await (const { target, shard, bytes } of isPlain
      ? pieces
      : compressed(pieces, options, job)) {
      await writing;
      writing = target.output
        .write(shard, bytes)
        .catch((cause: unknown) => Promise.reject(ioError(cause, target.output.name)));
      writing.catch(() => undefined); // The next wait throws it.
    }
  } catch (error) {
    // After an abort, a stream that has stalled must not hold up the end.
    if (!job.signal?.aborted) await writing;
    throw error;
  }
  await writing;
}

export function writeFile(
  chunks: AsyncIterable<Uint8Array>,
  target: Target,
  plan: Plan,
  job: Job,
): Promise<void> {
  async function* pieces(): AsyncGenerator<Piece> {
    yield { target, shard: 0, bytes: new Uint8Array(0) }; // An output with no records is still made.
    for await (const bytes of chunks) yield { target, shard: 0, bytes };
  }
  return writePieces(pieces(), [target], plan, job);
}
