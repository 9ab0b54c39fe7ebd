import * as arrow from "apache-arrow";
import { readBatches, readRecords, type RowSchema, type Source } from "tensorwire";
import { toArrow } from "../../arrow/to-arrow.js";
import type { Exporter, ExportOptions } from "./common.js";

const BATCH_BYTES = 2 ** 23;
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
  if (builder.length > 0) yield take();
}

export async function* columnBatches(
  source: Source,
  schema: RowSchema,
  options: ExportOptions,
  maxBatchBytes = BATCH_BYTES,
): AsyncGenerator<arrow.RecordBatch> {
  const settings = {
    ...options,
    schema,
    payload: undefined,
    features: undefined,
    batchSize: 65_536,
    maxBatchBytes,
  };
  for await (const batch of readBatches(source, settings)) yield toArrow(batch, schema).batches[0]!;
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

/** The output's name chooses between the file and the stream format. */
export async function* arrowFile(
  batches: AsyncIterable<arrow.RecordBatch>,
  schema: arrow.Schema,
  output: string,
): AsyncGenerator<Uint8Array> {
  const isStream = output === "-" || /\.arrows$/i.test(output);
  const writer = isStream ? new arrow.RecordBatchStreamWriter() : new arrow.RecordBatchFileWriter();
  const written = new Pieces();
  writer.reset(written, schema);
  for await (const batch of batches) {
    writer.write(batch);
    yield written.take();
  }
  writer.finish();
  yield written.take();
}

export const exportArrow: Exporter = (source, schema, options, output) =>
  options.payload === "bytes"
    ? arrowFile(rawBatches(source, options), RAW_SCHEMA, output)
    : arrowFile(columnBatches(source, schema, options), toArrow([], schema).schema, output);
