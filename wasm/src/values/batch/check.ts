// Batches come back from users as plain data, perhaps changed or from another thread.

import { checkCount, checkObject, isNumbers, isObject, typeTag } from "../../base/check.js";
import { invalid, mustBe } from "../../base/errors.js";
import type { Batch, Column, FeatureListColumn } from "../../base/types/batch.js";

const VALUES = new Map<unknown, string>([
  ["int64", "BigInt64Array"],
  ["float", "Float32Array"],
  ["bytes", "Uint8Array"],
]);

const is = (array: unknown, type: string | undefined): boolean =>
  isNumbers(array) && typeTag(array) === type;

/** Whether its parts have the right types. The offsets are not looked at. */
export function isColumn(column: unknown, mayBeList = true): column is Column | FeatureListColumn {
  if (!isObject(column) || !is(column.offsets, "Int32Array")) return false;
  if (column.validity !== null && !is(column.validity, "Uint8Array")) return false;
  if ("steps" in column) return mayBeList && isColumn(column.steps, false);
  if (column.kind === null) return column.values === null;
  return (
    is(column.values, VALUES.get(column.kind)) &&
    (column.kind !== "bytes" || is(column.valueOffsets, "Int32Array"))
  );
}

function cuts(offsets: Int32Array, rows: number, total: number): boolean {
  let rises =
    rows >= 0 && offsets.length === rows + 1 && offsets[0]! >= 0 && offsets[rows]! <= total;
  for (let i = 0; rises && i < rows; i++) rises = offsets[i]! <= offsets[i + 1]!;
  return rises;
}

function isSound(column: Column | FeatureListColumn, rows: number): boolean {
  if (column.validity && column.validity.length * 8 < rows) return false;
  if ("steps" in column) {
    const steps = column.steps.offsets.length - 1;
    return cuts(column.offsets, rows, steps) && isSound(column.steps, steps);
  }
  if (column.kind !== "bytes") return cuts(column.offsets, rows, column.values?.length ?? 0);
  const strings = column.valueOffsets.length - 1;
  return (
    cuts(column.offsets, rows, strings) && cuts(column.valueOffsets, strings, column.values.length)
  );
}

/** Returns the batch, if it has the form that `readBatches` gives. It takes time in its rows. */
export function checkBatch(batch: unknown): Batch {
  if (!isObject(batch)) throw mustBe("a batch", "one of readBatches", batch);
  const rows = checkCount(batch.length, "a batch's length");
  for (const group of ["columns", "featureLists"]) {
    for (const [name, column] of Object.entries(
      checkObject(batch[group] as object, `a batch's ${group}`),
    )) {
      if (
        isColumn(column) &&
        "steps" in column === (group === "featureLists") &&
        isSound(column, rows)
      )
        continue;
      throw invalid(
        `${JSON.stringify(name)} is not a column of ${rows} rows, as readBatches gives`,
        { feature: name },
      );
    }
  }
  return batch as unknown as Batch;
}
