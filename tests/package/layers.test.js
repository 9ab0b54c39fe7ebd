// The arrows of docs/architecture.md, held against the code.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** For each folder under `root`, those that it may use, directly or through others. */
function allowedUses(root) {
  const uses = new Map();
  for (const [, areas, used] of read("docs/architecture.md").matchAll(
    /^\| (`[^|]*)\|[^|]*\|([^|]*)\|/gm,
  ))
    for (const [, area] of areas.matchAll(new RegExp(`\`${root}/(\\w+)`, "g")))
      uses.set(area, used.match(/\w+/g) ?? []);
  const reach = (area) => [area, ...uses.get(area).flatMap(reach)];
  return new Map([...uses.keys()].map((area) => [area, reach(area)]));
}

const filesUnder = (root, pattern) =>
  readdirSync(join(ROOT, root), { recursive: true }).filter((name) => pattern.test(name));
const areaOf = (name) => name.split("/")[0];

test("the core's areas depend on each other only as the manual says", () => {
  const allowed = allowedUses("core");
  const files = filesUnder("core", /\.(h|cc)$/);
  assert.ok(files.length > 100);
  for (const name of files) {
    for (const [, area] of read(`core/${name}`).matchAll(/#include "tensorwire\/(\w+)/g))
      assert.ok(allowed.get(areaOf(name)).includes(area), `${name} includes ${area}`);
  }
});

/** Imports of types count too. */
const imports = new Map(
  filesUnder("wasm/src", /\.ts$/).map((name) => [
    name,
    [...read(`wasm/src/${name}`).matchAll(/(?:from |import\(?) ?"(\.[^"]*)\.js"/g)]
      .map(([, path]) => join(dirname(name), `${path}.ts`))
      .filter((path) => !path.startsWith("..")),
  ]),
);

test("the library's folders depend on each other only as the manual says", () => {
  const allowed = allowedUses("wasm/src");
  assert.ok(imports.size > 100);
  // The files outside any folder are the entries, which may use all.
  for (const [name, used] of [...imports].filter(([name]) => name.includes("/"))) {
    for (const path of used)
      assert.ok(allowed.get(areaOf(name)).includes(areaOf(path)), `${name} imports ${path}`);
  }
});

test("the library's imports form no cycle", () => {
  const done = new Set();
  const visit = (name, path) => {
    assert.ok(!path.includes(name), [...path, name].join(" imports "));
    if (done.has(name)) return;
    for (const used of imports.get(name)) visit(used, [...path, name]);
    done.add(name);
  };
  for (const name of imports.keys()) visit(name, []);
});
