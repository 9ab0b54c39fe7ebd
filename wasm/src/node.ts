// The entry for Node. It is built as CommonJS, which `import` also gets, so there is one copy of it; and
// as an ES module for users' bundlers.

import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { ioError, TensorwireError } from "./base/errors.js";
import { type Platform, platform } from "./base/platform.js";
import { bucketInput, bucketInputs } from "./io/buckets/find.js";
import { fetchCompressed } from "./io/disk/compressed-response.js";
import { identityOf } from "./io/disk/identity.js";
import { fileInput } from "./io/disk/input.js";
import { inputsNamed } from "./io/disk/find.js";
import { ScratchFile } from "./io/disk/scratch.js";
import { fileOutput } from "./io/disk/staging.js";
import { isStandardOutputAFile, standardOutput } from "./io/disk/standard-output.js";

/** Set by scripts/build.js. */
declare const IS_FOR_BUNDLERS: boolean;

const folder = typeof __dirname === "string" ? __dirname : dirname(fileURLToPath(import.meta.url));

platform.readWasm = (name = "tensorwire.wasm") => {
  const file = join(folder, name);
  try {
    return readFileSync(file);
  } catch (cause) {
    const other =
      name === "tensorwire.wasm" ? ", or first `await init(bytes)` with its bytes or its path" : "";
    const reason = `${ioError(cause, file).reason}; if the library has been bundled, copy tensorwire/${name} there${other}`;
    throw new TensorwireError("IO", reason, { file, cause });
  }
};
platform.files = {
  inputs: inputsNamed,
  input: fileInput,
  identityOf: ({ fd, path }: { fd?: unknown; path?: unknown }) =>
    typeof fd === "number"
      ? identityOf(fd)
      : typeof path === "string"
        ? identityOf(path)
        : undefined,
  exists: existsSync,
  partsOf: (path) => resolve(path).split(sep).filter(Boolean),
  scratch: () => new ScratchFile(),
  read: readFileSync,
  output(destination, rules) {
    if (typeof destination === "string" || destination instanceof URL)
      return fileOutput(destination, rules);
    const isFile = !rules.shards && destination === process.stdout && isStandardOutputAFile();
    return isFile ? standardOutput() : undefined;
  },
};
platform.buckets = { inputs: bucketInputs, input: bucketInput };
platform.fetchCompressed = fetchCompressed;
platform.connectionHint = () =>
  Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name)) &&
  !process.env.NODE_USE_ENV_PROXY
    ? "; a proxy is set, which Node uses only with NODE_USE_ENV_PROXY=1, from version 22.21"
    : "";
// A bundle of the library has no worker beside it, and reads on one thread.
const worker = join(folder, "worker.cjs");
if (!IS_FOR_BUNDLERS && existsSync(worker)) {
  // The caller's flags may be for its own entry, as --input-type is.
  platform.startWorker = (workerData) => new Worker(worker, { workerData, execArgv: [] });
}
const tables = join(folder, "convert", "tables.js");
if (!IS_FOR_BUNDLERS && existsSync(tables)) {
  platform.openTables = async (...call) => {
    const module = (await import(pathToFileURL(tables).href)) as Required<Platform>;
    return module.openTables(...call);
  };
}
platform.loadZstd = async () => {
  const zstd = await (await import("@hpcc-js/wasm-zstd")).Zstd.load();
  return (plain) => zstd.compress(plain, 3);
};
platform.isUtf8 = isUtf8;
// Zeroing the memory would take longer than the copy that fills it.
platform.allocate = (size) => Buffer.allocUnsafeSlow(size).buffer;
platform.pause = () => new Promise((resolve) => setImmediate(resolve));

export * from "./index.js";
