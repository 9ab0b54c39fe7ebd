import { execFileSync } from "node:child_process";
import { type Reading, workload } from "./measure.js";
import { withRepeated } from "./memory.js";

const run = (path: string): string =>
  execFileSync(process.env.PYSPARK_PYTHON!, ["bench/spark_tasks.py", path, workload("clicks")], {
    encoding: "utf8",
    env: { ...process.env, PYTHONPATH: process.env.SPARK_PACKAGES },
    stdio: ["ignore", "pipe", "ignore"],
  }).trim();

export const SPARK: Reading[] = [{ job: "spark", take: () => withRepeated("clicks", 5, run) }];
