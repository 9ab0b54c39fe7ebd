// The one read loop: bytes from inputs into the core, batches from a sink out of it.

import { ioError, TensorwireError } from "../../base/errors.js";
import { platform } from "../../base/platform.js";
import { warningListener } from "../../base/warnings.js";
import {
  CODES,
  COMPRESSIONS,
  type Core,
  KNOWN_MESSAGES,
  PAYLOADS,
  type PipelineOptions,
  PUMP_EVENTS,
} from "../../engine/bindings.js";
import { Resources } from "../../engine/resources.js";
import type { Result, Sink } from "../../engine/results.js";
import type { ReusedMemory } from "../../engine/reused-memory.js";
import { callOn, currentCore } from "../../engine/runtime.js";
import { abortable } from "../../io/input.js";
import { wrongLength } from "../../io/file-names.js";
import type { ByteStream, Input, RestartPoint } from "../../base/types/io.js";
import {
  type Compression,
  type KnownMessage,
  maxRetriesOf,
  type Payload,
  pipelineOptions,
  pumpOptions,
  type ReadOptions,
} from "./options.js";
import type { ReadContext } from "./context.js";
import { readOrder } from "./feeding.js";
import { RecordFeed } from "./record-feed.js";

/** How one file turned out. */
export interface FileReport {
  file: string | undefined;
  compression: Compression;
  records: number;
  /** Present if the reader looks at what the records are, and has recognised another message than Example. */
  message?: KnownMessage;
}

export interface Job<T> {
  sink: (core: Core, settings: PipelineOptions) => Result<Sink<T>>;
  /** Those that the option `payload` may name. Without this, it and `features` are ignored. */
  payloads?: readonly Payload[];
  /** Take the sink's output before each wait for input, not only when it is full. */
  eager?: boolean;
  /** With this, each output overwrites the one before. */
  memory?: ReusedMemory | undefined;
  /** Takes only one record in so many. */
  step?: number;
  /** Gives one more output, after the last record. */
  finish?: (core: Core, sink: Sink<T>) => Result<T>;
  /** Before any is read: the names that the numbers of files stand for, which shuffling reorders. */
  onFileNames?: (names: (string | undefined)[]) => void;
  onFile?: (report: FileReport) => void;
  /** Before each output that holds a recognised message. */
  onMessage?: (message: KnownMessage) => void;
  /** Before any of a file's records are taken. */
  onCompression?: (file: number, compression: Compression) => void;
  /** Asks for restart points in compressed files. Each comes before the records after it are taken. */
  onRestartPoint?: (file: number, point: RestartPoint) => void;
}

/** In plain bytes. A point takes 32 kB, and decompressing from one to the next about 40 ms. */
const RESTART_SPACING = 2 ** 23;
const MILLISECONDS_BETWEEN_PAUSES = 20;

class Run<T> {
  private readonly core = currentCore();
  private readonly inputs: readonly Input[];
  private readonly shares;
  private readonly names;
  private totalBytes: number | undefined;
  private readonly sink;
  private readonly pump;
  private readonly selected;
  private readonly records;
  private bytes = 0;
  private taken = 0;
  private lastPause = Date.now();
  private finished = false;

  constructor(
    inputs: readonly Input[],
    private readonly options: ReadOptions,
    private readonly job: Job<T>,
    private readonly context: ReadContext,
    private readonly resources: Resources,
  ) {
    const { feeding, part } = context;
    this.shares = feeding && readOrder(inputs.length, feeding);
    this.inputs = this.shares?.map(({ file }) => inputs[file]!) ?? inputs;
    const settings = {
      ...pumpOptions(options),
      shuffle: feeding?.shuffle,
      resumeAt: part?.resumeAt ?? 0,
      step: job.step ?? 1,
      restartSpacing: job.onRestartPoint ? RESTART_SPACING : 0,
    };
    const source = inputs[0]?.records?.source;
    const pipeline = { ...pipelineOptions(options, job.payloads), sourceEdits: source?.edits };
    // A reader that would detect the payload is told it.
    if (source?.payload && job.payloads?.includes("bytes"))
      pipeline.payload ??= PAYLOADS.indexOf(source.payload);
    this.records = new RecordFeed(this.inputs);
    // Not awaited, since it may be waiting for a pipe.
    resources.add(() => void this.records.close().catch(() => undefined));
    this.selected = pipeline.features ?? [];
    this.names = this.inputs.map((input) => input.name);
    job.onFileNames?.(this.names);

    resources.add(() => (this.finished = true));
    this.sink = resources.hold(this.call((core) => job.sink(core, pipeline)));
    this.pump = resources.hold(this.call((core) => new core.Pump(settings, this.sink)));
  }

  /** Yields each batch that has records. After a fault that is the records before it. */
  async *batches(): AsyncGenerator<T> {
    try {
      for (const [number, input] of this.inputs.entries()) {
        if (!(yield* this.file(input, number))) break;
      }
      await this.records.close();
    } catch (error) {
      if (error instanceof TensorwireError && error.code !== "OUT_OF_MEMORY" && this.pending())
        yield this.take();
      throw error;
    }
    if (this.pending()) yield this.take();
    const { finish } = this.job;
    if (finish) yield this.call((core) => finish(core, this.sink));
    this.reportNames();
  }

  take(): T {
    this.taken = this.pump.delivered();
    this.context.part?.onPosition?.(this.pump.nextRecord());
    const message = KNOWN_MESSAGES[this.sink.message()];
    if (message) this.job.onMessage?.(message);
    return this.call(({ host }) => host.takeInto(this.job.memory, () => this.sink.take()));
  }

  private reportNames(): void {
    const { selected, options, context } = this;
    if (selected.length === 0 && options.where === undefined && !context.needs?.length) return;
    const seen = this.call(() => this.sink.namesSeen());
    if (seen.length > 0 || this.pump.delivered() > 0)
      context.part?.onNames({ selected, seen, kinds: this.sink.kindsSeen() });
  }

  private pending(): boolean {
    return this.pump.delivered() > this.taken;
  }

  private call<R>(action: (core: Core) => Result<R>): R {
    return callOn(this.core, action, this.names);
  }

  /** Returns whether more files are wanted. */
  private async *file(input: Input, number: number): AsyncGenerator<T, boolean> {
    const { pump, job, options } = this;
    const before = pump.delivered();
    let stream: ByteStream | undefined;
    let isDamaged = false;
    const close = this.resources.add(() => stream?.close());
    const open = (): ByteStream => (stream ??= input.open(undefined, maxRetriesOf(options)));
    const { record = 0, begin = 0 } = input.start ?? {};
    this.call(() => pump.beginFile(record, begin, input.records !== undefined));
    const share = this.shares?.[number];
    if (share) pump.feed(share.remainder, share.divisor, number === this.inputs.length - 1);
    const restart = input.start?.restart;
    if (restart) this.call(() => pump.restartAt({ ...restart, end: input.start!.end }));
    for (;;) {
      options.signal?.throwIfAborted();
      let event;
      try {
        event = PUMP_EVENTS[this.call(() => pump.run())];
      } finally {
        job.onCompression?.(number, COMPRESSIONS[pump.compression()]!);
      }
      if (job.onRestartPoint)
        for (const point of this.call(() => pump.takeRestartPoints()))
          job.onRestartPoint(number, point);
      if (event === "full" || (job.eager && this.pending())) yield this.take();
      if (this.context.hasEnough?.()) event = "limitReached";
      if (event === "needInput") {
        await (input.records ? this.push(number) : this.feed(input, open));
        if (Date.now() - this.lastPause >= MILLISECONDS_BETWEEN_PAUSES) await this.pause(input);
      } else if (event === "damage") {
        const { file, ...damage } = pump.damage();
        isDamaged ||= CODES[damage.code] !== "MALFORMED";
        options.onDamage?.({ file: this.names[file], ...damage, code: CODES[damage.code]! });
      } else if (event !== "full") {
        close();
        const fault = event === "endOfFile" && !isDamaged && wrongLength(input, pump.recordsRead());
        if (fault) warningListener(options)(fault);
        this.context.part?.onPosition?.(pump.nextRecord());
        this.reportProgress(input);
        const message = KNOWN_MESSAGES[this.sink.message()];
        job.onFile?.({
          file: input.name,
          compression: COMPRESSIONS[pump.compression()]!,
          records: pump.delivered() - before,
          ...(message && { message }),
        });
        return event === "endOfFile";
      }
    }
  }

  private async feed(input: Input, open: () => ByteStream): Promise<void> {
    const { signal } = this.options;
    const room = (size: number): Uint8Array => {
      if (this.finished) return new Uint8Array(size); // The read was aborted while this was pending.
      const address = this.call(() => this.pump.reserve(size));
      return this.core.HEAPU8.subarray(address, address + size);
    };
    let size: number;
    try {
      const reading = open().read(room);
      size = typeof reading === "number" ? reading : await abortable(reading, signal);
    } catch (cause) {
      signal?.throwIfAborted();
      throw ioError(cause, input.name);
    }
    this.pump.commit(size);
    this.bytes += size;
  }

  private async push(number: number): Promise<void> {
    const block = await abortable(this.records.next(number), this.options.signal);
    this.call(() => this.pump.push(block));
    this.bytes += block?.bytesRead ?? block?.frames.length ?? 0;
  }

  private async pause(input: Input): Promise<void> {
    this.reportProgress(input);
    await platform.pause();
    this.lastPause = Date.now();
  }

  private reportProgress(input: Input): void {
    if (this.totalBytes === undefined && this.inputs.every(({ size }) => size !== undefined))
      this.totalBytes = this.inputs.reduce((sum, { size }) => sum + size!, 0);
    const { bytes, totalBytes } = this;
    this.options.onProgress?.({
      file: input.name,
      bytes,
      totalBytes,
      records: this.pump.delivered(),
    });
  }
}

/** The sink's batches. Nothing is opened or checked before the first is asked for. */
export function pumpBatches<T>(
  inputs: readonly Input[],
  options: ReadOptions,
  job: Job<T>,
  context: ReadContext = {},
): AsyncGenerator<T> {
  const resources = new Resources();
  async function* batches(): AsyncGenerator<T> {
    try {
      yield* new Run(inputs, options, job, context, resources).batches();
    } finally {
      resources.release();
    }
  }
  return resources.belongTo(batches());
}

/** For a sink that is never full: its output at the end, and a report on each file. */
export async function pumpAll<T>(
  inputs: readonly Input[],
  options: ReadOptions,
  job: Job<T>,
  context: ReadContext = {},
): Promise<{ output: T; files: FileReport[] }> {
  const resources = new Resources();
  const files: FileReport[] = [];
  try {
    const run = new Run(
      inputs,
      options,
      { ...job, onFile: (report) => files.push(report) },
      context,
      resources,
    );
    const outputs: T[] = [];
    for await (const output of run.batches()) outputs.push(output);
    return { output: outputs.length > 0 ? outputs[0]! : run.take(), files };
  } finally {
    resources.release();
  }
}
