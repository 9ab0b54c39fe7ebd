// The same reading in Chromium and in the native build.

import { execFileSync } from "node:child_process";
import { withPage } from "./browser.js";
import { type Comparison, tensorflow, workload } from "./measure.js";

const FILES = ["clicks", "tokens", "images"];

const PARSE = "for await (const batch of readBatches(file));";
const PARSE_REUSING = "for await (const batch of readBatches(file, { reuseBuffers: true }));";
/** Into one buffer of 2 MB, which is the quickest way that a page has. */
const BARE_READ = `
  const reader = file.stream().getReader({ mode: "byob" });
  for (let left = file.size, buffer = new ArrayBuffer(2 ** 21); left > 0; ) {
    const { value } = await reader.read(new Uint8Array(buffer));
    [left, buffer] = [left - value.length, value.buffer];
  }`;

/** From a picked file, as a page gets one. */
function inChromium(path: string, code: string): Promise<number> {
  return withPage("/bench.html", async (page) => {
    await page.setInputFiles("input", path);
    return page.evaluate<number>(`(async () => {
      const { init, readBatches } = await import("/browser.js");
      await init();
      const [file] = document.querySelector("input").files, times = [];
      while (times.length < 5) {
        const start = performance.now();
        ${code}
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
    target: name === "images" ? undefined : 1,
    turns: 2,
    theirs: () => tensorflow(`parse/${name}`),
    ours: () => inChromium(workload(name), PARSE),
  })),
  ...Object.entries({ "": PARSE, ", reusing": PARSE_REUSING }).map(([suffix, code]) => ({
    job: `chromium/parse/images${suffix}`,
    peer: "only reading",
    target: 0.85,
    turns: 3,
    theirs: () => inChromium(workload("images"), BARE_READ),
    ours: () => inChromium(workload("images"), code),
  })),
  ...["parse", "scan"].flatMap((action) =>
    FILES.map((name) => ({
      job: `native/${action}/${name}`,
      peer: "TensorFlow",
      turns: 2,
      theirs: () => tensorflow(`${action}/${name}`),
      ours: () =>
        Promise.resolve(
          Number(execFileSync("build/native/native_bench", [action, workload(name)])),
        ),
    })),
  ),
];
