import type { CoreArray } from "#internal";
import { Table } from "apache-arrow";
import {
  _arrow,
  type Batch,
  checkBatch,
  type Column,
  type Kind,
  type RowField,
  rowFields,
  type RowSchema,
  TensorwireError,
} from "tensorwire";
import { RecordBatches } from "./record-batches.js";

type Layout = Pick<RowField, "name" | "type" | "kind" | "depth">;

const misfit = (feature: string, problem: string): TensorwireError =>
  new TensorwireError("MISMATCH", `feature ${JSON.stringify(feature)} ${problem}`, { feature });

const nulls = (length: number): Pick<Column, "offsets" | "validity"> => ({
  offsets: new Int32Array(length + 1),
  validity: new Uint8Array(Math.ceil(length / 8)),
});

const NO_VALUES = {
  int64: { values: new BigInt64Array(0) },
  float: { values: new Float32Array(0) },
  bytes: { values: new Uint8Array(0), valueOffsets: new Int32Array(1) },
};

/** A column that has only had nulls gets its kind. */
function ofKind(column: Column | undefined, length: number, name: string, kind: Kind): Column {
  if (column?.kind && column.kind !== kind) throw misfit(name, `is ${column.kind}, not ${kind}`);
  return column?.kind
    ? column
    : ({ ...(column ?? nulls(length)), kind, ...NO_VALUES[kind] } as Column);
}

function columnOf(
  { length, columns, featureLists }: Batch,
  { name, kind, depth }: Layout,
): CoreArray {
  const column = Object.hasOwn(columns, name) ? columns[name] : undefined;
  const list = Object.hasOwn(featureLists, name) ? featureLists[name] : undefined;
  if (depth === 2 ? column?.kind : list)
    throw misfit(name, "cannot be both a feature and a feature list");
  if (depth === 2)
    return _arrow.fromColumn({
      ...(list ?? nulls(length)),
      steps: ofKind(list?.steps, 0, name, kind),
    });
  const lists = _arrow.fromColumn(ofKind(column, length, name, kind));
  if (depth === 1) return lists;
  // Arrow keeps a slot for a null scalar, so values are shared only if no row is null.
  const isDense = !lists.validity && lists.offsets.every((offset, row) => offset === row);
  return isDense ? { ...lists.children[0]!, length } : _arrow.asScalars(lists, name);
}

function layoutsOf(batches: Batch[]): Layout[] {
  const layouts = new Map<string, Layout>();
  const note = (name: string, { kind }: Column, depth: number): void => {
    if (kind !== null || !layouts.has(name))
      layouts.set(name, { name, type: "binary", kind: kind ?? "bytes", depth });
  };
  for (const { columns, featureLists } of batches) {
    for (const [name, column] of Object.entries(columns)) note(name, column, 1);
    for (const [name, { steps }] of Object.entries(featureLists)) note(name, steps, 2);
  }
  return [...layouts.values()];
}

/**
 * A table on the batches' own memory: a list column for each feature, and a list of lists for each
 * feature list. With a schema, as from `inferRowSchema`, it has those columns, with scalars as scalars
 * and strings as text. Numbers stay int64 and float32.
 */
export function toArrow(batches: Batch | Iterable<Batch>, schema?: RowSchema): Table {
  const all =
    Symbol.iterator in Object(batches) && !ArrayBuffer.isView(batches)
      ? [...(batches as Iterable<Batch>)]
      : [batches as Batch];
  all.forEach(checkBatch);
  const layouts =
    schema === undefined
      ? layoutsOf(all)
      : rowFields(schema).map((one) => ({ ...one, depth: one.type === "vector" ? 1 : one.depth }));
  const made = new RecordBatches(layouts);
  const [empty, ...rest] = [{ length: 0, columns: {}, featureLists: {} }, ...all].map((batch) =>
    made.of({ length: batch.length, children: layouts.map((layout) => columnOf(batch, layout)) }),
  );
  return new Table(empty!.schema, rest);
}
