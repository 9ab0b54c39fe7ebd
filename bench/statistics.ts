// Statistics and checks. DuckDB reads no TFRecord, so it gets the same rows as Parquet.

import { asCommand, type Comparison, workload } from "./measure.js";
import { duckDb, quoted, table } from "./tables.js";

const againstDuckDb = {
  peer: "DuckDB's summarize",
  theirs: async () => duckDb(`summarize from ${quoted(await table("parquet"))}`),
};

export const STATISTICS: Comparison[] = [
  {
    job: "stats/clicks",
    ...againstDuckDb,
    target: 2,
    ours: () => asCommand("stats", workload("clicks"), "--threads=1"),
  },
  {
    job: "stats/check",
    ...againstDuckDb,
    ours: () => asCommand("check", workload("clicks"), "--threads=1"),
  },
];
