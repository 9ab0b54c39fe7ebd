import { checkBytes, checkObject, checkStrings } from "../base/check.js";
import { placed } from "../base/errors.js";
import type { Limits } from "../base/limits.js";
import type { Core, PipelineOptions, Tape } from "../engine/bindings.js";
import type { Sink } from "../engine/results.js";
import { callOn, currentCore, using } from "../engine/runtime.js";
import type { FeedOptions } from "./pipeline/feeding.js";
import { flatten, repeatable } from "./pipeline/iterate.js";
import { type ExampleOptions, MESSAGES, pipelineOptions } from "./pipeline/options.js";
import type { Job } from "./pipeline/pump.js";
import { readWith, withFeeding } from "./pipeline/reading.js";
import type { Example, SequenceExample } from "../base/types/batch.js";
import type { Source } from "../base/types/source.js";
import { SMALL_BATCH } from "./records.js";
import { TapeReader } from "./tape.js";

type Message = NonNullable<ExampleOptions["payload"]>;
type Shape<T> = (reader: TapeReader, tape: Tape) => T[];

const asExamples: Shape<Example> = (reader, tape) => reader.examples(tape);
const asSequenceExamples: Shape<SequenceExample> = (reader, tape) => reader.sequenceExamples(tape);

function tapeSink(core: Core, settings: PipelineOptions, keepLists: boolean): Sink<Tape> {
  return core.tapeSink({ ...settings, ...SMALL_BATCH, keepLists });
}

function read<T>(
  source: Source,
  options: ExampleOptions & FeedOptions,
  keepLists: boolean,
  shape: Shape<T>,
): AsyncIterable<T> {
  return repeatable(() => {
    const reader = new TapeReader();
    const job: Job<Tape> = {
      sink: (core, settings) => tapeSink(core, settings, keepLists),
      payloads: MESSAGES,
      eager: true,
    };
    return flatten(
      withFeeding(source, options, (opened, all) => readWith(opened, all, job)),
      (tape) => shape(reader, tape),
      options?.signal,
    );
  });
}

/** Each record as an Example. One that has feature lists is an error, so that they are not lost. */
export function readExamples(
  source: Source,
  options: ExampleOptions & FeedOptions = {},
): AsyncIterable<Example> {
  return read(source, options, false, asExamples);
}

export function readSequenceExamples(
  source: Source,
  options: ExampleOptions & FeedOptions = {},
): AsyncIterable<SequenceExample> {
  return read(source, options, true, asSequenceExamples);
}

interface Decoder {
  core: Core;
  sink: Sink<Tape>;
  reader: TapeReader;
}

// Learning names costs more than decoding a small record does, so small records share a decoder.
const shared = new Map<Message, Decoder>();
const SMALL_RECORD = 64 * 1024;
const FEW_NAMES = 4096;

function decodeWith<T>({ core, sink, reader }: Decoder, bytes: Uint8Array, shape: Shape<T>): T {
  try {
    callOn(core, () => sink.addRecords([bytes]));
  } catch (error) {
    // A lone record has no number.
    throw placed(error, { record: undefined });
  }
  return shape(
    reader,
    callOn(core, () => sink.take()),
  )[0]!;
}

function decode<T>(
  bytes: Uint8Array,
  payload: Message,
  limits: Limits | undefined,
  shape: Shape<T>,
): T {
  if (checkBytes(bytes, "the record").length > SMALL_RECORD || limits !== undefined) {
    checkStrings([bytes], "records");
    const options = { ...checkObject(limits ?? {}, "options"), payload, where: undefined };
    return using(
      (core) => tapeSink(core, pipelineOptions(options, MESSAGES), true),
      (sink, core) => decodeWith({ core, sink, reader: new TapeReader() }, bytes, shape),
    );
  }
  const core = currentCore();
  const known = shared.get(payload);
  const decoder =
    known?.core === core
      ? known
      : {
          core,
          sink: tapeSink(core, pipelineOptions({ payload }, MESSAGES), true),
          reader: new TapeReader(),
        };
  let keep = false;
  try {
    const result = decodeWith(decoder, bytes, shape);
    keep = decoder.reader.names.length <= FEW_NAMES;
    return result;
  } finally {
    if (keep) {
      shared.set(payload, decoder);
    } else {
      shared.delete(payload);
      decoder.sink.delete();
    }
  }
}

/** Decodes as protobuf does, which ignores unknown fields. The feature lists of a SequenceExample are among those. */
export function decodeExample(bytes: Uint8Array, limits?: Limits): Example {
  return decode(bytes, "Example", limits, asExamples);
}

export function decodeSequenceExample(bytes: Uint8Array, limits?: Limits): SequenceExample {
  return decode(bytes, "SequenceExample", limits, asSequenceExamples);
}
