import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, runModule } from "./support.js";
import { surface } from "./surface.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the public surface is the frozen one", () => {
  const [frozen, now] = [read("tests/fixtures/surface.txt").trim().split("\n"), surface()];
  assert.deepEqual(
    frozen.filter((old) => !now.includes(old)),
    [],
    "These are gone or changed, which may break programs. If that is meant, say so in CHANGELOG.md.",
  );
  assert.deepEqual(
    now.filter((line) => !frozen.includes(line)),
    [],
    "These are new. If they are to be kept for good, run tests/package/surface.js into tests/fixtures/surface.txt.",
  );
});

test("the module is under 480 kB gzipped, and the main entry loads no other package", () => {
  assert.ok(gzipSync(readFileSync(join(ROOT, "dist/tensorwire.wasm"))).length < 480_000);
  const code = `import "tensorwire"; import { createRequire } from "node:module";
    console.log(Object.keys(createRequire(import.meta.url).cache).join())`;
  assert.equal(
    runModule(code),
    ["library", "index"].map((name) => join(ROOT, `dist/${name}.cjs`)).join(),
  );
  assert.doesNotMatch(read("dist/browser.js"), /^import /m);
});
