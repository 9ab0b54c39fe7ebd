// Two threads against one, start-up of the threads included.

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

const repeated =
  (times: number): Files =>
  (use) =>
    withRepeated("clicks", times, (path) => use([path]));
const gzipShards: Files = (use) => use(Array<string>(8).fill(workload("clicks-gzip")));

const tables =
  (ending: string): Files =>
  async (use) =>
    use(Array<string>(11).fill(await table(ending)));

const JOBS: [string, Work, Files][] = [
  ["count/4 GB", command("count"), repeated(43)],
  ["verify/8 gzip shards", command("verify"), gzipShards],
  ["schema/2 GB", command("schema"), repeated(21)],
  ["stats/1 GB", command("stats"), repeated(11)],
  ["convert/200 MB to gzip", command("convert", devNull, "--compress=gzip"), repeated(2)],
  ["convert/1 GB to JSON", command("convert", devNull, "--to=jsonl"), repeated(11)],
  ["convert/1 GB to CSV", command("convert", devNull, "--to=csv"), repeated(11)],
  ["convert/1 GB to Parquet", command("convert", devNull, "--to=parquet"), repeated(11)],
  ["convert/1 GB from JSON", command("convert", devNull), tables("jsonl")],
  ["convert/1 GB from CSV", command("convert", devNull), tables("csv")],
  ["convert/1 GB from Parquet", command("convert", devNull), tables("parquet")],
  ["readBatches/2 GB", (paths, threads) => drain(readBatches(paths, { threads })), repeated(21)],
];

export const THREADS: Comparison[] = JOBS.map(([job, work, files]) => {
  let paths: string[] = [];
  const time = (threads: number): Promise<number> => best(() => work(paths, threads), 1);
  return {
    job: `threads/${job}`,
    peer: "one thread",
    target: 1.7,
    turns: 3,
    around: (turns) => files((made) => ((paths = made), turns())),
    theirs: () => time(1),
    ours: () => time(2),
  };
});
