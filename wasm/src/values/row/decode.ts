import { checkBytes, checkStrings } from "../../base/check.js";
import { placed } from "../../base/errors.js";
import { coreLimits } from "../../base/limits.js";
import { decodeText } from "../../base/text.js";
import { rowOf, toBatch } from "../batch/columns.js";
import type { Packed } from "../../engine/packed.js";
import { UNBOUNDED } from "../../engine/results.js";
import { decodeAll } from "../../engine/runtime.js";
import type { JSValue } from "../tensor/to-js.js";
import type { Feature } from "../../base/types/batch.js";
import type { RowOptions } from "./encode.js";
import { type Field, parseSchema } from "./schema.js";
import type { RowSchema } from "../../base/types/row.js";

/** It has no prototype. A long is a BigInt, a vector is an array, and an absent feature is null. */
export type Row = Record<string, JSValue>;

function typed(feature: Feature, type: Field["type"]): JSValue[] {
  const values = Array.from<bigint | number | Uint8Array>(feature ?? []);
  if (type === "string") return (values as Uint8Array[]).map(decodeText);
  return type === "integer"
    ? values.map(Number)
    : type === "boolean"
      ? values.map(Boolean)
      : values;
}

export function toRows(packed: Packed, fields: Field[]): Row[] {
  const { length, columns, featureLists } = toBatch(packed);
  const cell = ({ name, type, depth }: Field, row: number): JSValue => {
    const column = (depth === 2 ? featureLists : columns)[name];
    const found = column ? rowOf(column, row) : null;
    if (depth === 2) return (found as Feature[] | null)?.map((step) => typed(step, type)) ?? null;
    const feature = found as Feature;
    return (
      feature &&
      (depth === 0 && type !== "vector" ? typed(feature, type)[0]! : typed(feature, type))
    );
  };
  return Array.from({ length }, (_, index) => {
    const row = Object.create(null) as Row;
    for (const field of fields) row[field.name] = cell(field, index);
    return row;
  });
}

/** Each record may be an Example or a SequenceExample. Features outside the schema are ignored. */
export function decodeRows(
  records: Uint8Array[],
  schema: RowSchema,
  options: RowOptions = {},
): Row[] {
  const { ddl, fields } = parseSchema(schema);
  const settings = { ...UNBOUNDED, limits: coreLimits(options) };
  return toRows(
    decodeAll((core) => core.rowSink(ddl, settings), checkStrings(records, "records")),
    fields,
  );
}

export function decodeRow(record: Uint8Array, schema: RowSchema, options: RowOptions = {}): Row {
  try {
    return decodeRows([checkBytes(record, "the record")], schema, options)[0]!;
  } catch (error) {
    throw placed(error, { record: undefined });
  }
}
