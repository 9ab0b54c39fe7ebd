// The same reading in Chromium and in the native build, and against the limit that memory sets.

import { execFileSync } from "node:child_process";
import { closeSync, openSync, readSync } from "node:fs";
import { readBatches } from "tensorwire";
import { withPage } from "./browser.js";
import { best, type Comparison, drain, tensorflow, workload } from "./measure.js";

const FILES = ["clicks", "tokens", "images"];

/** Reads a file and keeps its bytes in new memory, with no check and no decoding. */
function copy(path: string): void {
  const [descriptor, chunk] = [openSync(path, "r"), Buffer.alloc(2 ** 18)];
  for (let size; (size = readSync(descriptor, chunk)) > 0;)
    chunk.copy(Buffer.allocUnsafeSlow(size));
  closeSync(descriptor);
}

/** From a picked file, as a page gets one. */
function inChromium(path: string): Promise<number> {
  return withPage("/bench.html", async (page) => {
    await page.setInputFiles("input", path);
    return page.evaluate<number>(`(async () => {
      const { init, readBatches } = await import("/browser.js");
      await init();
      const times = [];
      while (times.length < 5) {
        const start = performance.now();
        for await (const batch of readBatches(document.querySelector("input").files[0]));
        times.push(performance.now() - start);
      }
      return Math.min(...times) / 1000;
    })()`);
  });
}

export const SURROUNDINGS: Comparison[] = [
  ...FILES.map((name) => ({
    job: `chromium/parse/${name}`,
    peer: "TensorFlow",
    target: 1,
    theirs: () => tensorflow(`parse/${name}`),
    ours: () => inChromium(workload(name)),
  })),
  ...["parse", "scan"].flatMap((action) =>
    FILES.map((name) => ({
      job: `native/${action}/${name}`,
      peer: "TensorFlow",
      theirs: () => tensorflow(`${action}/${name}`),
      ours: () =>
        Promise.resolve(
          Number(execFileSync("build/native/native_bench", [action, workload(name)])),
        ),
    })),
  ),
  ...FILES.map((name) => ({
    job: `limit/parse/${name}`,
    peer: "read and copy",
    theirs: () => best(() => copy(workload(name))),
    ours: () => best(() => drain(readBatches(workload(name)))),
  })),
];
