// The types of wasm/bindings/import.cc, arrow.cc and codecs.cc. Enums cross as numbers, in the order of these lists.

import type { CoreLimits } from "../base/limits.js";
import type { RowFact, TableColumn } from "../base/types/io.js";
import type { CoreArray } from "./array.js";
import type { Failure, Handle, Result } from "./results.js";

/** core/text/csv_cell.h */
export const CELL_FORMS = ["number", "json", "localNumber", "code", "text", "missing"] as const;
/** core/table/arrow_encoder.h */
export const ENCODER_MODES = ["observe", "features", "rows", "payloads"] as const;
/** core/record/frame_codec.h */
export const FRAME_CODECS = ["zstd", "lz4", "gzip"] as const;
export const REMARK_LEVELS = ["note", "warning", "error"] as const;

/** What the user has said, and what the job will do with the records (core/table/plan.h). */
export interface ImportRules {
  keep: readonly string[] | undefined;
  drop: readonly string[];
  /** Needed whatever `keep` and `drop` say. */
  tested: readonly string[];
  /** Whole records are compared, so every column is needed. */
  testsAll?: boolean;
  /** The types of the columns that it names. It may be empty. */
  ddl: string;
  cast: { name: string; kind: number }[];
  filtered: readonly string[];
  keys: readonly string[];
  splitKeys: readonly string[];
  isExact: boolean;
  decimalComma: boolean;
  isQuotingGiven: boolean;
  fillNull: boolean;
  limits: CoreLimits;
}

/** What some rows have shown of their columns, and how to encode those. Only the core looks inside. */
export type Evidence = Uint8Array;
export type TablePlan = Uint8Array;

export type Pairs = [key: string, value: string][];

/** Its position is a row's number, or in text an offset. It has none if it is about the whole file. */
export interface Sighting {
  file: number;
  position: number | undefined;
}

/** It reads as "PLACE: text OTHER advice". */
export interface Remark {
  level: number;
  feature: string;
  place: Sighting | undefined;
  text: string;
  other: Sighting | undefined;
  advice: string;
}

export interface Decision {
  plan: TablePlan;
  /** The columns of numbers whose kind a later value could still change. */
  undecided: TablePlan | undefined;
  /** 0 for Example, and 1 for SequenceExample. */
  message: number;
  columns: TableColumn[];
  /** Those that are features of the output, and not only tested. */
  kept: TableColumn[];
  /** Of all the columns, wanted or not. */
  names: string[];
  remarks: Remark[];
  /** The features that came as text, and the floats that came with more than 32 bits. */
  texts: string[];
  doubles: string[];
  forms: RowFact[];
}

/** Each `add` returns whether any of that is new. */
export interface CorePlanner extends Handle {
  add(evidence: Evidence, file: number, position: number): Result<boolean>;
  addCsvHeader(names: readonly string[], file: number): Result<boolean>;
  addFolders(values: Pairs, file: number): Result<boolean>;
  decide(): Result<Decision>;
}

export interface CsvHeader {
  delimiter: string;
  quoting: boolean;
  skipsSpaces: boolean;
  names: string[];
  size: number;
}

export interface TextSettings {
  rules: ImportRules;
  /** Without it, rows are only observed. */
  plan?: TablePlan | undefined;
  folders: Pairs;
  csv?: CsvHeader;
  json?: { form: number | undefined; member: string | undefined };
}

/** core/text/table_reader.h */
export interface TextBlock {
  text: Uint8Array;
  isLast: boolean;
  state: number;
  observes: boolean;
}

export interface Encoded {
  /** A binary array of frames. */
  records: CoreArray;
  evidence: Evidence;
}

export interface BlockResult extends Encoded {
  used: number;
  state: number;
  /** Of the row at `used`. */
  fault: Failure | undefined;
}

/** An ArrowSchema of Arrow's C data interface. */
export interface ArrowType {
  format: string;
  name: string;
  metadata: Pairs;
  children: ArrowType[];
  dictionary?: ArrowType | undefined;
}

/** An ArrowArray. */
export interface ArrowValues {
  length: number;
  offset: number;
  buffers: (Uint8Array | undefined)[];
  children: ArrowValues[];
  dictionary?: ArrowValues | undefined;
}

export interface ArrowTable {
  type: ArrowType;
  /** How many it has in all, if that is known. */
  rows?: number | undefined;
}

export interface ArrowLeaf {
  name: string;
  /** The position of the column that it is in. */
  column: number;
  /** How many lists are around its values. */
  depth: number;
}

export interface ArrowEncoding {
  rules: ImportRules;
  mode: number;
  plan?: TablePlan | undefined;
  message?: number | undefined;
  folders: Pairs;
}

export interface TableBindings {
  Planner: new (rules: ImportRules) => CorePlanner;
  TextReader: new (settings: TextSettings) => Handle & { read(block: TextBlock): BlockResult };
  /** Undefined if more text is needed. */
  csvHeaderOf(
    text: Uint8Array,
    isLast: boolean,
    options: {
      delimiter: string | undefined;
      quoting: boolean;
      isConfirmed: boolean;
      columns: readonly string[] | undefined;
    },
  ): Result<CsvHeader | undefined>;
  describeTable(
    table: ArrowTable,
    rules: ImportRules,
  ): Result<{ evidence: Evidence; leaves: ArrowLeaf[] }>;
  ArrowEncoder: new (
    table: ArrowTable,
    encoding: ArrowEncoding,
  ) => Handle & {
    begin(batch: ArrowValues, firstRow: number): void;
    /** Undefined after the batch's last row. */
    next(): Result<Encoded | undefined>;
  };
  asScalars(lists: object, name: string): Result<CoreArray>;
  FrameDecoder: new (codec: number) => Handle & {
    add(bytes: Uint8Array, isLast: boolean): void;
    /** About so many bytes. None if it needs more input. */
    next(wanted: number): Result<Uint8Array>;
  };
  crc32(bytes: Uint8Array): number;
}
