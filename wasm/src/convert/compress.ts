// Compresses each file as one stream, in parts that threads share (core/record/deflater.h).

import { call, callOn, COMPRESSIONS, currentCore, runInThreads } from "#internal";
import type { ThreadOptions } from "tensorwire";
import type { Job } from "./job.js";
import type { Piece, Target } from "./targets.js";
import { WORKER } from "./threads.js";

/** So that even the largest record passes through the module in little memory. */
const SLICE_SIZE = 2 ** 20;
/** Compressing this much takes about as long as starting a thread. */
const BYTES_BEFORE_THREADS = 2 ** 21;
const PARTS_WORTH_A_THREAD = 8;

/** What is left to do for a piece. One of a plain file needs nothing. */
export interface DeflateJob {
  deflate?: Uint8Array;
}
type Task = Piece & { work: { job: DeflateJob } };

export const deflate = (parts: Uint8Array): Uint8Array => call((core) => core.deflateParts(parts));

/** One shard's stream. */
class Stream {
  private readonly core = currentCore();
  private readonly cutter;
  private readonly release;

  constructor(
    readonly target: Target,
    readonly shard: number,
    job: Job,
  ) {
    const compression = COMPRESSIONS.indexOf(target.compression);
    this.cutter = callOn(this.core, (core) => new core.PartCutter(compression));
    this.release = job.resources.add(() => this.cutter.delete());
  }

  *add(content: Uint8Array): Generator<Task> {
    for (let at = 0; at < content.length; at += SLICE_SIZE)
      yield* this.cut(content.subarray(at, at + SLICE_SIZE), false);
  }

  *finish(): Generator<Task> {
    yield* this.cut(new Uint8Array(0), true);
    this.release();
  }

  private *cut(content: Uint8Array, last: boolean): Generator<Task> {
    const { target, shard } = this;
    const bytes = callOn(this.core, () => this.cutter.add(content, last));
    if (bytes.length > 0) yield { target, shard, bytes, work: { job: { deflate: bytes } } };
  }
}

async function* tasksFor(pieces: AsyncIterable<Piece>, job: Job): AsyncGenerator<Task> {
  const streams = new Map<Target, Stream>();
  for await (const piece of pieces) {
    const { target, shard, bytes } = piece;
    if (target.compression === "none") {
      yield { ...piece, work: { job: {} } };
      continue;
    }
    let stream = streams.get(target);
    if (stream?.shard !== shard) {
      yield* stream?.finish() ?? [];
      streams.set(target, (stream = new Stream(target, shard, job)));
    }
    yield* stream.add(bytes);
  }
  for (const stream of streams.values()) yield* stream.finish();
}

/** The pieces as their targets store them. The bytes are the same for any number of threads. */
export async function* compressed(
  pieces: AsyncIterable<Piece>,
  { threads = 1, splitBytes }: ThreadOptions,
  job: Job,
): AsyncGenerator<Piece> {
  const tasks = tasksFor(pieces, job);
  const shared =
    threads > 1 &&
    runInThreads<Task, Uint8Array | undefined>(
      WORKER,
      tasks,
      threads,
      job.signal,
      PARTS_WORTH_A_THREAD,
    );
  let bytesAlone = splitBytes ? 0 : BYTES_BEFORE_THREADS;
  for await (const task of tasks) {
    const parts = task.work.job.deflate;
    yield { ...task, bytes: parts ? deflate(parts) : task.bytes };
    if (!shared || (bytesAlone -= parts?.length ?? 0) > 0) continue;
    // The threads take all the tasks that are left.
    for await (const [other, outcome] of shared) {
      if ("error" in outcome) throw outcome.error;
      yield { ...other, bytes: outcome.output ?? other.bytes };
    }
  }
}
