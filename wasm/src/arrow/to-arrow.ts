import * as arrow from "apache-arrow";
import {
  type Batch,
  checkBatch,
  type Column,
  type RowField,
  rowFields,
  type RowSchema,
  TensorwireError,
} from "tensorwire";
import { WideSchema } from "./wide-schema.js";

type Layout = Pick<RowField, "name" | "kind" | "depth"> & { text: boolean };

const listOf = (type: arrow.DataType): arrow.List =>
  new arrow.List(new arrow.Field("item", type, true));
const misfit = (feature: string, problem: string): TensorwireError =>
  new TensorwireError("MISMATCH", `feature ${JSON.stringify(feature)} ${problem}`, { feature });

function nullColumn(length: number): Column {
  return {
    kind: null,
    values: null,
    offsets: new Int32Array(length + 1),
    validity: new Uint8Array(Math.ceil(length / 8)),
  };
}

function values(column: Column, { name, kind, text }: Layout): arrow.Data {
  if (column.kind !== null && column.kind !== kind)
    throw misfit(name, `is ${column.kind}, not ${kind}`);
  const length = column.offsets.at(-1)!;
  if (kind === "int64")
    return arrow.makeData({
      type: new arrow.Int64(),
      length,
      data: (column.values as BigInt64Array | null) ?? new BigInt64Array(0),
    });
  if (kind === "float")
    return arrow.makeData({
      type: new arrow.Float32(),
      length,
      data: (column.values as Float32Array | null) ?? new Float32Array(0),
    });
  const strings =
    column.kind === "bytes"
      ? { valueOffsets: column.valueOffsets, data: column.values }
      : { valueOffsets: new Int32Array(1) };
  return text
    ? arrow.makeData({ type: new arrow.Utf8(), length, ...strings })
    : arrow.makeData({ type: new arrow.Binary(), length, ...strings });
}

function lists(
  { offsets, validity }: Pick<Column, "offsets" | "validity">,
  child: arrow.Data,
): arrow.Data {
  return arrow.makeData({
    type: listOf(child.type),
    length: offsets.length - 1,
    valueOffsets: offsets,
    nullBitmap: validity,
    child,
  });
}

/** Arrow keeps a slot for a null scalar, so numbers are copied if any row is null. */
function scalars(column: Column, layout: Layout): arrow.Data {
  const { offsets, validity } = column;
  const length = offsets.length - 1;
  const isPresent = (row: number): boolean =>
    validity === null || ((validity[row >> 3]! >> (row & 7)) & 1) === 1;
  for (let row = 0; row < length; row++) {
    const count = offsets[row + 1]! - offsets[row]!;
    if (isPresent(row) && count !== 1)
      throw misfit(layout.name, `must have one value, not ${count}`);
  }
  const packed = values(column, layout);
  if (validity === null) return packed;
  const common = { type: packed.type, length, nullBitmap: validity };
  if (layout.kind === "bytes") {
    const valueOffsets = offsets.map((index) => (packed.valueOffsets as Int32Array)[index]!);
    return arrow.makeData({ ...common, valueOffsets, data: packed.values as Uint8Array } as never);
  }
  const data = layout.kind === "int64" ? new BigInt64Array(length) : new Float32Array(length);
  // As words, which is faster than as BigInts.
  const width = data.BYTES_PER_ELEMENT / 4;
  const [from, to] = [packed.values as Float32Array, data].map(
    ({ buffer, byteOffset, byteLength }) => new Int32Array(buffer, byteOffset, byteLength / 4),
  ) as [Int32Array, Int32Array];
  for (let row = 0; row < length; row++) {
    if (!isPresent(row)) continue;
    for (let word = 0; word < width; word++)
      to[row * width + word] = from[offsets[row]! * width + word]!;
  }
  return arrow.makeData({ ...common, data } as never);
}

function toData({ length, columns, featureLists }: Batch, layout: Layout): arrow.Data {
  const { name, depth } = layout;
  const [column, list] = [
    Object.hasOwn(columns, name) ? columns[name] : undefined,
    Object.hasOwn(featureLists, name) ? featureLists[name] : undefined,
  ];
  if (depth === 2 ? column?.kind : list)
    throw misfit(name, "cannot be both a feature and a feature list");
  if (depth === 2)
    return lists(
      list ?? nullColumn(length),
      lists(list?.steps ?? nullColumn(0), values(list?.steps ?? nullColumn(0), layout)),
    );
  const flat = column ?? nullColumn(length);
  return depth === 1 ? lists(flat, values(flat, layout)) : scalars(flat, layout);
}

function layoutsOf(batches: Batch[]): Layout[] {
  const layouts = new Map<string, Layout>();
  const note = (name: string, { kind }: Column, depth: number): void => {
    if (kind !== null || !layouts.has(name))
      layouts.set(name, { name, kind: kind ?? "bytes", depth, text: false });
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
export function toArrow(batches: Batch | Iterable<Batch>, schema?: RowSchema): arrow.Table {
  const all =
    Symbol.iterator in Object(batches) && !ArrayBuffer.isView(batches)
      ? [...(batches as Iterable<Batch>)]
      : [batches as Batch];
  all.forEach(checkBatch);
  const layouts =
    schema === undefined
      ? layoutsOf(all)
      : rowFields(schema).map((field) => ({
          ...field,
          depth: field.type === "vector" ? 1 : field.depth,
          text: field.type === "string",
        }));
  const empty = { length: 0, columns: {}, featureLists: {} };
  const types = new Map<string, arrow.DataType>();
  const fields = layouts.map((layout) => {
    const key = `${layout.kind} ${layout.depth} ${layout.text}`;
    if (!types.has(key)) types.set(key, toData(empty, layout).type);
    return new arrow.Field(layout.name, types.get(key)!, true);
  });
  const tableSchema = new WideSchema(fields);
  const toRecordBatch = (batch: Batch): arrow.RecordBatch => {
    const children = layouts.map((layout) => toData(batch, layout));
    return new arrow.RecordBatch(
      tableSchema,
      arrow.makeData({ type: new arrow.Struct(fields), length: batch.length, children }),
    );
  };
  return new arrow.Table(tableSchema, all.map(toRecordBatch));
}
