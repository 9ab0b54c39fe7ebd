// The package as users get it: installed outside the checkout, on a machine with no compiler.

import assert from "node:assert/strict";
import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { env, install, pack, run } from "./pack.js";
import { ROOT, sample } from "./support.js";

let repository, tarball;
before(() => ({ repository, tarball } = pack()));

function installAndUse(specifier) {
  const project = install(specifier);
  const count = `countRecords(${JSON.stringify(sample("weather"))}).then(console.log)`;
  assert.equal(run(project, "node", ["-e", `require("tensorwire").${count}`], env), "200\n");
  assert.equal(
    run(
      project,
      "node",
      ["--input-type=module", "-e", `import { countRecords } from "tensorwire"; ${count}`],
      env,
    ),
    "200\n",
  );
  assert.equal(
    run(project, join(project, "node_modules/.bin/tensorwire"), ["count", sample("weather")], env),
    "200\n",
  );
  for (const name of [
    "LICENSE",
    "NOTICE",
    "dist/web/index.html",
    "dist/web/samples/sparse.tfrecord",
  ])
    assert.ok(existsSync(join(project, "node_modules/tensorwire", name)));
  const bytes = readdirSync(join(project, "node_modules"), { recursive: true })
    .map((name) => lstatSync(join(project, "node_modules", name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  assert.ok(bytes < 28e6, `the install takes ${bytes} bytes`);
}

test("the tarball installs and runs", () => installAndUse(tarball));

test("a git URL installs and runs", () => installAndUse(`git+file://${repository}`));

test("publint and attw find nothing wrong", () => {
  assert.match(run(ROOT, "npx", ["publint", "run", tarball, "--strict"]), /All good/);
  assert.match(
    run(ROOT, "npx", [
      "attw",
      tarball,
      "--exclude-entrypoints",
      "tensorwire.wasm",
      "parquet.wasm",
      "inspector.html",
    ]),
    /No problems found/,
  );
});
