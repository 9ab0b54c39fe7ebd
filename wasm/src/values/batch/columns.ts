// Batches from and to the core's arrays, and single rows of their columns.

import { checkCount } from "../../base/check.js";
import { mustBe } from "../../base/errors.js";
import { recordOf } from "../../base/collections.js";
import { checkText } from "../../base/text.js";
import {
  arrayIn,
  type CoreArray,
  isValid,
  leafArray,
  makeArray,
  stringsOf,
} from "../../engine/array.js";
import { type Packed, unpack } from "../../engine/packed.js";
import { call } from "../../engine/runtime.js";
import type { Batch, Column, Feature, FeatureListColumn } from "../../base/types/batch.js";
import { isColumn } from "./check.js";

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

export function toBatch(packed: Packed): Batch {
  const [features, lists] = unpack(packed) as [CoreArray, CoreArray];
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

export function fromColumn(column: Column | FeatureListColumn): CoreArray {
  const { validity, offsets } = column;
  let child = makeArray("null", 0);
  if ("steps" in column) {
    child = fromColumn(column.steps);
  } else if (column.kind === "bytes") {
    const { values, valueOffsets } = column;
    child = makeArray("binary", valueOffsets.length - 1, { values, offsets: valueOffsets });
  } else if (column.kind !== null) {
    child = leafArray(column.kind === "float" ? "float32" : "int64", column.values);
  }
  return makeArray("list", offsets.length - 1, { validity, offsets, children: [child] });
}

export type NamedColumn = readonly [name: string, column: Column | FeatureListColumn];

/** The features and the feature lists, as the module takes them. */
export function batchIn(length: number, columns: readonly NamedColumn[]): [object, object] {
  const structOf = (ofLists: boolean): object => {
    const fields = columns.filter(([, column]) => "steps" in column === ofLists);
    const names = fields.map(([name]) => checkText(name, "a column's name"));
    const children = fields.map(([, column]) => fromColumn(column));
    return arrayIn(makeArray("struct", length, { names, children }));
  };
  return [structOf(false), structOf(true)];
}

/** A record for each row of a batch that has been checked. */
export function encodeBatch({ length, columns, featureLists }: Batch): Uint8Array[] {
  const named = [...Object.entries(columns), ...Object.entries(featureLists)];
  return stringsOf(call((core) => core.encodeBatch(...batchIn(length, named))));
}
