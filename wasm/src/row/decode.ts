import { checkBytes, checkStrings } from "../check.js";
import type { CoreArray } from "../engine/array.js";
import { type Core, UNBOUNDED } from "../engine/bindings.js";
import { decodeAll } from "../engine/runtime.js";
import { placed } from "../errors.js";
import { type Source, toInputs } from "../io/source.js";
import { coreLimits, type Limits } from "../limits.js";
import { rowOf, toBatch } from "../read/columns.js";
import { flatten, repeatable } from "../read/iterate.js";
import type { ReadOptions } from "../read/options.js";
import { pumpBatches } from "../read/pump.js";
import { SMALL_BATCH } from "../read/records.js";
import type { Feature } from "../read/tape.js";
import type { JSValue } from "../tensor/to-js.js";
import { decodeText } from "../text.js";
import type { RowOptions } from "./encode.js";
import { type Field, parseSchema, type RowSchema } from "./schema.js";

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

function toRows(arrays: [CoreArray, CoreArray], fields: Field[]): Row[] {
  const { length, columns, featureLists } = toBatch(arrays);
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

/** Each record may be an Example or a SequenceExample. Features outside the schema are passed over. */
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

export function readRows(
  source: Source,
  schema: RowSchema,
  options: ReadOptions & Limits = {},
): AsyncIterable<Row> {
  return repeatable(() => {
    const { ddl, fields } = parseSchema(schema);
    const job = {
      eager: true,
      sink: (core: Core) => core.rowSink(ddl, { ...SMALL_BATCH, limits: coreLimits(options) }),
    };
    return flatten(
      pumpBatches(() => toInputs(source), options, job),
      (batch) => toRows(batch, fields),
      options?.signal,
    );
  });
}
