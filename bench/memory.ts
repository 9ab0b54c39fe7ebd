// Peak memory and time of a fresh process, on a file and on one ten times its size.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { verify } from "tensorwire";
import { best, type Reading, workload } from "./measure.js";

/** Runs a module's text, in which `tensorwire` is the library and `path` is the given one. */
export function inFreshProcess(code: string, path: string): string {
  const script = `import * as tensorwire from "tensorwire";
    const path = process.argv[1], start = performance.now();
    process.on("exit", () => console.log(Math.round(process.resourceUsage().maxRSS * 1.024e-3), "MB in", ((performance.now() - start) / 1000).toFixed(2), "s"));
    ${code}`;
  // Through a shell, since a process inherits the peak of the one that it was forked from.
  const command = ['"$@"; :', "sh", process.execPath, "--input-type=module", "-e", script, path];
  return execFileSync("sh", ["-c", ...command], { encoding: "utf8" }).trim();
}

export async function withRepeated<T>(
  name: string,
  times: number,
  use: (path: string) => T | Promise<T>,
): Promise<T> {
  const [bytes, path] = [readFileSync(workload(name)), workload(`${name}-repeated`)];
  try {
    rmSync(path, { force: true });
    for (let i = 0; i < times; i++) appendFileSync(path, bytes);
    return await use(path);
  } finally {
    rmSync(path, { force: true });
  }
}

const READ = "for await (const batch of tensorwire.readBatches(path));";

export const MEMORY: Reading[] = ["clicks", "tokens", "images"].map((name) => ({
  job: `memory/readBatches/${name}`,
  take: () =>
    withRepeated(
      name,
      10,
      (large) =>
        `${inFreshProcess(READ, workload(name))}; ten times the file: ${inFreshProcess(READ, large)}`,
    ),
}));

const convert = (from: string, to: string): string =>
  inFreshProcess(
    `process.argv = [process.execPath, "convert", path, ${JSON.stringify(to)}];
     await import("./dist/cli/main.cjs");`,
    from,
  );

export const CONVERT_MEMORY: Reading[] = ["jsonl", "csv", "arrow", "parquet"].map((format) => ({
  job: `memory/convert/${format}`,
  take: () =>
    withRepeated("clicks", 11, (large) => {
      const [out, back] = [`${large}.${format}`, `${large}.back`];
      try {
        return `from 1 GB of clicks: ${convert(large, out)}; and back: ${convert(out, back)}`;
      } finally {
        for (const path of [out, back]) rmSync(path, { force: true });
      }
    }),
}));

export const NOISE_SCALING: Reading = {
  job: "scaling/noise",
  async take() {
    const noise = randomBytes(1e8);
    const tenth = await best(() => verify(noise.subarray(0, 1e7)), 5);
    const whole = await best(() => verify(noise), 5);
    return `searching 100 MB takes ${whole.toFixed(2)} s, ${(whole / tenth).toFixed(1)} times as long as 10 MB`;
  },
};
