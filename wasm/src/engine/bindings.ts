// The types of what wasm/bindings exports. Enums cross as numbers, in the order of these lists.

import type { CoreLimits } from "../base/limits.js";
import type { Kind } from "../base/types/batch.js";
import type {
  CoreEdits,
  MentionedName,
  RecordBlock,
  RestartPoint,
  RowFact,
} from "../base/types/io.js";
import type { CoreArray } from "./array.js";
import type { DatasetBindings } from "./dataset-bindings.js";
import type { Host } from "./host.js";
import type { MatrixBindings, TensorColumns } from "./matrix-bindings.js";
import type { Packed } from "./packed.js";
import type { BatchSize, Handle, Result, Sink } from "./results.js";
import type { CoreDeclared, StatsBindings } from "./stats-bindings.js";
import type { TableBindings } from "./table-bindings.js";
import type { SpecBindings, TensorBindings } from "./tensor-bindings.js";

export const CODES = [
  "INVALID_ARGUMENT",
  "NOT_TFRECORD",
  "CORRUPT",
  "TRUNCATED",
  "MALFORMED",
  "MISMATCH",
  "LIMIT",
] as const;
export const COMPRESSIONS = ["none", "gzip", "zlib", "snappy", "zstd", "array_record"] as const;
export const KNOWN_MESSAGES = [
  undefined,
  "Event",
  "PredictionLog",
  "ExampleListWithContext",
] as const;
export const PAYLOADS = ["Example", "SequenceExample", "protobuf", "text", "bytes"] as const;
export const KINDS = [null, "bytes", "float", "int64"] as const;
export const STORED_FORMS = [
  "tensor",
  "sparseTriple",
  "sparseInTensor",
  "sparseSiblings",
  "raw",
  "declared",
  "sparseCsr",
  "shapedList",
] as const;
export const PUMP_EVENTS = ["needInput", "full", "damage", "endOfFile", "limitReached"] as const;

export interface PumpOptions {
  compression: number | undefined;
  skipDamage: boolean;
  limits: CoreLimits;
  skip: number;
  limit: number;
  step: number;
  resumeAt: number;
  restartSpacing: number;
  shuffle?: { seed: number; buffer: number | undefined } | undefined;
}

export interface Pump extends Handle {
  /** With `isPushed`, the file's records come through `push`, and not as bytes. */
  beginFile(record: number, offset: number, isPushed: boolean): void;
  /** Takes the current file's records whose numbers leave this remainder. */
  feed(remainder: number, divisor: number, isLastFile: boolean): void;
  /** `end` is the uncompressed offset at which to stop. */
  restartAt(point: RestartPoint & { end: number | undefined }): void;
  takeRestartPoints(): RestartPoint[];
  /** The address at which to write up to `size` bytes of input. */
  reserve(size: number): number;
  /** How many were written; 0 ends the file. */
  commit(size: number): void;
  /** Undefined ends the file. */
  push(block: RecordBlock | undefined): void;
  run(): Result<number>;
  delivered(): number;
  nextRecord(): number;
  /** How many records and damaged ranges the current file has had. */
  recordsRead(): number;
  compression(): number;
  damage(): {
    file: number;
    code: number;
    reason: string;
    record: number;
    begin: number;
    end: number;
  };
}

/** What every sink is made with (core/pipeline/pipeline.h). */
export interface PipelineOptions {
  payload?: number | undefined;
  features?: readonly string[] | undefined;
  where?: string | undefined;
  rankingLists?: boolean | undefined;
  /** Made after `where`, and before the sink sees a record. */
  sourceEdits?: CoreEdits | undefined;
  limits: CoreLimits;
}

export const ENCODINGS = ["none", "bytes", "zlib"] as const;

export const MESSAGE_FORMS = ["plain", "mapEntry", "wrapper", "tensor"] as const;

/** core/text/message_printer.h */
export interface CoreMessageType {
  name: string;
  form: number;
  fields: {
    number: number;
    name: string;
    type: number;
    repeated: boolean;
    target: number;
    oneof: number;
  }[];
}

export interface KnownKind {
  name: string;
  isList: boolean;
  kind: number;
}

export interface FrameOptions {
  frames: boolean;
  edits?: CoreEdits | undefined;
  /** The names whose values identify a record; none for its whole content. */
  identity?: readonly string[] | undefined;
  group: readonly string[];
  seed: number;
}

/** Each record has six words of keys: four of its identity, and two of its group. `settings` has two for each feature that is set: its kind, and how often it was absent. */
export type Frames = [frames: CoreArray, keys: CoreArray, settings?: CoreArray];

/** For each field, `forms` has a bit for each of CELL_FORMS that an import would find. */
export type CsvLines = [text: CoreArray, forms: CoreArray];

export type Media =
  | { type: "audio"; format: string }
  /** A size is 0 if the header does not give it. */
  | {
      type: "image";
      format: string;
      width: number;
      height: number;
      channels: number;
      bits: number;
    };

export type Tape = [
  words: CoreArray,
  newNames: CoreArray,
  strings: CoreArray,
  floats: CoreArray,
  int64s: CoreArray,
];

export interface TableSettings extends BatchSize {
  ddl: string;
  /** The DOUBLE fields in which a float becomes the double that it prints as. */
  doubles: readonly string[];
  /** Their columns come after the fields. */
  tensors?: TensorColumns | undefined;
}

type Fields = { name: string; type: number; depth: number; kind: Kind; nullable: boolean }[];

export interface RowBindings {
  parseRowSchema(ddl: string): Result<Fields>;
  /** These two take the JSON of a report of `schema`. */
  inferredColumns(report: string): Result<Fields>;
  checkTableSize(report: string, limits: CoreLimits): Result<undefined>;
  encodeRows(rows: object, ddl: string, message: number, limits: CoreLimits): Result<CoreArray>;
  rowSink(ddl: string, options: PipelineOptions & BatchSize): Sink<Packed>;
}

export interface ShardBytes {
  shard: number;
  bytes: Uint8Array;
}

export interface WriteBindings {
  encodeBatch(features: object, featureLists: object): Result<CoreArray>;
  encodeTape(tape: object): Result<Uint8Array>;
  Writer: new (options: object) => Handle & {
    write(tape: object, last: boolean): Result<ShardBytes[]>;
    /** Returns how much of the piece it has used. */
    writeFramed(piece: Uint8Array): Result<number>;
    take(last: boolean): ShardBytes[];
  };
  ShardDealer: new (plan: object) => Handle & { next(offsets: Int32Array): Uint32Array };
  PartCutter: new (compression: number) => Handle & {
    /** The parts that are now complete, if any. */
    add(content: Uint8Array, last: boolean): Uint8Array;
  };
  deflateParts(parts: Uint8Array): Uint8Array;
  checkWrittenCompression(compression: number, isArrayRecord: boolean): Result<undefined>;
  isArrayRecordName(name: string): boolean;
  ArrayRecordWriter: new (
    compress: ((plain: Uint8Array) => Uint8Array) | undefined,
  ) => ArrayRecordWriter;
}

export interface ArrayRecordWriter {
  add(frames: Uint8Array, last: boolean): Uint8Array;
  delete(): void;
}

export interface CoreKeyPart {
  start: number | null;
  stop: number | null;
  step: number | null;
  type: number;
  name: string;
}

export interface Core
  extends
    DatasetBindings,
    MatrixBindings<PipelineOptions>,
    TensorBindings,
    SpecBindings,
    RowBindings,
    WriteBindings,
    TableBindings,
    StatsBindings<PipelineOptions> {
  HEAPU8: Uint8Array;
  host: Host;
  Pump: new (options: PumpOptions, sink: Sink<unknown>) => Pump;
  /** With a payload, each record must parse. */
  discardSink(options: PipelineOptions): Sink<undefined>;
  recordsSink(options: PipelineOptions & BatchSize): Sink<CoreArray>;
  /** Five numbers a block: file, offset, size, number of the first record, records. */
  indexSink(options: PipelineOptions): Sink<Float64Array>;
  /** How many of the file's last bytes it needs, or five numbers a block: stored offset, offset, size, first record, records. */
  arrayRecordIndex(
    tail: Uint8Array,
    file: { size: number; maxRecordBytes: number },
  ): number | Float64Array | undefined;
  frameSink(options: PipelineOptions & BatchSize & FrameOptions): Sink<Frames>;
  /** In place of keys it gives one word: how many records had no steps. */
  stepSink(
    options: PipelineOptions & { names: readonly string[]; declared: readonly CoreDeclared[] },
  ): Sink<Frames>;
  frameOf(record: Uint8Array): Uint8Array;
  /** A struct with a child for each field. */
  tableSink(
    options: PipelineOptions & TableSettings & { declared: readonly CoreDeclared[] },
  ): Sink<Packed>;
  csvSink(
    ddl: string,
    options: PipelineOptions & { delimiter: string; declared: readonly CoreDeclared[] },
  ): Sink<CsvLines>;
  csvLine(texts: readonly string[], delimiter: string): Uint8Array;
  /** Four 64-bit words a point: step, wall time, value and the number of its tag. */
  scalarSink(
    options: PipelineOptions,
    points: { run: string; where: string | undefined; limits: CoreLimits },
  ): Sink<[points: CoreArray, newTags: CoreArray]>;
  /** Frames. */
  mediaSink(options: PipelineOptions & { run: string }): Sink<CoreArray>;
  mediaOf(bytes: Uint8Array): Media | undefined;
  floatText(value: number): string;
  isLikelyFloat(bits: bigint, has64Bits: boolean): boolean;
  namesInExpression(options: PipelineOptions): Result<MentionedName[]>;
  namesInAssignment(
    options: Pick<PipelineOptions, "limits"> & { text: string },
  ): Result<{ name: string; reads: MentionedName[] }>;
  withClassNumbers(
    options: PipelineOptions & { declared: readonly CoreDeclared[] },
  ): Result<string>;
  checkKindsSeen(options: PipelineOptions, kinds: Uint8Array): Result<undefined>;
  tapeSink(options: PipelineOptions & BatchSize & { keepLists: boolean }): Sink<Tape>;
  columnSink(options: PipelineOptions & BatchSize & { knownKinds: KnownKind[] }): Sink<Packed>;
  jsonSink(
    options: PipelineOptions & {
      protoJson: boolean;
      abbreviate: boolean;
      tensors: boolean;
      select: CoreKeyPart[];
      /** In the byte order of their names. */
      declared: readonly CoreDeclared[];
      /** The first is that of each record. */
      types: readonly CoreMessageType[];
      /** Features that are text, even if they have control characters. */
      texts: readonly string[];
    },
  ): Sink<Uint8Array>;
  rowSurveySink(options: PipelineOptions): Sink<RowFact[]>;
  jsonRowsSink(
    options: PipelineOptions & { facts: readonly RowFact[]; texts: readonly string[] },
  ): Sink<Uint8Array>;
  getItem(structure: object, key: CoreKeyPart[]): Result<CoreArray>;
  parseKey(text: string): Result<CoreKeyPart[]>;
  protobufFields(message: Uint8Array): BigUint64Array | null;
}
