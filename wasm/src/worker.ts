// A worker thread: it reads the splits that it is given, or does the jobs, one after another.

import { parentPort, workerData } from "node:worker_threads";
import "./node.js";
import { invalid, type TensorwireError } from "./base/errors.js";
import { fileInput } from "./io/disk/input.js";
import { asSource, splitInput } from "./io/source.js";
import type { PayloadOptions } from "./read/pipeline/options.js";
import type { Part } from "./read/pipeline/context.js";
import { BATCHES } from "./read/batches.js";
import { CSV_LINES } from "./read/csv-lines.js";
import { FRAMES, STEPS } from "./read/frames.js";
import { JSON_LINES } from "./read/json-lines.js";
import { RECORD_BATCHES } from "./read/records.js";
import { SCAN } from "./read/scan.js";
import { inferSchema, SUMMARY } from "./read/schema.js";
import { TABLES } from "./read/tables.js";
import { PROFILE } from "./stats/profile.js";
import { moduleReader } from "./read/threads/module-reader.js";
import type {
  Event,
  JobTask,
  Order,
  RangeTask,
  Reader,
  Setup,
  Task,
} from "./read/threads/protocol.js";
import type { ThreadOptions } from "./read/threads/spread.js";
import type { Input } from "./base/types/io.js";

/** How far a worker may run ahead of the caller. */
const MOST_UNUSED_BYTES = 2 ** 25;

const port = parentPort!;
const setup = workerData as Setup;
const own = [
  BATCHES,
  CSV_LINES,
  FRAMES,
  STEPS,
  JSON_LINES,
  RECORD_BATCHES,
  PROFILE,
  SCAN,
  SUMMARY,
  TABLES,
].find(({ name }) => name === setup.reader);
const reader: Reader<unknown> = own ?? moduleReader(setup.reader);
// Outputs wait here to be sent, so none may overwrite another.
const overrides = { threads: 1, reuseBuffers: false };
const settings: PayloadOptions & ThreadOptions = { ...setup.options, ...overrides };

let unusedBytes = 0;
let wake = (): void => undefined;

/** About how large a value is. Its buffers are added to `buffers`. */
function weigh(value: unknown, buffers: Set<ArrayBuffer>): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 8;
  if (!ArrayBuffer.isView(value))
    return Object.values(value).reduce((sum: number, part) => sum + weigh(part, buffers), 8);
  if (value.byteLength > 0) buffers.add(value.buffer as ArrayBuffer);
  return value.byteLength;
}

let head: { file: string; payload: unknown } | undefined;

/** Whether detection says of a range what it says of its whole file. */
async function isLikeItsFile(range: Input, whole: Input): Promise<boolean> {
  if (settings.payload) return settings.payload !== reader.learnsFromEach;
  if (!reader.detects?.(settings)) return true;
  const { maxRecordBytes, compression } = settings;
  const payloadOf = async (input: Input): Promise<unknown> =>
    (await inferSchema(asSource([input]), { limit: 1, maxRecordBytes, compression })).payload;
  if (!head || head.file !== whole.path)
    head = { file: whole.path!, payload: await payloadOf(whole) };
  if (reader.learnsFromEach && head.payload === reader.learnsFromEach) return false;
  return (await payloadOf(range)) === head.payload;
}

async function* readRange(
  { split, version, guessed }: RangeTask,
  options: PayloadOptions,
  part: Part,
): AsyncGenerator<unknown> {
  const whole = fileInput(split.file, version);
  const input = Object.assign(splitInput(whole, split), {
    source: split.end === null ? split.file : split,
  });
  if (guessed && !(await isLikeItsFile(input, whole))) throw new Error("another payload");
  yield* reader.read([input], options, { ...setup.context, part });
}

async function* doJob({ job }: JobTask): AsyncGenerator<unknown> {
  const module = (await import(setup.reader)) as { default(job: unknown): AsyncIterable<unknown> };
  yield* module.default(job);
}

async function run(task: Task): Promise<void> {
  const isJob = "job" in task;
  const guessed = !isJob && task.guessed;
  let events: Event[] = [];
  const buffers = new Set<ArrayBuffer>();
  const send = (): void => {
    const bytes = events.reduce(
      (sum, event) => sum + (event.type === "output" ? event.bytes : 0),
      0,
    );
    // A user's module may still need its buffers.
    try {
      port.postMessage({ id: task.id, events: events.splice(0) }, own || isJob ? [...buffers] : []);
    } catch (cause) {
      throw invalid(`a reader in a thread must yield plain data: ${(cause as Error).message}`);
    }
    unusedBytes += bytes;
    buffers.clear();
  };
  const note = (event: Event): void => {
    events.push(event);
    if (!guessed) send();
  };
  const room = async (): Promise<void> => {
    while (unusedBytes > MOST_UNUSED_BYTES) await new Promise<void>((resolve) => (wake = resolve));
  };
  let position = 0;
  const part: Part = {
    onPosition: (record) => (position = record),
    onNames: (names) => note({ type: "names", names }),
  };
  const options: PayloadOptions = {
    ...settings,
    onProgress: (progress) => note({ type: "progress", progress }),
    onDamage:
      setup.skipDamage && !guessed ? (damage) => note({ type: "damage", damage }) : undefined,
  };
  try {
    for await (const value of isJob ? doJob(task) : readRange(task, options, part)) {
      await room();
      note({ type: "output", value, bytes: weigh(value, buffers), position });
    }
    events.push({ type: "done", position });
    send();
  } catch (cause) {
    // A user's module has a copy of the library, and of the error's class, of its own.
    const { name, code, reason, file, record, offset, feature } = Object(cause) as TensorwireError;
    const other = cause instanceof Error ? cause : new Error(String(cause));
    const error =
      name === "TensorwireError" ? { code, reason, file, record, offset, feature } : other;
    events = [{ type: "failed", error }];
    buffers.clear();
    send();
  }
}

let queue = Promise.resolve();
port.on("message", (order: Order) => {
  if (typeof order !== "number") return void (queue = queue.then(() => run(order)));
  unusedBytes -= order;
  wake();
});
