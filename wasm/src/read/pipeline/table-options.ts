// How a table is read, wherever records are. docs/tables.md has the rules.

import type { TableFormat } from "../../io/formats.js";
import type { Kind } from "../../base/types/batch.js";
import type { RowSchema } from "../../base/types/row.js";

export interface TableOptions {
  /** By default, as the names' extensions say. */
  from?: TableFormat | "tfrecord" | undefined;
  /** Columns to leave out. */
  drop?: string | readonly string[] | undefined;
  cast?: Readonly<Record<string, Kind>> | string | undefined;
  /** The types of the columns that it names, in place of inference: Spark's DDL or JSON, or the path of a file of either. */
  schema?: RowSchema | undefined;
  /** The names of the columns of a CSV file that has no header. */
  columns?: string | readonly string[] | undefined;
  delimiter?: string | undefined;
  /** Of a CSV file that has a title above its header, from 1. */
  headerLine?: number | undefined;
  decimalComma?: boolean | undefined;
  encoding?: string | undefined;
  /** False if quotes in CSV input are ordinary characters. */
  quoting?: boolean | undefined;
  /** Writes 0, NaN or "" for a null inside a list, which is otherwise an error. */
  fillNull?: boolean | undefined;
  /** How a sparse matrix's rows are stored: as a serialized tensor, which is the default, or as three plain features. */
  sparseAs?: "serialized" | "features" | undefined;
  /** Of a libsvm matrix. By default, its largest index plus one. */
  width?: number | undefined;
}

export const TABLE_OPTIONS = [
  "drop",
  "cast",
  "columns",
  "delimiter",
  "headerLine",
  "decimalComma",
  "encoding",
  "quoting",
  "fillNull",
  "sparseAs",
  "width",
] as const;
