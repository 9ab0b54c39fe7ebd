// Every byte is written or the command fails, and no output is an input.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { inflateSync } from "node:zlib";
import { ABC, bytes, CLI, cli, file, folder, frames, ROOT, sample, shell } from "./support.js";

const WEATHER = bytes(readFileSync(sample("weather")));

test("a short write to standard output is an error", () => {
  const cwd = folder({ x: WEATHER });
  const library = `node -e 'const w = require("${ROOT}").createWriter(process.stdout);
    w.write(Buffer.alloc(9000)); w.close().catch((e) => (console.error("error: " + e.message), process.exit(1)))'`;
  for (const command of [
    "tw cat x",
    "tw repair x -",
    "tw schema x --json",
    "tw convert --help",
    library,
    ...["tfrecord", "jsonl", "csv", "arrow", "parquet"].map((to) => `tw convert x - --to ${to}`),
  ]) {
    const { status, stderr } = shell(`ulimit -f 1; ${command} >out`, cwd);
    assert.deepEqual([status, stderr], [1, "error: standard output: file too large\n"], command);
  }
  assert.match(
    shell("tw count x >/dev/full", cwd).stderr,
    /^error: standard output: no space left/,
  );
});

test("an input is never written to, whatever it is called", () => {
  const shards = { "d/t-00000-of-00002": ABC, "d/t-00001-of-00002": ABC };
  const inputs = { x: WEATHER, "a.csv": bytes("a\n1\n"), schema: bytes("a INT"), ...shards };
  const cwd = folder(inputs);
  shell(
    "ln -s d link; ln -s x soft; ln x hard; mkdir e; ln d/t-00001-of-00002 e/u-00003-of-00009",
    cwd,
  );
  for (const script of [
    "tw convert link/t@2 d/t --shards 2",
    "tw convert d/t@2 link/t --shard-records 1",
    "tw convert d e/u --shards 9",
    "tw convert - x <x",
    "tw convert x - >>x",
    "tw convert - - <x >>hard",
    "tw convert x /dev/stdout >>x",
    "tw convert /dev/stdin x <x",
    "tw convert x soft",
    "tw repair hard x",
    "tw convert x '{split}' --split x=0.5,y=0.5",
    `tw convert '{"file":"x","begin":0,"end":945,"record":0}' x`,
    "tw convert a.csv schema --schema schema",
    "tw cat x >>x",
    "tw count d >>d/t-00000-of-00002",
  ]) {
    const { status, stderr } = shell(`ulimit -f 1000; ${script}`, cwd);
    assert.match(stderr, /is an input, and would be overwritten/, script);
    assert.equal(status, 2);
  }
  for (const [name, content] of Object.entries(inputs))
    assert.deepEqual(bytes(readFileSync(join(cwd, name))), content);
});

test("/dev/stdout is appended to, and not replaced", () => {
  const cwd = folder({ x: ABC, log: ABC });
  assert.equal(shell("tw convert x /dev/stdout >>log; tw count log", cwd).stdout, "6\n");
});

test("a name chooses the compression, and one that nothing could read is refused", () => {
  const cwd = folder();
  const run = (...args) => cli(["convert", sample("weather"), ...args], { cwd });
  for (const name of ["x.record", "x.v2", "x.tfrecords.gz", "x.deflate"])
    assert.match(run(name).stderr, /^wrote/);
  assert.deepEqual(bytes(inflateSync(readFileSync(join(cwd, "x.deflate")))), WEATHER);
  const before = readdirSync(cwd);
  for (const args of [
    ["x.parquet.gz"],
    ["x.arrow.gz"],
    ["y.gz", "--to=parquet"],
    ["s3://b/x"],
    ["new/"],
    [""],
  ])
    assert.equal(run(...args).status, 2, args[0]);
  assert.deepEqual(readdirSync(cwd), before);
});

test("a temporary folder that is missing or full is a message, and leaves nothing", () => {
  const cwd = folder({ x: WEATHER, "tmp/_": "" });
  for (const [setup, cause] of [
    ["export TMPDIR=$PWD/absent", "no such file or directory"],
    ["export TMPDIR=$PWD/tmp; ulimit -f 4", "file too large"],
  ]) {
    for (const job of ["new/out.csv", "out --shards 2", "out --from csv"]) {
      const { status, stderr } = shell(`${setup}; cat x | tw convert - ${job}`, cwd);
      assert.match(
        stderr,
        new RegExp(`^error: \\S+: ${cause}; .* set TMPDIR to a folder with room for them\n$`),
      );
      assert.equal(status, 1);
    }
  }
  assert.deepEqual(readdirSync(cwd, { recursive: true }).sort(), ["tmp", "tmp/_", "x"]);
});

test("SIGTERM at any moment of writing leaves no hidden file", async () => {
  const input = file(frames(Array(400).fill("x".repeat(100_000))));
  for (let delay = 0; delay < 30; delay++) {
    const cwd = folder();
    // With many shards a file is being created at most moments.
    const args =
      delay % 2 ? ["repair", input, "out"] : ["convert", input, "out", "--shard-records=1"];
    const child = spawn(process.execPath, [CLI, ...args], { cwd });
    const exited = once(child, "exit");
    while (readdirSync(cwd).length === 0 && child.exitCode === null) await setTimeout(1);
    await setTimeout(delay);
    child.kill("SIGTERM");
    await exited;
    assert.deepEqual(
      readdirSync(cwd).filter((name) => name.startsWith(".")),
      [],
    );
  }
});
