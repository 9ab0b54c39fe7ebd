import { DataType, type RecordBatch, type Schema, type Table, type Vector } from "apache-arrow";
import {
  type Batch,
  type Column,
  createWriter,
  type Destination,
  type ExampleInput,
  type FeatureInput,
  type FeatureListColumn,
  type Kind,
  type SequenceExampleInput,
  TensorwireError,
  valuesAt,
  type WriteReport,
  type WriterOptions,
} from "tensorwire";
import { LeafValues, slicesOf } from "./columns.js";
import { checkDistinct, kindOf, type Leaf, leavesOf, unitOf } from "./leaves.js";

function leavesIn(schema: Schema | undefined): Leaf[] {
  if (!Array.isArray(schema?.fields))
    throw new TensorwireError("INVALID_ARGUMENT", "expected an Arrow table, or its schema");
  const leaves = leavesOf(schema.fields);
  leaves.forEach(kindOf);
  return leaves;
}

/** The `kinds` with which to write a table that has this schema. */
export function arrowKinds(schema: Schema): Record<string, Kind> {
  const kinds = leavesIn(schema).map((leaf) => [leaf.name, kindOf(leaf)] as const);
  return Object.fromEntries(
    kinds.filter((entry): entry is [string, Kind] => entry[1] !== undefined),
  );
}

/** Not `toArray`, which would turn a null element into a zero. */
function plain(value: unknown, depth: number): unknown {
  return depth === 0 || value === null
    ? value
    : Array.from(value as Vector, (item) => plain(item, depth - 1));
}

/** Arrow's own JavaScript value for a row if a writer takes that, and else the feature that it maps to. */
function cellReader(leaf: Leaf, batch: RecordBatch): (row: number) => unknown {
  if (leaf.within.length === 0 && !unitOf(leaf) && !DataType.isDecimal(leaf.type)) {
    const vector = batch.getChildAt(leaf.route[0]!)!;
    return (row) => plain(vector.get(row), leaf.depth);
  }
  const column = new LeafValues(leaf, batch, 0, batch.numRows).toColumn(
    kindOf(leaf) ?? "bytes",
    {},
  );
  return (row) => valuesAt(column as Column, row);
}

/** Each row as an Example, or as a SequenceExample if a column is a list of lists. A null is left out. */
export function* fromArrow(
  table: Table | RecordBatch,
): Generator<ExampleInput | SequenceExampleInput> {
  const leaves = leavesIn(table?.schema);
  checkDistinct(leaves);
  const isSequence = leaves.some(({ depth }) => depth === 2);
  for (const batch of "batches" in table ? table.batches : [table]) {
    const readers = leaves.map((leaf) => cellReader(leaf, batch));
    for (let row = 0; row < batch.numRows; row++) {
      const context = Object.create(null) as Record<string, FeatureInput>;
      const featureLists = Object.create(null) as Record<string, FeatureInput[]>;
      leaves.forEach(({ name, depth }, i) => {
        const value = readers[i]!(row);
        if (value !== null) (depth === 2 ? featureLists : context)[name] = value as never;
      });
      yield isSequence ? { context, featureLists } : context;
    }
  }
}

function* batchesOf(table: Table, kinds: Record<string, Kind>): Generator<Batch> {
  const leaves = leavesIn(table.schema);
  checkDistinct(leaves);
  let rows = 0;
  for (const batch of table.batches) {
    for (const [begin, end] of slicesOf(batch)) {
      const columns = Object.create(null) as Record<string, Column>;
      const featureLists = Object.create(null) as Record<string, FeatureListColumn>;
      for (const leaf of leaves) {
        const kind = Object.hasOwn(kinds, leaf.name) ? kinds[leaf.name]! : "bytes";
        try {
          const column = new LeafValues(leaf, batch, begin, end).toColumn(kind, {});
          (leaf.depth === 2 ? featureLists : columns)[leaf.name] = column;
        } catch (error) {
          if (!(error instanceof TensorwireError)) throw error;
          throw new TensorwireError(error.code, error.reason, {
            record: rows + (error.record ?? 0),
            feature: leaf.name,
          });
        }
      }
      yield { length: end - begin, columns, featureLists };
      rows += end - begin;
    }
  }
}

/** Writes a table as a TFRecord file. */
export async function writeArrow(
  table: Table,
  destination: Destination,
  options: WriterOptions = {},
): Promise<WriteReport> {
  const kinds = { ...arrowKinds(table?.schema), ...options?.kinds };
  const writer = createWriter(destination, { ...options, kinds });
  try {
    if (options?.schema === undefined)
      for (const batch of batchesOf(table, kinds)) await writer.write(batch);
    else for (const row of fromArrow(table)) await writer.write(row);
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
  return writer.close();
}
