import { parseSchema, readTables } from "#internal";
import * as arrow from "apache-arrow";
import { readRecords, type RowSchema, type Source } from "tensorwire";
import { RecordBatches } from "../../arrow/record-batches.js";
import type { Exporter, ExportOptions } from "./common.js";

const BATCH_BYTES = 2 ** 23;
/** Nulls take room too, which the size of the records does not show. */
const MOST_BATCH_CELLS = 2 ** 23;
const RAW_SCHEMA = new arrow.Schema([new arrow.Field("record", new arrow.Binary(), false)]);

async function* rawBatches(
  source: Source,
  options: ExportOptions,
): AsyncGenerator<arrow.RecordBatch> {
  const builder = new arrow.BinaryBuilder({ type: new arrow.Binary() });
  const take = (): arrow.RecordBatch => {
    const child = builder.flush();
    const type = new arrow.Struct(RAW_SCHEMA.fields);
    return new arrow.RecordBatch(
      RAW_SCHEMA,
      arrow.makeData({ type, length: child.length, children: [child] }),
    );
  };
  for await (const record of readRecords(source, options)) {
    if (builder.append(record).byteLength >= BATCH_BYTES) yield take();
  }
  yield take();
}

/** There is at least one, if only with no rows. `item` names the items of lists. */
export async function* columnBatches(
  source: Source,
  schema: RowSchema,
  options: ExportOptions,
  { bytes = BATCH_BYTES, item = "item" } = {},
): AsyncGenerator<arrow.RecordBatch> {
  const { tensorColumns: tensors } = options;
  // Every feature may be a tensor.
  const { ddl, fields } = schema === "" ? { ddl: "", fields: [] } : parseSchema(schema);
  const all = [
    ...fields,
    ...(tensors?.columns ?? []).map((one) => ({ ...one, type: one.isText ? "string" : "binary" })),
  ];
  const rows = Math.min(Math.ceil(MOST_BATCH_CELLS / all.length), 65_536);
  const table = { ddl, doubles: options.doubles ?? [], rows, bytes, tensors };
  const settings = { ...options, payload: undefined, features: tensors && options.features, table };
  const batches = new RecordBatches(all, item);
  for await (const columns of readTables(source, settings)) yield batches.of(columns);
}

/** Gathers what a writer writes, which is a piece for each buffer of each column. */
class Pieces extends arrow.AsyncByteQueue {
  private readonly pieces: Uint8Array[] = [];

  override write(piece: Uint8Array): void {
    this.pieces.push(piece);
  }

  take(): Uint8Array {
    return Buffer.concat(this.pieces.splice(0));
  }
}

/** The output's name chooses between the file and the stream format. There must be a batch, if only an empty one. */
export async function* arrowFile(
  batches: AsyncIterable<arrow.RecordBatch>,
  output: string,
): AsyncGenerator<Uint8Array> {
  const isStream = output === "-" || /\.arrows$/i.test(output);
  const writer = isStream ? new arrow.RecordBatchStreamWriter() : new arrow.RecordBatchFileWriter();
  const written = new Pieces();
  let schema;
  for await (const batch of batches) {
    if (!schema) writer.reset(written, (schema = batch.schema));
    if (batch.numRows > 0) writer.write(batch);
    yield written.take();
  }
  writer.finish();
  yield written.take();
}

export const exportArrow: Exporter = (source, schema, options, output) =>
  arrowFile(
    options.payload === "bytes"
      ? rawBatches(source, options)
      : columnBatches(source, schema, options),
    output,
  );
