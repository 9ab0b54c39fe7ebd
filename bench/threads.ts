// Two threads against one, start-up included, on jobs that take one thread about ten seconds.

import { devNull } from "node:os";
import { readBatches } from "tensorwire";
import { best, runCommand, type Comparison, drain, workload } from "./measure.js";
import { withRepeated } from "./memory.js";
import { table } from "./tables.js";

type Work = (paths: string[], threads: number) => unknown;
type Files = (use: (paths: string[]) => Promise<void>) => Promise<void>;

const command =
  (name: string, ...rest: string[]): Work =>
  (paths, threads) =>
    runCommand(name, `--threads=${threads}`, ...paths, ...rest);

/** A file of 1 GB, named so many times. */
const gigabytes =
  (count: number): Files =>
  (use) =>
    withRepeated("clicks", 11, (path) => use(Array<string>(count).fill(path)));

const copies =
  (count: number, path: () => string | Promise<string>): Files =>
  async (use) =>
    use(Array<string>(count).fill(await path()));

const tables = (ending: string): Files => copies(22, () => table(ending));

const JOBS: [string, Work, Files][] = [
  ["count/30 GB", command("count"), gigabytes(30)],
  ["verify/80 gzip shards", command("verify"), copies(80, () => workload("clicks-gzip"))],
  ["schema/10 GB", command("schema"), gigabytes(10)],
  ["stats/3 GB", command("stats"), gigabytes(3)],
  [
    "convert/400 MB to gzip",
    command("convert", devNull, "--compress=gzip"),
    copies(4, () => workload("clicks")),
  ],
  ["convert/3 GB to JSON", command("convert", devNull, "--to=jsonl"), gigabytes(3)],
  ["convert/3 GB to CSV", command("convert", devNull, "--to=csv"), gigabytes(3)],
  ["convert/2 GB to Parquet", command("convert", devNull, "--to=parquet"), gigabytes(2)],
  ["convert/2 GB from JSON", command("convert", devNull), tables("jsonl")],
  ["convert/2 GB from CSV", command("convert", devNull), tables("csv")],
  ["convert/2 GB from Parquet", command("convert", devNull), tables("parquet")],
  ["readBatches/10 GB", (paths, threads) => drain(readBatches(paths, { threads })), gigabytes(10)],
];

export const THREADS: Comparison[] = JOBS.map(([job, work, files]) => {
  let paths: string[] = [];
  const time = (threads: number): Promise<number> => best(() => work(paths, threads), 1);
  return {
    job: `threads/${job}`,
    peer: "one thread",
    target: 1.7,
    turns: 2,
    around: (turns) => files((made) => ((paths = made), turns())),
    theirs: () => time(1),
    ours: () => time(2),
  };
});
