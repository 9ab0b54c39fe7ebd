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

export const exportArrow: Exporter = async function* (source, schema, options, output) {
  const isStream = output === "-" || /\.arrows$/i.test(output);
  const writer = isStream ? new arrow.RecordBatchStreamWriter() : new arrow.RecordBatchFileWriter();
  const written: Uint8Array[] = [];
  const collecting = (async (): Promise<void> => {
    for await (const bytes of writer) written.push(bytes as Uint8Array);
  })();
  // The writer gives each buffer by itself, and a file takes a call for each.
  const take = (): Uint8Array => Buffer.concat(written.splice(0));
  const isRaw = options.payload === "bytes";
  writer.reset(undefined, isRaw ? RAW_SCHEMA : toArrow([], schema).schema);
  for await (const batch of isRaw
    ? rawBatches(source, options)
    : columnBatches(source, schema, options)) {
    writer.write(batch);
    await new Promise(setImmediate); // Lets the writer's queue drain.
    yield take();
  }
  writer.finish();
  await collecting;
  yield take();
};
