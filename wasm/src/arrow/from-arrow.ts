import { DataType, type RecordBatch, type Schema, type Table, type Vector } from "apache-arrow";
import {
  createWriter,
  type Destination,
  type ExampleInput,
  type FeatureInput,
  type Kind,
  type SequenceExampleInput,
  TensorwireError,
  type WriteReport,
  type WriterOptions,
} from "tensorwire";

interface Layout {
  kind: Kind | undefined;
  /** How many lists are around the values. */
  depth: number;
}

function layoutOf(name: string, type: DataType, depth = 0): Layout {
  if (DataType.isDictionary(type)) return layoutOf(name, type.dictionary as DataType, depth);
  if (/^(Large|FixedSize)?List/.test(type[Symbol.toStringTag]) && depth < 2)
    return layoutOf(name, type.children[0]!.type as DataType, depth + 1);
  if (DataType.isInt(type) || DataType.isBool(type)) return { kind: "int64", depth };
  if (DataType.isFloat(type)) return { kind: "float", depth };
  if (/Utf8|Binary/.test(type[Symbol.toStringTag])) return { kind: "bytes", depth };
  if (DataType.isNull(type)) return { kind: undefined, depth };
  const reason = `column ${JSON.stringify(name)} holds ${type[Symbol.toStringTag]}, which no feature can; cast it to a number or a string, or leave it out`;
  throw new TensorwireError("MISMATCH", reason, { feature: name });
}

function fieldsOf(schema: Schema | undefined): Schema["fields"] {
  if (Array.isArray(schema?.fields)) return schema.fields;
  throw new TensorwireError("INVALID_ARGUMENT", "expected an Arrow table, or its schema");
}

/** The `kinds` with which to write a table that has this schema. */
export function arrowKinds(schema: Schema): Record<string, Kind> {
  const kinds = fieldsOf(schema).map(
    ({ name, type }) => [name, layoutOf(name, type as DataType).kind] as const,
  );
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

/** Each row as an Example, or as a SequenceExample if a column is a list of lists. A null is left out. */
export function* fromArrow(
  table: Table | RecordBatch,
): Generator<ExampleInput | SequenceExampleInput> {
  const columns = fieldsOf(table?.schema).map(({ name, type }, i) => ({
    name,
    vector: table.getChildAt(i)!,
    ...layoutOf(name, type as DataType),
  }));
  const repeated = columns.find(
    ({ name }, i) => columns.findIndex((other) => other.name === name) < i,
  );
  if (repeated)
    throw new TensorwireError(
      "MISMATCH",
      `two columns are named ${JSON.stringify(repeated.name)}`,
      { feature: repeated.name },
    );
  const isSequence = columns.some(({ depth }) => depth === 2);
  for (let row = 0; row < table.numRows; row++) {
    const context = Object.create(null) as Record<string, FeatureInput>;
    const featureLists = Object.create(null) as Record<string, FeatureInput[]>;
    for (const { name, vector, depth } of columns) {
      const value = plain(vector.get(row), depth);
      if (value !== null) (depth === 2 ? featureLists : context)[name] = value as never;
    }
    yield isSequence ? { context, featureLists } : context;
  }
}

/** Writes a table as a TFRecord file. */
export async function writeArrow(
  table: Table,
  destination: Destination,
  options: WriterOptions = {},
): Promise<WriteReport> {
  const writer = createWriter(destination, {
    ...options,
    kinds: { ...arrowKinds(table?.schema), ...options?.kinds },
  });
  try {
    for (const batch of table.batches)
      for (const record of fromArrow(batch)) await writer.write(record);
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
  return writer.close();
}
