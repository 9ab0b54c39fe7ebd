// The package as users get it: installed outside the checkout, on a machine with no compiler.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { folder, ROOT, sample } from "./support.js";

const run = (cwd, command, args, env = process.env) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** An environment whose PATH has only what npm and git themselves need. */
function withoutCompilers() {
  const bin = folder();
  for (const name of ["node", "npm", "git", "sh", "env", "sed", "basename", "uname"])
    symlinkSync(run(ROOT, "sh", ["-c", `command -v ${name}`]).trim(), join(bin, name));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)|^NODE_TEST/.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: bin };
}

const env = withoutCompilers();
const repository = folder();
let tarball;

before(() => {
  const files = run(ROOT, "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]).split("\0");
  for (const name of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, name), join(repository, name));
  run(repository, "git", ["init", "--quiet"]);
  run(repository, "git", ["add", "."]);
  run(repository, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "-m",
    "test",
  ]);
  // Packing rebuilds dist/, which other tests are using, so it is done in the copy.
  symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
  tarball = join(
    repository,
    run(repository, "npm", ["pack", "--silent"], env).trim().split("\n").pop(),
  );
});

function installAndUse(specifier) {
  const project = folder({ "package.json": "{}" });
  run(project, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", specifier], env);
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
  for (const name of ["LICENSE", "NOTICE"])
    assert.ok(existsSync(join(project, "node_modules/tensorwire", name)));
}

test("the tarball installs and runs", () => installAndUse(tarball));

test("a git URL installs and runs", () => installAndUse(`git+file://${repository}`));

test("publint and attw find nothing wrong", () => {
  assert.match(run(ROOT, "npx", ["publint", "run", tarball, "--strict"]), /All good/);
  assert.match(
    run(ROOT, "npx", ["attw", tarball, "--exclude-entrypoints", "tensorwire.wasm"]),
    /No problems found/,
  );
});
