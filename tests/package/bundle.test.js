// The library inside a user's own bundle for Node.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { folder, ROOT, sample } from "./support.js";

/** `contents` gets the module's path and a file's as arguments. `copied` are put beside the bundle. */
function bundled(contents, format = "cjs", copied = []) {
  const cwd = folder();
  const outfile = join(cwd, format === "cjs" ? "app.cjs" : "app.mjs");
  const define = format === "cjs" ? { "import.meta.url": '"file:///"' } : {};
  const stdin = { contents, resolveDir: ROOT };
  buildSync({ stdin, bundle: true, platform: "node", format, tsconfigRaw: {}, outfile, define });
  for (const name of copied) cpSync(join(ROOT, "dist", name), join(cwd, name));
  const args = [outfile, join(ROOT, "dist/tensorwire.wasm"), sample("weather")];
  return execFileSync(process.execPath, args, { encoding: "utf8", cwd });
}

test("init takes the module's bytes or its path, and without it the error says so", () => {
  const after = (setup) =>
    bundled(`import { readFileSync } from "node:fs"; import { countRecords, init } from "tensorwire";
    const [wasm, data] = process.argv.slice(2);
    Promise.resolve(${setup}).then(() => countRecords(data, { threads: 2, splitBytes: 5000 }))
      .catch((error) => error.name + ": " + error.message).then(console.log);`);
  assert.deepEqual([after("init(readFileSync(wasm))"), after("init(wasm)")], ["200\n", "200\n"]);
  assert.match(
    after(""),
    /^TensorwireError: .*tensorwire.wasm: no such file.*bundled.*await init\(bytes\)/,
  );
});

for (const format of ["esm", "cjs"])
  test(`with the modules beside it, a bundle as ${format} converts and reads`, () => {
    const program = `import { countRecords } from "tensorwire"; import { convert } from "tensorwire/convert";
      const options = { threads: 2, splitBytes: 5000 };
      convert(process.argv[3], "a.parquet", options).then(() => convert("a.parquet", "b.csv.gz", options))
        .then(() => convert("b.csv.gz", "c", { ...options, shards: 2 }))
        .then(() => countRecords("c-*", options)).then(console.log);`;
    assert.equal(bundled(program, format, ["tensorwire.wasm", "parquet.wasm"]), "200\n");
  });
