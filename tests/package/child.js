import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { ROOT } from "./support.js";

const PRELUDE = `
  import assert from "node:assert/strict";
  import * as fs from "node:fs";
  import * as tw from "tensorwire";
  import { convert, diff } from "tensorwire/convert";
  import * as support from "${pathToFileURL(ROOT)}tests/package/support.js";
  const { ABC, bytes, collect, example, field, folder, frames, header, ints, varint } = support;
  // The library has no reason to show its module, so it is caught on its way in.
  let memory;
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, parts) {
      const instance = new Instance(...parts);
      memory = Object.values(instance.exports).find((one) => one instanceof WebAssembly.Memory);
      return instance;
    },
  });
  const moduleBytes = () => memory.buffer.byteLength;`;

/**
 * Runs a function in a process of its own, in which it sees the names above and none of the test's.
 * It fails if that does, or takes more than so many megabytes or two minutes.
 */
export function inChild(megabytes, run, { flags = [], shell = "" } = {}) {
  const code = `${PRELUDE} await (${run})();
    assert.ok(process.resourceUsage().maxRSS < ${megabytes} * 1000, "it took " + process.resourceUsage().maxRSS + " kB");`;
  // Through a shell, since a process inherits the peak of the one that it was forked from.
  const node = [process.execPath, "--expose-gc", ...flags, "--input-type=module", "-e", code];
  const { status, stderr, error } = spawnSync("sh", ["-c", `${shell}\n"$@"; exit`, "sh", ...node], {
    cwd: ROOT,
    encoding: "utf8",
    timeout: 120_000,
  });
  if (status !== 0) throw new Error(error?.message ?? stderr.slice(-3000));
}
