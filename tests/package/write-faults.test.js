// Whatever stops a write, what was there stays, and nothing that looks complete appears.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { createWriter } from "tensorwire";
import { CLI, cli, example, file, folder, frames, strings } from "./support.js";

const LARGE = frames(Array.from({ length: 30 }, () => example({ a: strings(randomBytes(1e5)) })));
const OUTPUTS = [
  ["out"],
  ["out.gz"],
  ["out.jsonl"],
  ["out.csv"],
  ["out.arrow"],
  ["out.parquet"],
  ["out", "--shard-records", "20"],
];
const contents = (cwd, pattern = /./) =>
  Object.fromEntries(
    readdirSync(cwd)
      .filter((name) => pattern.test(name))
      .map((name) => [name, readFileSync(join(cwd, name), "utf8")]),
  );

test("a disk that fills up is an error that names the file", () => {
  const input = file(LARGE);
  for (const [name, ...flags] of OUTPUTS) {
    const earlier = { [flags.length > 0 ? "out-00000-of-00002" : name]: "earlier" };
    const cwd = folder(earlier);
    const command = [process.execPath, CLI, "convert", input, name, ...flags, "--overwrite"];
    const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 1000; "$@"', "sh", ...command], {
      cwd,
      encoding: "utf8",
    });
    assert.deepEqual(
      [status, stderr, contents(cwd)],
      [1, `error: ${name}: file too large\n`, earlier],
    );
  }
});

async function untilWriting(cwd) {
  for (let i = 0; i < 3000 && !readdirSync(cwd).some((name) => name.endsWith(".part")); i++)
    await setTimeout(10);
}

test("a kill leaves only a hidden file, which a folder's readers pass over, and an interrupt none", async () => {
  for (const [signal, left] of [
    ["SIGKILL", 2],
    ["SIGTERM", 1],
    ["SIGINT", 1],
    ["SIGHUP", 1],
  ]) {
    const cwd = folder({ out: frames(["earlier"]) });
    const child = spawn(process.execPath, [CLI, "convert", "-", "out", "--overwrite"], { cwd });
    child.stdin.on("error", () => undefined).write(LARGE);
    await untilWriting(cwd);
    child.kill(signal);
    await once(child, "exit");
    assert.equal(readdirSync(cwd).length, left, signal);
    assert.equal(cli(["cat", cwd]).stdout, '"earlier"\n');
  }
});

test("an abort, by a call or by a signal, removes what was written", async () => {
  for (const shards of [undefined, 3]) {
    const [cwd, controller] = [folder({ out: "earlier" }), new AbortController()];
    const writer = createWriter(join(cwd, "out"), {
      allow: "doubled-files",
      shards,
      signal: controller.signal,
    });
    await writer.write(LARGE);
    assert.ok(readdirSync(cwd).length > 1);
    await (shards ? writer.abort("stop") : controller.abort("stop"));
    await assert.rejects(writer.close(), (reason) => reason === "stop");
    assert.deepEqual(contents(cwd), { out: "earlier" });
  }
});

test("a closed pipe fails a writer, and ends the command quietly", async () => {
  const reader = spawn("head", ["-c", "1"]);
  const writer = createWriter(reader.stdin);
  await assert.rejects(
    writer.write(LARGE).then(() => writer.close()),
    { code: "IO", message: /EPIPE/ },
  );
  for (const format of ["tfrecord", "jsonl", "csv", "arrow", "parquet"]) {
    const command = [process.execPath, CLI, "convert", file(LARGE), "-", "--to", format];
    const { status, stderr } = spawnSync(
      "bash",
      ["-o", "pipefail", "-c", '"$@" | head -c 1', "bash", ...command],
      { encoding: "utf8" },
    );
    assert.deepEqual([status, stderr], [0, ""], format);
  }
});
