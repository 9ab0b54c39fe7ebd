// The types of wasm/bindings/import.cc. Enums cross as numbers, in the order of these lists.

import type { CoreLimits } from "../base/limits.js";
import type { CoreArray } from "./array.js";
import type { Handle, Result } from "./results.js";

/** core/text/evidence.h */
export const SIGNS = [
  "name",
  "integer",
  "float",
  "exponentCode",
  "lostAsFloat",
  "notFiniteText",
  "bytes",
  "listOfLists",
  "tooDeep",
  "object",
  "numberCell",
  "jsonCell",
  "localNumberCell",
  "codeCell",
  "textCell",
  "swallowedRows",
] as const;
/** core/text/row_writer.h */
export const COLUMN_FORMS = ["skipped", "text", "number", "json", "object"] as const;
/** core/text/csv_cell.h */
export const CELL_FORMS = ["number", "json", "localNumber", "code", "text", "missing"] as const;
/** core/text/json_names.h */
export const CHOICES = ["none", "someMembers", "all"] as const;

/** What every record must keep to. */
export interface FrameRules {
  /** Of the features that it names. It may be empty. */
  ddl: string;
  /** 0 for Example, and 1 for SequenceExample. */
  message: number;
  limits: CoreLimits;
}

export interface CoreTextColumn {
  name: string;
  form: number;
  kind: number;
  isFeatureList?: boolean;
  keepsIntegers?: boolean;
  parent?: number | undefined;
  constant?: string;
}

export interface CsvDialect {
  delimiter: string;
  quoting: boolean;
  skipsSpaces: boolean;
}

export interface TextSettings extends FrameRules {
  columns: CoreTextColumn[];
  fillNull: boolean;
  csv?: CsvDialect & { decimalComma: boolean };
  json?: {
    form: number | undefined;
    member: string | undefined;
    choice: number;
    choices: { name: string; choice: number }[];
  };
}

/** core/text/table_reader.h */
export interface TextBlock {
  text: Uint8Array;
  isLast: boolean;
  state: number;
  observes: boolean;
  skip: number;
  end: number;
}

export interface BlockResult {
  used: number;
  rows: number;
  state: number;
  /** Each report has three words, a text, a name, and the size of the part of that which is its parent's, or -1. */
  arrays: [
    frames: CoreArray,
    words: CoreArray,
    texts: CoreArray,
    names: CoreArray,
    parentSizes: CoreArray,
    numberLeads: CoreArray,
  ];
}

export interface CsvRow {
  cells: CoreArray;
  quoted: Uint8Array;
  begin: number;
  end: number;
  /** Empty if its quotes are sound. */
  fault: string;
}

export interface ImportBindings {
  TextReader: new (
    settings: TextSettings,
  ) => Handle & { read(block: TextBlock): Result<BlockResult> };
  firstCsvRows(text: Uint8Array, isLast: boolean, dialect: CsvDialect, count: number): CsvRow[];
  frameBatch(features: object, featureLists: object, rules: FrameRules): Result<CoreArray>;
  frameRecords(records: object, rules: FrameRules): Result<CoreArray>;
}
