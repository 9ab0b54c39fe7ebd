import { cpus } from "node:os";
import { stopTensorflow } from "./measure.js";
import { CONVERT_MEMORY, MEMORY } from "./memory.js";
import { READING } from "./reading.js";
import { SPARSE, SPARSE_SCALING } from "./sparse.js";
import { WRITING, WRITING_MEMORY } from "./writing.js";

const pattern = new RegExp(process.argv[2] ?? "");
const wanted = ({ job }: { job: string }): boolean => pattern.test(job);
const milliseconds = (seconds: number): string =>
  `${(seconds * 1000).toFixed(seconds < 0.1 ? 1 : 0)} ms`;

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}\n`);
console.log("| job | peer | peer's time | ours | ratio | target |\n|---|---|--:|--:|--:|---|");
for (const { job, peer, target, theirs, ours } of [...READING, ...SPARSE, ...WRITING].filter(
  wanted,
)) {
  const [theirTime, ourTime] = [await theirs(), await ours()];
  const ratio = theirTime / ourTime;
  const verdict = target === undefined ? "" : `${target}x${ratio < target ? ", missed" : ""}`;
  const cells = [
    job,
    peer,
    milliseconds(theirTime),
    milliseconds(ourTime),
    `${ratio.toFixed(2)}x`,
    verdict,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
stopTensorflow();

console.log("\n| job | result |\n|---|---|");
for (const { job, take } of [
  ...MEMORY,
  ...CONVERT_MEMORY,
  ...WRITING_MEMORY,
  ...SPARSE_SCALING,
].filter(wanted))
  console.log(`| ${job} | ${await take()} |`);
