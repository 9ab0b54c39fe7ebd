import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Writable } from "node:stream";

export type Run = () => unknown;

/** One row of the report: our time against a peer's. */
export interface Comparison {
  job: string;
  peer: string;
  /** How many times faster we aim to be. */
  target?: number | undefined;
  /** How often the two sides take turns, since a machine's speed drifts. Each one's best counts. Default 5. */
  turns?: number;
  /** Set-up that both sides share, around all the turns. */
  around?: (turns: () => Promise<void>) => Promise<void>;
  /** Each does its set-up, and returns the best seconds of a run or two. */
  theirs: () => Promise<number>;
  ours: () => Promise<number>;
}

/** A figure with no peer. */
export interface Reading {
  job: string;
  take: () => Promise<string> | string;
}

export function workload(name: string): string {
  return `${process.env.WORKLOADS}/${name}.tfrecord`;
}

/** In memory-backed storage where there is some, so that the disk's flush is not what is measured. */
export async function withOutput<T>(use: (path: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(existsSync("/dev/shm") ? "/dev/shm" : tmpdir(), "tensorwire-"));
  try {
    return await use(join(folder, "out"));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function best(run: Run, times = 2): Promise<number> {
  let least = Infinity;

  for (let i = 0; i < times; i++) {
    const start = performance.now();
    await run();
    least = Math.min(least, performance.now() - start);
  }
  return least / 1000;
}

export function runCommand(...call: string[]): void {
  execFileSync(process.execPath, ["dist/cli/main.cjs", ...call], { stdio: "ignore" });
}

/** In a fresh process, which compiles the module as a user's does, less the time to start at all. */
export async function asCommand(...call: string[]): Promise<number> {
  const start = await best(() => runCommand("--version"));
  return (await best(() => runCommand(...call))) - start;
}

export const converting = (input: string, ending: string, ...flags: string[]): Promise<number> =>
  withOutput((output) =>
    asCommand("convert", input, `${output}.${ending}`, "--overwrite", "--threads=1", ...flags),
  );

export async function drain(items: AsyncIterable<unknown>): Promise<void> {
  const iterator = items[Symbol.asyncIterator]();
  while (!(await iterator.next()).done);
}

const scripts = new Map<string, { input: Writable; answers: AsyncIterator<string> }>();

/** The seconds for a job of a Python script, which waits idle between jobs. */
export async function askScript(
  python: string,
  script: string,
  job: string,
  packages?: string,
): Promise<number> {
  if (!scripts.has(script)) {
    const { stdin, stdout } = spawn(python, [script, process.env.WORKLOADS!], {
      stdio: ["pipe", "pipe", "inherit"],
      env: { ...process.env, PYTHONPATH: packages },
    });
    scripts.set(script, { input: stdin, answers: createInterface(stdout)[Symbol.asyncIterator]() });
  }
  const { input, answers } = scripts.get(script)!;
  input.write(`${job}\n`);
  const answer = await answers.next();
  if (answer.done) throw new Error(`${script} failed on ${job}`);
  return Number(answer.value);
}

export const tensorflow = (job: string): Promise<number> =>
  askScript(process.env.TENSORFLOW_PYTHON!, "bench/tensorflow_baseline.py", job);

export function stopScripts(): void {
  for (const { input } of scripts.values()) input.end();
}

/** `prepare` is not timed; what it returns is. `theirJob` is TensorFlow's, if that has another name. */
export function againstTensorflow(
  job: string,
  target: number | undefined,
  prepare: () => Run | Promise<Run>,
  theirJob = job,
): Comparison {
  let run: Run | undefined;
  return {
    job,
    peer: "TensorFlow",
    target,
    async around(turns) {
      run = await prepare();
      await turns();
      run = undefined;
    },
    theirs: () => tensorflow(theirJob),
    ours: () => best(run!),
  };
}
