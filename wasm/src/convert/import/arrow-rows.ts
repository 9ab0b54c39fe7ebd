// Arrow columns as whole records, in one pass: by the row mapping of `encodeRow`, or as raw payloads.

import {
  arrayIn,
  call,
  type CoreArray,
  fromColumn,
  isValid,
  leafArray,
  makeArray,
  parseSchema,
} from "#internal";
import type { RecordBatch } from "apache-arrow";
import { type Kind, type RowField, TensorwireError } from "tensorwire";
import { LeafValues, slicesOf } from "../../arrow/columns.js";
import { type Leaf, leavesOf, misfit } from "../../arrow/leaves.js";
import { badInput, type Context, type File, frameRules, type Frames } from "./common.js";

const RANGES = {
  integer: [-(2 ** 31), 2 ** 31 - 1, "int32"],
  boolean: [0, 1, "a boolean"],
} as const;

/** A leaf's values in some rows, as lists. Its depth must be the one given, unless it has only nulls. */
type Read = (name: string, kind: Kind, depth: number) => CoreArray;

/** A column of lists of one value, as a column of values. */
const unwrapped = ({ children, validity }: CoreArray): CoreArray => ({ ...children[0]!, validity });

/** The first row of the lists that has an item which fails the test. */
function rowWith(
  { length, offsets, validity, children: [child] }: CoreArray,
  fails: (items: CoreArray, i: number) => boolean,
): number | undefined {
  const holds = (
    lists: Pick<CoreArray, "offsets" | "validity">,
    at: number,
    items: CoreArray,
  ): boolean => {
    for (let i = lists.offsets[at]!; isValid(lists.validity, at) && i < lists.offsets[at + 1]!; i++)
      if (fails(items, i) || (items.layout === "list" && holds(items, i, items.children[0]!)))
        return true;
    return false;
  };
  for (let row = 0; row < length; row++) if (holds({ offsets, validity }, row, child!)) return row;
  return undefined;
}

/** As core/row/row_encoder.h takes it, from a list or from Spark's struct, which has no indices if it is dense. */
function vectors(name: string, read: Read, isStruct: boolean): CoreArray {
  const values = read(isStruct ? `${name}/values` : name, "float", 1);
  const { length, validity } = values;
  const sizes = new BigInt64Array(length).fill(-1n);
  const indices = isStruct ? read(`${name}/indices`, "int64", 1) : values;
  const stated = isStruct && unwrapped(read(`${name}/size`, "int64", 0));
  for (let row = 0; stated && row < length; row++) {
    if (!isValid(indices.validity, row)) continue;
    sizes[row] = isValid(stated.validity, row) ? (stated.values[row] as bigint) : -1n;
    if (sizes[row]! < 0) throw misfit(name, "has a sparse vector with no size", row);
  }
  const children = [leafArray("int64", sizes), indices, values];
  return makeArray("struct", length, { validity, children, names: ["size", "indices", "values"] });
}

function fieldColumn(
  { name, type, kind, depth }: RowField,
  read: Read,
  leaves: Map<string, Leaf>,
): CoreArray {
  if (type === "vector") return vectors(name, read, !leaves.has(name));
  const lists = read(name, kind, depth);
  const nullStep =
    depth === 2 ? rowWith(lists, (items, i) => !isValid(items.validity, i)) : undefined;
  if (nullStep !== undefined) throw misfit(name, "has a null inside a list", nullStep);
  if (type === "integer" || type === "boolean") {
    const [least, most, what] = RANGES[type];
    const row = rowWith(
      lists,
      ({ layout, values }, i) => layout !== "list" && (values[i]! < least || values[i]! > most),
    );
    if (row !== undefined)
      throw misfit(name, `has a value that is out of the range of ${what}`, row);
  }
  return depth === 0 ? unwrapped(lists) : lists;
}

/** A binary array of the records. */
function recordsOf(batch: RecordBatch, begin: number, end: number, context: Context): CoreArray {
  const { schema, payload, fillNull } = context.options;
  const leaves = new Map(leavesOf(batch.schema.fields).map((leaf) => [leaf.name, leaf]));
  const read: Read = (name, kind, depth) => {
    const leaf = leaves.get(name);
    if (!leaf) throw new Error(`there is no column ${JSON.stringify(name)}`);
    const values = new LeafValues(leaf, batch, begin, end);
    const column =
      leaf.depth === depth || leaf.depth < 3 ? values.toColumn(kind, { fillNull }) : undefined;
    if (column && leaf.depth === depth) return fromColumn(column);
    if (!column?.validity?.every((byte) => byte === 0))
      throw misfit(
        name,
        `has ${leaf.depth} lists around its values, where the schema has ${depth}`,
      );
    const { offsets, validity } = column;
    const steps = "steps" in column ? column.steps : column;
    return fromColumn(depth === 2 ? { offsets, validity, steps } : { ...steps, offsets, validity });
  };
  if (payload === "bytes") {
    const [leaf] = leaves.values();
    if (
      batch.numCols !== 1 ||
      leaf?.within.length !== 0 ||
      !/Binary/.test(leaf.type[Symbol.toStringTag])
    )
      throw new Error("raw records take one column, of binary values");
    const records = unwrapped(read(leaf.name, "bytes", 0));
    for (let record = 0; record < records.length; record++)
      if (!isValid(records.validity, record))
        throw new TensorwireError("MISMATCH", "a raw record cannot be null", { record });
    return records;
  }
  if (schema === undefined || (payload !== "Example" && payload !== "SequenceExample"))
    throw new Error("--payload must be bytes, or with a --schema Example or SequenceExample");
  const { ddl, fields } = parseSchema(schema);
  const children = fields.map((field) => fieldColumn(field, read, leaves));
  const rows = arrayIn(
    makeArray("struct", end - begin, { children, names: fields.map(({ name }) => name) }),
  );
  const { message, limits } = frameRules(context, payload === "SequenceExample");
  return call((core) => core.encodeRows(rows, ddl, message, limits));
}

export async function* importRows(
  files: File[],
  context: Context,
  batchesOf: (file: File) => AsyncIterable<RecordBatch>,
): AsyncGenerator<Frames> {
  const { job, options, skip, end } = context;
  const rules = { ...frameRules(context, false), ddl: "" };
  let [total, bytes] = [0, 0];
  for (const file of files) {
    let [rows, first] = [0, 0];
    try {
      for await (const batch of batchesOf(file)) {
        for (const [begin, last] of slicesOf(
          batch,
          Math.max(skip - total, 0),
          Math.min(end - total, batch.numRows),
        )) {
          first = rows + begin;
          const records = arrayIn(recordsOf(batch, begin, last, context));
          yield call((core) => core.frameRecords(records, rules));
        }
        rows += batch.numRows;
        options.onProgress?.({
          file: file.name,
          bytes: (bytes += batch.data.byteLength),
          totalBytes: undefined,
          records: rows,
        });
        if ((total += batch.numRows) >= end) return;
      }
    } catch (error) {
      job.signal?.throwIfAborted();
      const { record } = error as TensorwireError;
      throw badInput(file.name, record === undefined ? undefined : `row ${first + record}`, error);
    }
  }
}
