// Arrow's tables to records, by the same mapping and the same rule on values as an import of a file.

import type { ArrowLeaf, Decision, Encoded, ImportRules } from "#internal";
import { DataType, type RecordBatch, type Schema, type Table, type Vector } from "apache-arrow";
import {
  _arrow,
  createWriter,
  decodeSequenceExample,
  type Destination,
  type ExampleInput,
  type Kind,
  type SequenceExampleInput,
  TensorwireError,
  type WriteReport,
  type WriterOptions,
} from "tensorwire";
import { typeOfSchema, valuesOf } from "./c-data.js";

const [HEADER_BYTES, CRC_BYTES] = [12, 4];
const TYPES = { int64: "bigint", float: "float", bytes: "binary" };

const locate = ({ position }: { position: number | undefined }) => ({
  file: undefined,
  at: position === undefined ? undefined : `row ${position}`,
});

/** One table on its way through the core. It must be deleted. */
class TableEncoder {
  readonly leaves: ArrowLeaf[];
  decision: Decision;
  private readonly table;
  private readonly planner;

  constructor(
    schema: Schema | undefined,
    private readonly rules: ImportRules,
  ) {
    const { evidence, leaves } = _arrow.describeTable((this.table = tableOf(schema)), rules);
    this.leaves = leaves;
    this.planner = new _arrow.Planner(rules);
    try {
      this.planner.add(evidence, 0);
      _arrow.giveRemarks((this.decision = this.planner.decide()), locate);
    } catch (error) {
      this.delete();
      throw error;
    }
  }

  /** Looks at the columns whose kind depends on their values. */
  observe(batches: RecordBatch[]): void {
    if (!this.decision.undecided) return;
    const pass = this.pass(batches, "observe", this.decision.undecided);
    while (this.decision.undecided && !pass.next().done);
    pass.return(undefined);
  }

  *records(batches: RecordBatch[]): Generator<Uint8Array> {
    const { plan, columns } = this.decision;
    _arrow.giveRemarks(this.decision, locate);
    for (const { records } of this.pass(batches, "features", plan)) {
      _arrow.giveRemarks(this.decision, locate);
      const { name } = this.decision.columns.find(({ kind }, i) => kind !== columns[i]!.kind) ?? {};
      if (name !== undefined)
        throw new TensorwireError(
          "MISMATCH",
          `${JSON.stringify(name)} has whole numbers that a 32-bit float would change; writeArrow keeps them as int64`,
          { feature: name },
        );
      for (const frame of _arrow.stringsOf(records)) yield frame.subarray(HEADER_BYTES, -CRC_BYTES);
    }
  }

  delete(): void {
    this.planner.delete();
  }

  private *pass(
    batches: RecordBatch[],
    mode: "observe" | "features",
    plan: Uint8Array,
  ): Generator<Encoded> {
    const encoding = {
      rules: this.rules,
      mode: _arrow.ENCODER_MODES.indexOf(mode),
      plan,
      folders: [],
    };
    const encoder = new _arrow.ArrowEncoder(this.table, encoding);
    try {
      let rows = 0;
      for (const { data } of batches) {
        for (const encoded of encoder.encode(valuesOf(data), rows)) {
          if (this.planner.add(encoded.evidence, 0)) this.decision = this.planner.decide();
          yield encoded;
        }
        rows += data.length;
      }
    } finally {
      encoder.delete();
    }
  }
}

function tableOf(schema: Schema | undefined): Parameters<typeof _arrow.describeTable>[0] {
  if (Array.isArray(schema?.fields)) return { type: typeOfSchema(schema) };
  throw new TensorwireError("INVALID_ARGUMENT", "expected an Arrow table, or its schema");
}

/** The `kinds` with which to write a table that has this schema. */
export function arrowKinds(schema: Schema): Record<string, Kind> {
  const encoder = new TableEncoder(schema, _arrow.plainRules({}));
  encoder.delete();
  return Object.fromEntries(
    encoder.decision.columns.flatMap(({ name, kind }) =>
      kind ? [[name, _arrow.KINDS[kind]!]] : [],
    ),
  );
}

/** Not `toArray`, which would turn a null element into a zero. */
function plain(value: unknown, depth: number): unknown {
  return depth === 0 || value === null
    ? value
    : Array.from(value as Vector, (item) => plain(item, depth - 1));
}

/** Whether a writer takes Arrow's own JavaScript values of this type. */
function isPlain(type: DataType): boolean {
  if (DataType.isDictionary(type)) return isPlain(type.dictionary as DataType);
  if (/List$/.test(type[Symbol.toStringTag])) return isPlain(type.children[0]!.type as DataType);
  const isNumeric = DataType.isInt(type) || DataType.isFloat(type) || DataType.isBool(type);
  return isNumeric || /Utf8/.test(type[Symbol.toStringTag]);
}

/** Each row as an Example, or as a SequenceExample if a column is a list of lists. A null is left out. */
export function* fromArrow(
  table: Table | RecordBatch,
): Generator<ExampleInput | SequenceExampleInput> {
  const encoder = new TableEncoder(table?.schema, _arrow.plainRules({}));
  try {
    const isSequence = encoder.decision.message === 1;
    // A single value stays one, as a writer with a schema needs.
    const own = encoder.leaves.flatMap(({ name, column, depth }) => {
      const vector = table.getChildAt(column) as Vector<DataType>;
      return isPlain(vector.type) ? { name, vector, depth } : [];
    });
    let row = 0;
    for (const record of encoder.records("batches" in table ? table.batches : [table])) {
      const parts = decodeSequenceExample(record);
      for (const { name, vector, depth } of own) {
        const part: Record<string, unknown> = depth === 2 ? parts.featureLists : parts.context;
        if (name in part) part[name] = plain(vector.get(row), depth);
      }
      row++;
      yield isSequence ? parts : parts.context;
    }
  } finally {
    encoder.delete();
  }
}

/** A kind that is given for a column becomes its type. */
function rulesFor(schema: Schema | undefined, options: WriterOptions): ImportRules {
  const rules = _arrow.plainRules(options);
  const kinds = options.kinds ?? {};
  const fields = _arrow.describeTable(tableOf(schema), rules).leaves.flatMap(({ name, depth }) => {
    if (!Object.hasOwn(kinds, name)) return [];
    const type =
      depth === 2 ? `array<array<${TYPES[kinds[name]!]}>>` : `array<${TYPES[kinds[name]!]}>`;
    return `\`${name.replaceAll("`", "``")}\` ${type}`;
  });
  return { ...rules, ddl: [...new Set(fields)].join() };
}

/** Writes a table as a TFRecord file. */
export async function writeArrow(
  table: Table,
  destination: Destination,
  options: WriterOptions = {},
): Promise<WriteReport> {
  tableOf(table?.schema);
  const writer = createWriter(destination, options);
  let encoder;
  try {
    if (options.schema !== undefined) {
      for (const row of fromArrow(table)) await writer.write(row);
    } else {
      encoder = new TableEncoder(table.schema, rulesFor(table.schema, options));
      encoder.observe(table.batches);
      for (const record of encoder.records(table.batches)) await writer.write(record);
      _arrow.giveRemarks(encoder.decision, locate, options.onWarning);
    }
  } catch (error) {
    await writer.abort(error);
    throw error;
  } finally {
    encoder?.delete();
  }
  return writer.close();
}
