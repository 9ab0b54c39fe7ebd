// What the calling thread and its workers say to each other.

import type { ErrorCode, ErrorPlace } from "../../base/errors.js";
import type { Damage, Payload, Progress, ReadOptions } from "../pipeline/options.js";
import type { NameReport, ReadContext } from "../pipeline/context.js";
import type { FileVersion, Input } from "../../base/types/io.js";
import type { Split } from "../../base/types/source.js";

/** A way of reading that workers can do too. worker.ts lists the library's own. */
export interface Reader<T, Options extends ReadOptions = ReadOptions> {
  /** Or the URL of a user's module. */
  name: string;
  /** The time that a byte takes, where checking its CRC takes 1. */
  cost: number;
  /** It gives one small result however much it reads, so its ranges may be large. */
  reduces?: true;
  /** How a file is cut changes nothing that it gives, so ranges may grow where their output is not much larger. */
  joins?: true;
  /** If it reduces, into about how many ranges a thread's share is cut. Default 16. */
  tasksAThread?: number;
  /** Whether it finds out each file's payload, in which a range may differ from its whole file. */
  detects?(options: Options): boolean;
  /** With this payload, what it gives for a record depends on those before it, so a file cannot be read in ranges. */
  learnsFromEach?: Payload;
  read(inputs: readonly Input[], options: Options, context: ReadContext): AsyncIterable<T>;
}

export interface RangeTask {
  split: Split;
  version: FileVersion | undefined;
  /** The split may be wrong, so nothing is sent until all of it has been read with no fault. */
  guessed: boolean;
}

/** Plain data for the default export of the reader's module, which yields the outputs. */
export interface JobTask {
  job: unknown;
}

export type Task = (RangeTask | JobTask) & { id: number };

export interface Setup {
  reader: string;
  options: object;
  skipDamage: boolean;
  context?: Pick<ReadContext, "needs" | "declared">;
}

/** A number says that so many bytes of output have been used, and frees the worker to make more. */
export type Order = Task | number;

export type Event =
  /** `position` is the number of the first record that has not been dealt with. */
  | { type: "output"; value: unknown; bytes: number; position: number }
  | { type: "names"; names: NameReport }
  | { type: "damage"; damage: Damage }
  | { type: "progress"; progress: Progress }
  | { type: "done"; position: number }
  | { type: "failed"; error: (ErrorPlace & { code: ErrorCode; reason: string }) | Error };

export interface Report {
  id: number;
  events: Event[];
}
