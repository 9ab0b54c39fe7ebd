// Tables in and out. DuckDB reads no TFRecord, so it has Parquet where we have that.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { convert } from "tensorwire/convert";
import { type Comparison, converting, withOutput, workload } from "./measure.js";

/** The clicks in another format. */
export async function table(ending: string): Promise<string> {
  const path = `${process.env.WORKLOADS}/clicks.${ending}`;
  if (!existsSync(path)) await convert(workload("clicks"), path);
  return path;
}

export const quoted = (path: string): string => `'${path.replaceAll("'", "''")}'`;

export const duckDb = (statement: string): number =>
  Number(execFileSync(process.env.TABLES_PYTHON!, ["bench/duckdb_baseline.py", statement]));

function comparison(job: string, target: number, from: string, to: string): Comparison {
  const theirs = (ending: string): string => ending.replace("tfrecord", "parquet");
  return {
    job,
    peer: "DuckDB",
    target,
    theirs: () =>
      withOutput(async (output) =>
        duckDb(
          `copy (from ${quoted(await table(theirs(from)))}) to ${quoted(`${output}.${theirs(to)}`)}`,
        ),
      ),
    ours: async () => converting(await table(from), to),
  };
}

export const TABLES = Object.entries({ jsonl: 1, csv: 1, parquet: 0.5 }).flatMap(
  ([format, target]) => [
    comparison(`table/${format} in`, target, format, "tfrecord"),
    comparison(`table/${format} out`, target, "tfrecord", format),
  ],
);
