// Batches of columns: plain data in Apache Arrow's memory layout, safe to keep and to post.

import { checkCount } from "../check.js";
import { type CoreArray, isValid, stringsOf } from "../engine/array.js";
import { mustBe } from "../errors.js";
import { recordOf } from "../names.js";
import { isColumn } from "./check-columns.js";
import type { Feature } from "./tape.js";

export type Kind = "bytes" | "float" | "int64";

interface Rows {
  /** A bit for each row, lowest first, clear where the row is null. Null if no row is. */
  validity: Uint8Array | null;
  /** Row i has the values, or steps, from `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Int32Array;
}

/** One feature of every row. A row is null where the feature is absent or has no kind. */
export type Column = Rows &
  (
    | { kind: "int64"; values: BigInt64Array }
    | { kind: "float"; values: Float32Array }
    /** Value j is the bytes of `values` from `valueOffsets[j]` up to `valueOffsets[j + 1]`. */
    | { kind: "bytes"; values: Uint8Array; valueOffsets: Int32Array }
    /** No record so far has given the feature a kind, so every row is null. */
    | { kind: null; values: null }
  );

/** One feature list of every row. A row is null where the list is absent. */
export interface FeatureListColumn extends Rows {
  /** The steps of all the rows. */
  steps: Column;
}

/** It has the names that occur in its rows, and any that were selected. */
export interface Batch {
  length: number;
  /** The features of Examples, or the context of SequenceExamples. */
  columns: Record<string, Column>;
  featureLists: Record<string, FeatureListColumn>;
}

function toColumn({ validity, offsets, children }: CoreArray): Column {
  const { layout, dtype, values, offsets: valueOffsets } = children[0]!;
  if (layout === "null") return { kind: null, validity, offsets, values: null };
  if (layout === "binary")
    return { kind: "bytes", validity, offsets, values: values as Uint8Array, valueOffsets };
  return dtype === "int64"
    ? { kind: "int64", validity, offsets, values: values as BigInt64Array }
    : { kind: "float", validity, offsets, values: values as Float32Array };
}

const byName = <T>(
  { names, children }: CoreArray,
  convert: (field: CoreArray) => T,
): Record<string, T> => recordOf(names.map((name, i) => [name, convert(children[i]!)]));

export function toBatch([features, lists]: [CoreArray, CoreArray]): Batch {
  return {
    length: features.length,
    columns: byName(features, toColumn),
    featureLists: byName(lists, ({ validity, offsets, children }) => ({
      validity,
      offsets,
      steps: toColumn(children[0]!),
    })),
  };
}

/** One row of a column, as views on it. A column that the batch lacks is null in every row. */
export function valuesAt(column: Column | undefined, row: number): Feature;
export function valuesAt(column: FeatureListColumn | undefined, row: number): Feature[] | null;
export function valuesAt(
  column: Column | FeatureListColumn | undefined,
  row: number,
): Feature | Feature[] {
  if (column === undefined) return null;
  if (!isColumn(column)) throw mustBe("the column", "one of a batch's", column);
  return rowOf(column, checkCount(row, "row", 0, column.offsets.length - 2));
}

/** `valuesAt`, for a column and a row that are known to be right. */
export function rowOf(column: Column | FeatureListColumn, row: number): Feature | Feature[] {
  if (!isValid(column.validity, row)) return null;
  const [begin, end] = [column.offsets[row]!, column.offsets[row + 1]!];
  if ("steps" in column)
    return Array.from({ length: end - begin }, (_, i) => rowOf(column.steps, begin + i) as Feature);
  if (column.kind === "bytes")
    return stringsOf({ values: column.values, offsets: column.valueOffsets }, begin, end);
  return column.values && column.values.subarray(begin, end);
}
