import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ROOT, runModule } from "./support.js";
import { surface } from "./surface.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

test("the public surface is the frozen one", () => {
  const [frozen, now] = [read("tests/fixtures/surface.txt").trim().split("\n"), surface()];
  assert.deepEqual(
    frozen.filter((line) => !now.includes(line)),
    [],
    "These are gone or changed, which may break programs.",
  );
  assert.deepEqual(
    now.filter((line) => !frozen.includes(line)),
    [],
    "These are new. If they are to be kept for good, add them to tests/fixtures/surface.txt.",
  );
});

test("the core's areas depend on each other only as the manual says", () => {
  const uses = new Map();
  for (const [, areas, used] of read("docs/architecture.md").matchAll(
    /^\| (`core\/[^|]*)\|[^|]*\|([^|]*)\|/gm,
  ))
    for (const [, area] of areas.matchAll(/core\/(\w+)/g)) uses.set(area, used.match(/\w+/g) ?? []);
  const reach = (area) => [area, ...uses.get(area).flatMap(reach)];
  const files = readdirSync(join(ROOT, "core"), { recursive: true }).filter((name) =>
    /\.(h|cc)$/.test(name),
  );
  assert.ok(files.length > 100);
  for (const name of files) {
    for (const [, area] of read(`core/${name}`).matchAll(/#include "tensorwire\/(\w+)/g))
      assert.ok(reach(name.split("/")[0]).includes(area), `${name} includes ${area}`);
  }
});

test("the module is under 200 kB gzipped, and the main entry loads no other package", () => {
  assert.ok(gzipSync(readFileSync(join(ROOT, "dist/tensorwire.wasm"))).length < 200_000);
  const code = `import "tensorwire"; import { createRequire } from "node:module";
    console.log(Object.keys(createRequire(import.meta.url).cache).join())`;
  assert.equal(runModule(code), join(ROOT, "dist/index.cjs"));
  assert.doesNotMatch(read("dist/browser.js"), /^import /m);
});
