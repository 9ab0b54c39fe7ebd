// Rows into the typed columns that the core encodes (core/row/row_encoder.h).

import { checkChoice, isBytes, isNumbers, isObject } from "../../base/check.js";
import { invalid, mustBe, placed } from "../../base/errors.js";
import { coreLimits, type Limits } from "../../base/limits.js";
import {
  arrayIn,
  type CoreArray,
  leafArray,
  makeArray,
  offsetsOf,
  stringsOf,
} from "../../engine/array.js";
import { call } from "../../engine/runtime.js";
import { toValues } from "../tensor/from-js.js";
import type { TypedArray } from "../../base/types/dtype.js";
import { type Field, parseSchema } from "./schema.js";
import type { RowSchema } from "../../base/types/row.js";

/** Values by name, or in the order of the fields. A vector is an array, or {size, indices, values}. */
export type RowInput = Readonly<Record<string, unknown>> | readonly unknown[];

export interface RowOptions extends Limits {
  /** Default "Example". Arrays of arrays need "SequenceExample". */
  recordType?: "Example" | "SequenceExample" | undefined;
}

const DTYPES = {
  integer: "int32",
  long: "int64",
  boolean: "bool",
  float: "float32",
  double: "float64",
  decimal: "float64",
  vector: "float64",
  string: "string",
  binary: "string",
} as const;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function nested(values: unknown[], type: Field["type"], depth: number, what: string): CoreArray {
  if (depth === 0) {
    const leaves =
      type === "decimal"
        ? values.map((value) =>
            typeof value === "string" && DECIMAL.test(value) ? Number(value) : value,
          )
        : values;
    return leafArray(
      DTYPES[type],
      toValues(leaves, DTYPES[type], what) as TypedArray | Uint8Array[],
    );
  }
  const lists = values.map((value) => {
    if (
      Array.isArray(value) ||
      (isNumbers(value) && !(isBytes(value) && DTYPES[type] === "string"))
    )
      return Array.from(value as unknown[]);
    throw mustBe(what, "an array", value);
  });
  const child = nested(lists.flat(), type, depth - 1, `each element of ${what}`);
  return makeArray("list", lists.length, { offsets: offsetsOf(lists), children: [child] });
}

function vectors(values: unknown[], what: string): CoreArray {
  const parts = values.map((value) => (isObject(value) ? value : { values: value }));
  for (const { size, indices } of parts) {
    if (indices != null && !(["number", "bigint"].includes(typeof size) && Number(size) >= 0))
      throw mustBe(`the size of ${what}`, "at least 0", size);
  }
  const children = [
    nested(
      parts.map(({ size, indices }) => (indices == null ? -1 : size)),
      "long",
      0,
      `the size of ${what}`,
    ),
    nested(
      parts.map(({ indices }) => indices ?? []),
      "long",
      1,
      `the indices of ${what}`,
    ),
    nested(
      parts.map((part) => part.values),
      "vector",
      1,
      what,
    ),
  ];
  return makeArray("struct", values.length, { children, names: ["size", "indices", "values"] });
}

function column({ name, type, depth }: Field, values: unknown[]): CoreArray {
  const validity = new Uint8Array(Math.ceil(values.length / 8));
  const blank = depth > 0 || type === "vector" ? [] : DTYPES[type] === "string" ? "" : 0;
  const filled = values.map((value, row) => {
    if (value != null) validity[row >> 3]! |= 1 << (row & 7);
    return value ?? blank;
  });
  const what = `field ${JSON.stringify(name)}`;
  const build = (some: unknown[]): CoreArray =>
    type === "vector" ? vectors(some, what) : nested(some, type, depth, what);
  try {
    return { ...build(filled), validity };
  } catch (error) {
    // Only now is it worth going row by row, to say which.
    filled.forEach((value, record) => {
      try {
        build([value]);
      } catch (own) {
        throw placed(own, { record, feature: name });
      }
    });
    throw error;
  }
}

function toCells(row: RowInput, fields: Field[], names: Set<string>, record: number): unknown[] {
  if (Array.isArray(row)) {
    if (row.length === fields.length) return row;
    throw invalid(`the row has ${row.length} values, but the schema has ${fields.length} fields`, {
      record,
    });
  }
  if (!isObject(row)) throw placed(mustBe("a row", "an object or an array", row), { record });
  const feature = Object.keys(row).find((name) => !names.has(name) && row[name] !== undefined);
  if (feature !== undefined)
    throw invalid(`the schema has no field ${JSON.stringify(feature)}`, { record, feature });
  return fields.map(({ name }) => (Object.hasOwn(row, name) ? row[name] : null));
}

/** A record for each row. A null in a nullable field is left out. */
export function encodeRows(
  rows: readonly object[],
  schema: RowSchema,
  options?: RowOptions,
): Uint8Array[];
export function encodeRows(
  rows: readonly RowInput[],
  schema: RowSchema,
  options?: RowOptions,
): Uint8Array[];
export function encodeRows(
  rows: readonly object[],
  schema: RowSchema,
  options: RowOptions = {},
): Uint8Array[] {
  const limits = coreLimits(options);
  const message = checkChoice(options.recordType ?? "Example", "recordType", [
    "Example",
    "SequenceExample",
  ]);
  const { ddl, fields } = parseSchema(schema);
  if (!Array.isArray(rows)) throw mustBe("rows", "an array", rows);
  const names = new Set(fields.map(({ name }) => name));
  const cells = Array.from(rows as RowInput[], (row, record) =>
    toCells(row, fields, names, record),
  );
  const children = fields.map((field, i) =>
    column(
      field,
      cells.map((row) => row[i]),
    ),
  );
  const struct = arrayIn(makeArray("struct", rows.length, { children, names: [...names] }));
  return stringsOf(call((core) => core.encodeRows(struct, ddl, message, limits)));
}

export function encodeRow(row: object, schema: RowSchema, options?: RowOptions): Uint8Array;
export function encodeRow(row: RowInput, schema: RowSchema, options?: RowOptions): Uint8Array;
export function encodeRow(row: object, schema: RowSchema, options: RowOptions = {}): Uint8Array {
  try {
    return encodeRows([row], schema, options)[0]!;
  } catch (error) {
    throw placed(error, { record: undefined });
  }
}
