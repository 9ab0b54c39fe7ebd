// The jobs that conversions give to threads.

import { deflate, type DeflateJob } from "./compress.js";
import type { ParquetJob, ParquetWriter } from "./export/parquet-writer.js";
import type { PartJob } from "./import/table-parts.js";
import { BlockReader, type TextJob } from "./import/text-pass.js";

let reader: BlockReader | undefined;
let writer: ParquetWriter | undefined;

export default async function* work(
  job: DeflateJob & {
    text?: TextJob;
    part?: PartJob;
    parquet?: ParquetJob;
  },
): AsyncGenerator<unknown> {
  if (job.deflate) {
    yield deflate(job.deflate);
  } else if (job.part) {
    const { format } = job.part;
    const { open } = await (format === "arrow"
      ? import("./import/arrow.js")
      : import("./import/parquet.js"));
    yield* (await import("./import/table-parts.js")).doPartJob(job.part, open);
  } else if (job.parquet) {
    writer ??= new (await import("./export/parquet-writer.js")).ParquetWriter();
    yield await writer.write(job.parquet);
  } else {
    yield job.text && (reader ??= new BlockReader()).read(job.text);
  }
}
