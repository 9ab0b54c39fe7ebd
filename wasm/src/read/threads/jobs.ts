// Work other than reading TFRecord, in the same workers.

import { platform } from "../../base/platform.js";
import { errorOf, Pool } from "./pool.js";
import type { JobTask } from "./protocol.js";

/**
 * Gives each task's job to the module's default export, and yields what that yields, in the order of
 * the tasks. Buffers in an output are moved, not copied. Undefined where there are no workers.
 */
export function runInThreads<T extends { work: JobTask }, Output>(
  module: URL,
  tasks: AsyncIterator<T>,
  threads: number,
  signal: AbortSignal | undefined,
  tasksAThread?: number,
): AsyncGenerator<[task: T, outcome: { output: Output } | { error: Error }]> | undefined {
  async function* outcomes(): AsyncGenerator<[T, { output: Output } | { error: Error }]> {
    const setup = { reader: module.href, options: {}, skipDamage: false };
    const pool = new Pool(threads, setup, tasks, tasksAThread);
    try {
      for (let next; (next = await pool.next(signal));) {
        const { task, event } = next;
        if (event.type === "output") yield [task, { output: event.value as Output }];
        else if (event.type === "failed") yield [task, { error: errorOf(event) }];
      }
    } finally {
      pool.close();
      await tasks.return?.();
    }
  }
  return platform.startWorker && outcomes();
}
