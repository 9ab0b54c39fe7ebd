import { checkBytes, checkChoice, checkSignal, isBytes, isObject } from "../base/check.js";
import { invalid, ioError, placed } from "../base/errors.js";
import { warningListener, type WarningOptions } from "../base/warnings.js";
import { checkBatch } from "../values/batch/check.js";
import { COMPRESSIONS } from "../engine/bindings.js";
import { Resources } from "../engine/resources.js";
import { callOn, currentCore } from "../engine/runtime.js";
import { toOutput } from "../io/output.js";
import type { Compression } from "../read/pipeline/options.js";
import { encodeRow, type RowInput, type RowOptions } from "../values/row/encode.js";
import type { RowSchema } from "../base/types/row.js";
import type { Batch } from "../base/types/batch.js";
import type { Destination } from "../base/types/source.js";
import { asArrayRecord } from "./array-record.js";
import { shardPlan, type Shards } from "./shards.js";
import { RECORD_FORMATS, storageOf } from "./storage.js";
import {
  type EncodeOptions,
  type ExampleInput,
  type SequenceExampleInput,
  TapeWriter,
} from "./tape.js";

export interface WriterOptions extends EncodeOptions, RowOptions, WarningOptions {
  /** By default gzip for a path that ends in .gz, zlib for .zz, .zlib or .deflate, and otherwise none. ArrayRecord takes zstd, its default, or none. */
  compression?: Compression | undefined;
  /** Each is named as the path, followed by "-00000-of-00004" and so on. */
  shards?: Shards | undefined;
  /** With this, what is written are rows, as for `encodeRow`. */
  schema?: RowSchema | undefined;
  signal?: AbortSignal | undefined;
  /** Replaces a shard set of another count that has the same name, which is otherwise an error. */
  overwrite?: boolean | undefined;
  /** By default ArrayRecord for a path that ends in .array_record, and otherwise TFRecord. Without this, the name of another format is an error. */
  to?: "tfrecord" | "array_record" | undefined;
}

export interface WriteReport {
  records: number;
  /** The paths that were written. */
  files: string[];
  /** The file's bytes, if it was written to memory. */
  data?: Uint8Array;
}

export interface Writer {
  /** Writes a record for each row. A null is left out. A batch that is refused is left out whole. */
  write(batch: Batch): Promise<void>;
  /** Await it, for back-pressure. A record that is refused is left out, and the writer goes on. */
  write(record: Uint8Array | ExampleInput | SequenceExampleInput | RowInput): Promise<void>;
  /** The same, for a record whose type is an interface. */
  write(record: object): Promise<void>;
  /** Finishes the output. Only now does a file appear under its name. */
  close(): Promise<WriteReport>;
  /** Discards the output, and leaves any earlier file as it was. */
  abort(reason?: unknown): Promise<void>;
}

const OPTIONS = [
  "compression",
  "shards",
  "kinds",
  "schema",
  "recordType",
  "signal",
  "onWarning",
  "allow",
  "overwrite",
  "to",
];
const FLUSH_SIZE = 1 << 20;
const DONE = Promise.resolve();

const pathOf = (destination: Destination | undefined): string =>
  typeof destination === "string" || destination instanceof URL ? String(destination) : "";

/** For records of many shapes, this is much quicker than reading a property that is absent. */
const has = (record: unknown, key: string): boolean =>
  typeof record === "object" && record !== null && key in record;

/** A feature's value is never a plain object, other than a tensor, so this cannot be an Example. */
function isSequenceExample(record: unknown): record is SequenceExampleInput {
  if (!has(record, "featureLists") && !has(record, "context")) return false;
  const isMap = (part: unknown): boolean =>
    isObject(part) && typeof part.dtype !== "string" && !isObject(part.denseShape);
  const { featureLists, context } = record as SequenceExampleInput;
  return isObject(record) && (isMap(featureLists) || isMap(context));
}

const isBatch = (record: unknown): boolean =>
  has(record, "columns") &&
  typeof (record as Batch).length === "number" &&
  isSequenceExample(record);

/** Writes a TFRecord or ArrayRecord file. The same records and options always give the same bytes. */
export function createWriter(destination?: Destination, options: WriterOptions = {}): Writer {
  const tape = new TapeWriter(options);
  for (const name of Object.keys(options))
    checkChoice(name, "each option", [...OPTIONS, ...Object.keys(tape.limits)]);
  const { schema, signal, overwrite = false, to, allow, onWarning } = options;
  checkSignal(signal);
  warningListener(options);
  checkChoice(overwrite, "overwrite", [true, false]);
  checkChoice(to ?? "tfrecord", "to", RECORD_FORMATS);
  const { isArrayRecord, compression } = storageOf(
    pathOf(destination),
    to,
    options.compression,
    'to: "tfrecord"',
  );
  const settings = {
    ...shardPlan(options.shards),
    compression: isArrayRecord ? 0 : COMPRESSIONS.indexOf(compression),
    limits: tape.limits,
  };
  const shards = options.shards === undefined ? undefined : settings.count || "some";
  const plain = toOutput(destination, { shards, overwrite, allow, onWarning });
  const output = isArrayRecord ? asArrayRecord(plain, compression === "zstd") : plain;
  const core = currentCore();
  const resources = new Resources();
  const encoder = resources.hold(callOn(core, () => new core.Writer(settings)));

  let records = 0;
  let queue: Promise<unknown> = DONE;
  let closing: Promise<WriteReport> | undefined;
  let failure: { error: unknown; discarded: Promise<void> } | undefined;

  let interrupt: ((error: unknown) => void) | undefined;

  function fail(error: unknown): Promise<void> {
    resources.release();
    signal?.removeEventListener("abort", onAbort);
    failure ??= { error, discarded: output.discard(error).catch(() => undefined) };
    interrupt?.(failure.error);
    return failure.discarded;
  }

  /** Runs after all earlier output. Its failure is the writer's, and is thrown once that has cleaned up. */
  function enqueue<T>(step: () => Promise<T>): Promise<T> {
    const running = queue.then(() => {
      if (failure) throw failure.error;
      // A stream that has stalled must not hold up an abort.
      return new Promise<T>((resolve, reject) => {
        interrupt = reject;
        step().then(resolve, reject);
      });
    });
    queue = running;
    const result = running.catch(async (cause: unknown) => {
      await fail(failure ? cause : ioError(cause, output.name));
      throw failure!.error;
    });
    result.catch(() => undefined); // `close` throws it too, for a caller who does not await each write.
    return result;
  }

  function flush(last: boolean): Promise<void> {
    let chunks: { shard: number; bytes: Uint8Array }[] = [];
    try {
      if (!failure) chunks = callOn(core, () => encoder.write(tape.take(), last));
    } catch (error) {
      void fail(placed(error, { file: output.name }));
    }
    return enqueue(async () => {
      for (const { shard, bytes } of chunks) await output.write(shard, bytes);
    });
  }

  /** Returns how many records it was. */
  function add(record: unknown): number {
    if (closing) throw invalid("the writer has been closed");
    if (schema === undefined && isBatch(record)) return tape.addBatch(checkBatch(record));
    if (isBytes(record)) tape.addPayload(checkBytes(record, "the record"));
    else if (schema !== undefined) tape.addPayload(encodeRow(record as RowInput, schema, options));
    else if (isSequenceExample(record)) tape.addSequenceExample(record);
    else tape.addExample(record as ExampleInput);
    return 1;
  }

  const onAbort = (): void => void fail(signal?.reason);
  signal?.addEventListener("abort", onAbort);

  if (signal?.aborted) onAbort();

  return resources.belongTo<Writer>({
    write(record: unknown) {
      if (failure) return flush(false);
      try {
        records += add(record);
      } catch (error) {
        return Promise.reject(placed(error, { file: output.name, record: records }) as Error);
      }
      return tape.size < FLUSH_SIZE ? DONE : flush(false);
    },
    close() {
      if (closing) return closing;
      void flush(true);
      resources.release();
      return (closing = enqueue(async () => {
        const report = { records, ...(await output.commit()) };
        signal?.removeEventListener("abort", onAbort);
        return report;
      }));
    },
    abort: (reason = invalid("the writer has been aborted")) => fail(reason),
  });
}
