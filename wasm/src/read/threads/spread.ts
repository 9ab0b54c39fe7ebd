// Spreads a read over worker threads, and gives what one thread would, in the same order.
//
// Workers take whole files, and guessed ranges of large plain ones. A range that meets anything
// unusual is thrown away, and the calling thread reads the file on from there. So a wrong guess and
// real damage need no telling apart, and both are reported as they are without threads.

import { checkCount } from "../../base/check.js";
import { platform } from "../../base/platform.js";
import { warningListener } from "../../base/warnings.js";
import { Resources } from "../../engine/resources.js";
import { wrongLength } from "../../io/file-names.js";
import type { ReadContext } from "../pipeline/context.js";
import type { Damage, Progress, ReadOptions } from "../pipeline/options.js";
import { reading } from "../pipeline/reading.js";
import { guessSplits, isPlain } from "../splits.js";
import type { FileVersion, Input } from "../../base/types/io.js";
import type { Source, Split } from "../../base/types/source.js";
import { errorOf, Pool } from "./pool.js";
import type { RangeTask, Reader } from "./protocol.js";

export interface ThreadOptions {
  /**
   * In Node, reads files with up to so many worker threads. Default 1. It has no effect with `skip`
   * or `limit`, on other sources, or where starting them would take longer than it saves.
   */
  threads?: number | undefined;
  /** About how much of a plain file a thread takes at a time. With this, even small files use them. */
  splitBytes?: number | undefined;
}

/** Some output, and where the source that it came from begins. */
export interface Piece<T> {
  value: T;
  file: number;
  record: number;
  /** If a worker made it: discards it, and has this thread read the file on from where it began. */
  redo?: () => void;
}

/** In bytes times a reader's cost: about a tenth of a second, and a hundredth. */
const WORTH_A_THREAD = 2 ** 29;
const WORTH_A_TASK = 2 ** 26;
/** A range's output is held until all of it has been read. */
const MOST_OUTPUT_OF_A_RANGE = 2 ** 23;
const DECOMPRESSING_COST = 32;
const FILTERING_COST = 6;

/** How many threads would have enough to do. */
async function threadsWorthStarting(
  inputs: readonly Input[],
  cost: number,
  options: ReadOptions,
): Promise<number> {
  const shares = inputs.reduce((sum, { size }) => sum + size!, 0) / WORTH_A_THREAD;
  const ifCompressed = Math.min(shares * (cost + DECOMPRESSING_COST), inputs.length);
  if (Math.max(shares * cost, ifCompressed) < 2) return 1;
  const largest = inputs.reduce((a, b) => (b.size! > a.size! ? b : a));
  return Math.floor((await isPlain(largest, options)) ? shares * cost : ifCompressed);
}

/** A file that cannot be opened is reported by its worker, after the records of those before it. */
function versionOf(input: Input): FileVersion | undefined {
  try {
    return (input.whole ?? input).version!();
  } catch {
    return undefined;
  }
}

/** How far one file has come. */
const startOf = (number: number) => ({
  number,
  /** Of the ranges that are complete: their size, how many records they have, and how many they gave. */
  bytes: 0,
  read: 0,
  records: 0,
  /** Within the current range: the first record that no output covers. */
  position: 0,
  lastDamage: -1,
});

class Spread<T, Options extends ReadOptions & ThreadOptions> {
  /** The last file that this thread has taken over. */
  private takenOver = -1;
  private file = startOf(0);
  /** Of the files before it. */
  private readonly before = { bytes: 0, records: 0 };
  private readonly totalBytes;
  private outputBytes = 0;

  constructor(
    private readonly reader: Reader<T, Options>,
    private readonly inputs: readonly Input[],
    private readonly options: Options,
    private readonly context: ReadContext,
  ) {
    this.totalBytes = inputs.reduce((sum, { size }) => sum + size!, 0);
  }

  async *pieces(resources: Resources): AsyncGenerator<Piece<T>> {
    const { options } = this;
    const plain = Object.entries(options).filter(
      ([name, value]) => typeof value !== "function" && name !== "signal" && name !== "headers",
    );
    const setup = {
      reader: this.reader.name,
      options: Object.fromEntries(plain),
      skipDamage: options.onDamage !== undefined,
      context: { needs: this.context.needs, declared: this.context.declared },
    };
    const pool = new Pool(options.threads!, setup, this.tasks());
    resources.add(() => pool.close());
    let latest = { bytes: 0, records: 0 };
    for (let next; (next = await pool.next(options.signal));) {
      const { task, event } = next;
      if (task.file <= this.takenOver) continue;
      const file = this.enter(task.file);
      if (event.type === "output") {
        this.outputBytes += event.bytes;
        let isRejected = false;
        const redo = (): void => void (isRejected = true);
        yield { value: event.value as T, file: file.number, record: file.read, redo };
        if (isRejected) yield* this.takeOver();
        else file.position = event.position;
      } else if (event.type === "names") {
        this.context.part!.onNames(event.names);
      } else if (event.type === "damage") {
        file.lastDamage = event.damage.record;
        options.onDamage!(event.damage);
      } else if (event.type === "progress") {
        latest = event.progress;
        this.report({ ...event.progress, bytes: file.bytes + latest.bytes });
      } else if (event.type === "done") {
        file.bytes += latest.bytes;
        file.records += latest.records;
        file.read += event.position;
        file.position = 0;
        latest = { bytes: 0, records: 0 };
      } else if (task.work.guessed) {
        yield* this.takeOver();
      } else {
        throw errorOf(event);
      }
    }
    this.checkLength();
  }

  /** Of the file that the workers have just finished. One that this thread reads is checked as it is read. */
  private checkLength(): void {
    const { number, read, lastDamage } = this.file;
    const isChecked = number <= this.takenOver || lastDamage >= 0;
    const fault = !isChecked && wrongLength(this.inputs[number]!, read);
    if (fault) warningListener(this.options)(fault);
  }

  private rangeBytes(): number {
    const { splitBytes, threads } = this.options;
    const { cost, reduces, joins, tasksAThread = 16 } = this.reader;
    const read = this.before.bytes + this.file.bytes;
    const shrinkage = joins && read > 0 ? Math.min(read / this.outputBytes, 1) : 0;
    const most = reduces ? 2 ** 28 : MOST_OUTPUT_OF_A_RANGE * shrinkage;
    const share = Math.min(this.totalBytes / threads! / tasksAThread, most);
    return splitBytes ?? Math.ceil(Math.max(WORTH_A_TASK / cost, share, 2 ** 20));
  }

  private async *tasks(): AsyncGenerator<{ file: number; work: RangeTask }> {
    const { options } = this;
    for (const [file, input] of this.inputs.entries()) {
      const version = versionOf(input);
      if (input.whole || input.size! <= this.rangeBytes() || !(await isPlain(input, options))) {
        const split = input.whole
          ? (input.source as Split)
          : { file: input.path!, begin: 0, end: null, record: 0 };
        yield { file, work: { split, version, guessed: false } };
        continue;
      }
      for await (const split of guessSplits(input, () => this.rangeBytes(), options)) {
        if (file <= this.takenOver) break;
        yield { file, work: { split, version, guessed: true } };
      }
    }
  }

  private enter(number: number): typeof this.file {
    if (number === this.file.number) return this.file;
    this.checkLength();
    this.before.bytes += this.file.bytes;
    this.before.records += this.file.records;
    return (this.file = startOf(number));
  }

  private async *takeOver(): AsyncGenerator<Piece<T>> {
    const { file } = this;
    this.takenOver = file.number;
    let records = 0;
    const onProgress = (progress: Progress): void => {
      records = progress.records;
      this.report({ ...progress, bytes: (file.bytes = Math.max(file.bytes, progress.bytes)) });
    };
    const { onDamage: report } = this.options;
    const onDamage =
      report && ((found: Damage): unknown => found.record > file.lastDamage && report(found));
    const part = { ...this.context.part!, resumeAt: file.read + file.position };
    const rest = { ...this.options, threads: 1, onProgress, onDamage };
    const input = this.inputs[file.number]!;
    for await (const value of this.reader.read([input], rest, { ...this.context, part }))
      yield { value, file: file.number, record: 0 };
    file.records += records;
  }

  /** `bytes` count from the start of the file, and `records` from the end of what is complete. */
  private report({ file, bytes, records }: Progress): void {
    this.options.onProgress?.({
      file,
      bytes: this.before.bytes + bytes,
      totalBytes: this.totalBytes,
      records: this.before.records + this.file.records + records,
    });
  }
}

async function threadsToUse(
  cost: number,
  inputs: readonly Input[],
  options: ReadOptions & ThreadOptions,
): Promise<number> {
  const { threads = 1, splitBytes, skip = 0, limit = Infinity } = options;
  checkCount(splitBytes ?? 1, "splitBytes", 1);
  const isPossible =
    checkCount(threads, "threads", 1, 1024) > 1 &&
    platform.startWorker &&
    skip === 0 &&
    limit === Infinity &&
    inputs.length > 0 &&
    inputs.every((input) => (input.whole ?? input).path !== undefined);
  if (!isPossible) return 1;
  return splitBytes
    ? threads
    : Math.min(threads, await threadsWorthStarting(inputs, cost, options));
}

/** Nothing is opened or checked before the first piece is asked for. */
export function spread<T, Options extends ReadOptions & ThreadOptions>(
  reader: Reader<T, Options>,
  source: Source,
  given: Options,
): AsyncGenerator<Piece<T>> {
  const resources = new Resources();
  async function* pieces(
    inputs: readonly Input[],
    options: Options,
    context: ReadContext,
  ): AsyncGenerator<Piece<T>> {
    const cost = Math.max(reader.cost, options.where === undefined ? 0 : FILTERING_COST);
    try {
      const threads = await threadsToUse(cost, inputs, options);
      if (threads > 1) {
        yield* new Spread({ ...reader, cost }, inputs, { ...options, threads }, context).pieces(
          resources,
        );
      } else {
        for await (const value of reader.read(inputs, options, context))
          yield { value, file: 0, record: 0 };
      }
    } finally {
      resources.release();
    }
  }
  return resources.belongTo(reading(source, given, pieces));
}
