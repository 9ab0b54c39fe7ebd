// Workers that take tasks in any order, and whose events come back in the order of the tasks.

import { TensorwireError } from "../../base/errors.js";
import { platform } from "../../base/platform.js";
import { abortable } from "../../io/input.js";
import type { WorkerHandle } from "../../base/types/threads.js";
import type { Event, JobTask, Order, RangeTask, Report, Setup } from "./protocol.js";

/** One to work on and one in hand, so that a worker does not wait while the caller is busy. */
const TASKS_EACH = 2;

interface Member {
  worker: WorkerHandle<Order, Report>;
  unfinished: number;
}

export function errorOf({ error }: Event & { type: "failed" }): Error {
  return error instanceof Error ? error : new TensorwireError(error.code, error.reason, error);
}

/** Of a task, only `work` is sent. */
export class Pool<T extends { work: RangeTask | JobTask }> {
  private readonly members: Member[] = [];
  /** By id, in order, until their last event has been taken. */
  private readonly started = new Map<number, { task: T; member: Member; events: Event[] }>();
  private ids = 0;
  private failure: Error | undefined;
  private wake = (): void => undefined;

  /** With `tasksAThread`, for work of unknown size, it starts with two workers and gains one for so many tasks. */
  constructor(
    private readonly most: number,
    private readonly setup: Setup,
    private readonly tasks: AsyncIterator<T>,
    private readonly tasksAThread = 0,
  ) {}

  private get size(): number {
    const { most, ids, tasksAThread } = this;
    return tasksAThread > 0 ? Math.min(most, 2 + Math.floor(ids / tasksAThread)) : most;
  }

  /** The next event of the earliest task, or undefined after the last. */
  async next(signal: AbortSignal | undefined): Promise<{ task: T; event: Event } | undefined> {
    for (;;) {
      signal?.throwIfAborted();
      await this.assign();
      const [first] = this.started;
      if (!first) return undefined;
      const [id, { task, member, events }] = first;
      const event = events.shift();
      if (event?.type === "output") member.worker.postMessage(event.bytes);
      if (event?.type === "done" || event?.type === "failed") this.started.delete(id);
      if (event) return { task, event };
      if (this.failure) throw this.failure;
      // Only while someone waits do the workers keep the process alive.
      member.worker.ref();
      await abortable(new Promise<void>((resolve) => (this.wake = resolve)), signal);
      member.worker.unref();
    }
  }

  close(): void {
    for (const { worker } of this.members) worker.terminate();
  }

  private async assign(): Promise<void> {
    const least = (): Member =>
      this.members.reduce((a, b) => (b.unfinished < a.unfinished ? b : a));
    while (this.members.length < this.size || least().unfinished < TASKS_EACH) {
      // Where tasks come slower than they are done, results would otherwise pile up here.
      const [first] = this.started.values();
      if (first?.events.length && this.started.size >= this.size * TASKS_EACH) return;
      const next = await this.tasks.next();
      if (next.done) return;
      const member = this.members.length < this.size ? this.startMember() : least();
      const id = this.ids++;
      this.started.set(id, { task: next.value, member, events: [] });
      member.unfinished++;
      member.worker.postMessage({ id, ...next.value.work });
    }
  }

  private startMember(): Member {
    const member: Member = { worker: platform.startWorker!(this.setup), unfinished: 0 };
    member.worker.on("message", ({ id, events }) => {
      for (const event of events) {
        this.started.get(id)!.events.push(event);
        if (event.type === "done" || event.type === "failed") member.unfinished--;
      }
      this.wake();
    });
    for (const ending of ["error", "exit"] as const) {
      member.worker.on(ending, (cause) => {
        this.failure ??= cause instanceof Error ? cause : new Error("a worker thread stopped");
        this.wake();
      });
    }
    member.worker.unref();
    this.members.push(member);
    return member;
  }
}
