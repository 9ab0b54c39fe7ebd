// Batches to Parquet, through Arrow. With threads, one reads while another encodes.

import { openSource, runInThreads } from "#internal";
import * as arrow from "apache-arrow";
import { type RowField, rowFields } from "tensorwire";
import { toBitmap } from "../../arrow/buffers.js";
import { toArrow } from "../../arrow/to-arrow.js";
import { WideSchema } from "../../arrow/wide-schema.js";
import { threadsFor, WORKER } from "../threads.js";
import { columnBatches } from "./arrow.js";
import type { Exporter } from "./common.js";
import { type ParquetJob, ParquetWriter } from "./parquet-writer.js";

const BATCH_BYTES = 2 ** 21;
const BYTES_WORTH_A_THREAD = 2 ** 25;

/** With the types that the schema gives, and the name that Parquet has for a list's items. */
function asStored(data: arrow.Data, type: RowField["type"]): arrow.Data {
  const { length, nullBitmap, children } = data;
  if (children[0]) {
    const child = asStored(children[0], type);
    const list = new arrow.List(new arrow.Field("element", child.type, true));
    return arrow.makeData({
      type: list,
      length,
      nullBitmap,
      valueOffsets: data.valueOffsets as Int32Array,
      child,
    });
  }
  const values = (data.values as BigInt64Array).subarray(0, length);
  if (type === "integer")
    return arrow.makeData({
      type: new arrow.Int32(),
      length,
      nullBitmap,
      data: Int32Array.from(values, Number),
    });
  if (type === "boolean")
    return arrow.makeData({
      type: new arrow.Bool(),
      length,
      nullBitmap,
      data: toBitmap(Uint8Array.from(values, Number))!,
    });
  if (type !== "double" && type !== "decimal") return data;
  return arrow.makeData({
    type: new arrow.Float64(),
    length,
    nullBitmap,
    data: Float64Array.from(values, Number),
  });
}

function storedBatch(
  { children: columns, length }: arrow.Data,
  fields: RowField[],
): arrow.RecordBatch {
  const children = fields.map(({ type }, i) => asStored(columns[i]!, type));
  const schema = new WideSchema(
    fields.map(({ name }, i) => new arrow.Field(name, children[i]!.type, true)),
  );
  return new arrow.RecordBatch(
    schema,
    arrow.makeData({ type: new arrow.Struct(schema.fields), length, children }),
  );
}

/** There must be a batch, if only an empty one. */
export async function* parquetFile(
  batches: AsyncIterable<arrow.RecordBatch>,
  threads: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array> {
  async function* tasks(): AsyncGenerator<{ work: { job: { parquet: ParquetJob } } }> {
    const task = (parquet: ParquetJob) => ({ work: { job: { parquet } } });
    for await (const batch of batches)
      yield task({
        batch: new arrow.RecordBatchStreamWriter().writeAll([batch]).toUint8Array(true),
      });
    yield task({});
  }

  const shared =
    threads > 1 &&
    runInThreads<{ work: { job: object } }, Uint8Array[]>(WORKER, tasks(), 1, signal);
  if (shared) {
    for await (const [, outcome] of shared) {
      if ("error" in outcome) throw outcome.error;
      yield* outcome.output;
    }
    return;
  }
  const writer = new ParquetWriter();
  try {
    for await (const { work } of tasks()) yield* await writer.write(work.job.parquet);
  } finally {
    writer.delete();
  }
}

export const exportParquet: Exporter = async function* (source, schema, options) {
  const fields = rowFields(schema);
  // One thread reads, since the bytes of the file depend on where the batches end.
  async function* batches(): AsyncGenerator<arrow.RecordBatch> {
    let isEmpty = true;
    for await (const { data } of columnBatches(
      source,
      schema,
      { ...options, threads: 1 },
      BATCH_BYTES,
    )) {
      isEmpty = false;
      yield storedBatch(data, fields);
    }
    const none = { length: 0, columns: {}, featureLists: {} };
    if (isEmpty) yield storedBatch(toArrow(none, schema).batches[0]!.data, fields);
  }
  const threads = threadsFor(await openSource(source, options), BYTES_WORTH_A_THREAD, options);
  yield* parquetFile(batches(), threads, options.signal);
};
