// The Python package. python_jobs.py has its side of each job.

import { askScript, type Comparison, tensorflow, withOutput } from "./measure.js";
import { duckDb, quoted, table } from "./tables.js";

const python = (job: string) => (): Promise<number> =>
  askScript(
    process.env.TENSORWIRE_PYTHON!,
    "bench/python_jobs.py",
    job,
    process.env.TENSORWIRE_PACKAGES,
  );

const against = (peer: string, job: string, target: number, theirJob = job): Comparison => ({
  job: `python/${job}`,
  peer,
  target,
  theirs: () => tensorflow(theirJob),
  ours: python(job),
});

const BATCHES = Object.entries({ clicks: 5, tokens: 10, images: 3.5 });
const SMALL_RECORDS = ["clicks", "tokens"];

export const PYTHON: Comparison[] = [
  ...BATCHES.map(([name, target]) => against("TensorFlow", `parse/${name}`, target)),
  ...BATCHES.map(([name]) => ({
    job: `python/threads/${name}`,
    peer: "one thread",
    target: 1.8,
    turns: 10,
    theirs: python(`parse/${name}`),
    ours: python(`threads/${name}`),
  })),
  ...SMALL_RECORDS.flatMap((name) =>
    ["records", "random"].map((order) =>
      against("protobuf", `${order}/${name}`, 10, `records/${name}`),
    ),
  ),
  ...SMALL_RECORDS.map((name) => against("TensorFlow", `write/${name}`, 10)),
  against("TensorFlow", "write-table/clicks", 30, "write/clicks"),
  {
    job: "python/parquet/clicks",
    peer: "DuckDB",
    target: 1,
    theirs: () =>
      withOutput(async (output) =>
        duckDb(`copy (from ${quoted(await table("parquet"))}) to ${quoted(`${output}.parquet`)}`),
      ),
    ours: python("parquet/clicks"),
  },
];
