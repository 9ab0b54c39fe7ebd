import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { EDITING, EDITING_MEMORY } from "./editing.js";
import { MATRICES } from "./matrices.js";
import { type Comparison, stopScripts } from "./measure.js";
import { CONVERT_MEMORY, MEMORY, NOISE_SCALING } from "./memory.js";
import { PYTHON } from "./python.js";
import { READING } from "./reading.js";
import { INSPECTOR } from "./inspector.js";
import { SHAPES } from "./shapes.js";
import { SPARK } from "./spark.js";
import { STATISTICS } from "./statistics.js";
import { SURROUNDINGS } from "./surroundings.js";
import { TABLES } from "./tables.js";
import { THREADS } from "./threads.js";
import { SPARSE, SPARSE_SCALING } from "./sparse.js";
import { WRITING, WRITING_MEMORY } from "./writing.js";

const GROUPS = [
  PYTHON,
  READING,
  SHAPES,
  SURROUNDINGS,
  THREADS,
  SPARSE,
  WRITING,
  EDITING,
  STATISTICS,
  TABLES,
  MATRICES,
];

const [, script = "", pattern = "", group] = process.argv;
const wanted = ({ job }: { job: string }): boolean => new RegExp(pattern).test(job);
const milliseconds = (seconds: number): string =>
  `${(seconds * 1000).toFixed(seconds < 0.1 ? 1 : 0)} ms`;

async function compare(comparison: Comparison): Promise<void> {
  const { job, peer, target, turns = 5, around = (all) => all(), theirs, ours } = comparison;
  let [theirTime, ourTime] = [Infinity, Infinity];
  await around(async () => {
    globalThis.gc?.(); // Of the job before, and of the set-up.
    for (let turn = 0; turn < turns; turn++) {
      theirTime = Math.min(theirTime, await theirs());
      ourTime = Math.min(ourTime, await ours());
    }
  });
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

if (group !== undefined) {
  for (const comparison of GROUPS[Number(group)]!.filter(wanted)) await compare(comparison);
  stopScripts();
} else {
  console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}\n`);
  console.log("| job | peer | peer's time | ours | ratio | target |\n|---|---|--:|--:|--:|---|");
  // A process for each group, so that none runs in the state that the JavaScript peers leave behind.
  for (const index of GROUPS.keys()) {
    execFileSync(process.execPath, [...process.execArgv, script, pattern, String(index)], {
      stdio: "inherit",
    });
  }
  console.log("\n| job | result |\n|---|---|");
  for (const { job, take } of [
    ...MEMORY,
    ...WRITING_MEMORY,
    ...SPARSE_SCALING,
    NOISE_SCALING,
    ...INSPECTOR,
    ...SPARK,
    ...CONVERT_MEMORY,
    ...EDITING_MEMORY,
  ].filter(wanted)) {
    console.log(`| ${job} | ${await take()} |`);
  }
}
