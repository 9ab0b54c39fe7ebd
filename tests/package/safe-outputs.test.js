// Outputs that would lose or double data are refused before anything is written.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countRecords, createWriter } from "tensorwire";
import { convert } from "tensorwire/convert";
import { ABC, cli, folder, sample } from "./support.js";

const W = sample("weather");

const contentsOf = (cwd) =>
  readdirSync(cwd, { recursive: true })
    .sort()
    .map((name) => [name, statSync(join(cwd, name)).isFile() && readFileSync(join(cwd, name))]);

function assertStops(cwd, args, message) {
  const before = contentsOf(cwd);
  const { status, stderr } = cli(args, { cwd });
  assert.notEqual(status, 0, args.join(" "));
  assert.match(stderr, message);
  assert.deepEqual(contentsOf(cwd), before);
}

function run(cwd, ...args) {
  const { status, stdout, stderr } = cli(args, { cwd });
  assert.equal(status, 0, stderr);
  return stdout;
}

test("a forgotten output does not cost the last input", async () => {
  const cwd = folder({
    "m1.csv": "a\n1\n",
    "m2.csv": "a\n2\n",
    "t1.txt": "a\n1\n",
    "t2.txt": "a\n2\n",
  });
  run(cwd, "convert", W, "p", "--shards=3");
  const shards = [0, 1, 2].map((i) => `p-0000${i}-of-00003`);
  for (const args of [
    ["convert", ...shards],
    ["convert", ...shards, "--to=csv"],
    ["convert", "m1.csv", "m2.csv"],
    ["convert", "t1.txt", "t2.txt", "--from=csv", "--to=tfrecord"],
    ["repair", ...shards.slice(1)],
  ])
    assertStops(cwd, args, /may be one of them.*--overwrite/);
  assertStops(cwd, ["convert", ...shards, "--shards=2"], /would stay beside/);
  assertStops(folder({ "d/a": ABC }), ["convert", W, "d", "--shards=2"], /folder, and may be one/);
  assertStops(cwd, ["convert", W, "p-*"], /pattern, and may be one/);
  const pair = { "e-00000-of-00002": ABC, "e-00001-of-00002": "" };
  assertStops(folder(pair), ["convert", ...Object.keys(pair)], /may be one of them/);
  run(cwd, "convert", "m1.csv", "m2.csv", "--overwrite");
  assert.equal(readFileSync(join(cwd, "m2.csv"), "utf8"), "a\n1\n");
  await convert(W, join(cwd, shards[2]));
  assert.equal(await countRecords(join(cwd, shards[2])), 200, "a program names its output");
});

test("an earlier output of another format than the inputs', or an empty file, is replaced", () => {
  const cwd = folder({ "a.csv": "a\n1\n", empty: "" });
  for (let i = 0; i < 2; i++) {
    run(cwd, "convert", W, "out.csv");
    run(cwd, "convert", W, "out", "--to=csv");
    run(cwd, "convert", "a.csv", "a.tfrecord");
    run(cwd, "convert", W, "set", "--shards=2");
  }
  run(cwd, "convert", W, "empty");
});

test("TFRecord is not written under another format's name, unless that is asked for", async () => {
  const cwd = folder();
  for (const name of ["notes.txt", "x.tar", "x.h5", "x.TAR.gz", "x@4"])
    assertStops(cwd, ["convert", W, name], /--to tfrecord/);
  assertStops(cwd, ["convert", W, "x.jsonl.zst"], /zstd is only read/);
  assertStops(cwd, ["convert", W, "{split}"], /--split/);
  for (const name of ["x.parquet", "x.csv.gz"])
    assert.throws(() => createWriter(join(cwd, name)), /not TFRecord.*to: "tfrecord"/);
  run(cwd, "convert", W, "notes.txt", "--to=tfrecord");
  await createWriter(join(cwd, "x.parquet"), { to: "tfrecord" }).close();
  for (const name of ["data.v2", "me@2x.tfr", "a.csv/data"]) run(cwd, "convert", W, name);
});

test("a part of an earlier split is noticed whatever its compression", () => {
  const cwd = folder();
  run(cwd, "convert", W, "{split}.tfrecord", "--split=train=0.8,val=0.1,test=0.1");
  assertStops(cwd, ["convert", W, "{split}.tfrecord.gz", "--split=train=0.8,val=0.2"], /part test/);
});

test("a shard set of another count stops the write, or with overwrite is replaced", async () => {
  const cwd = folder({ "other-00000-of-00001": ABC });
  run(cwd, "convert", W, "t", "--shards=4");
  for (const flags of [["--shards=2"], ["--shard-records=150"], []])
    assertStops(cwd, ["convert", W, "t", ...flags], /t@4 would stay.*--overwrite/);
  assertStops(cwd, ["convert", "t@4", "t", "--overwrite"], /is an input/);
  assertStops(cwd, ["convert", W, "t", "--shards=2", "--overwrite", "--drop=dya"], /"dya"/);
  assert.throws(() => createWriter(join(cwd, "t"), { shards: 2 }), /t@4 would stay/);
  run(cwd, "convert", W, "t", "--shards=2", "--overwrite");
  const names = ["other-00000-of-00001", "t-00000-of-00002", "t-00001-of-00002"];
  assert.deepEqual(readdirSync(cwd), names);
  await createWriter(join(cwd, "t"), { shards: { records: 5 }, overwrite: true }).close();
  assert.deepEqual(readdirSync(cwd), [names[0], "t-00000-of-00001"]);
});

test("overwrite deletes nothing but the shard set, and a set may be written shard by shard", async () => {
  const cwd = folder({ t: ABC, "u-00000-of-00001.gz": ABC });
  for (const stem of ["t", "u"])
    assertStops(cwd, ["convert", W, stem, "--shards=2", "--overwrite"], /would stay.*remove it/);
  run(cwd, "convert", "t", "t", "--shards=2", "--allow=doubled-files");
  for (const i of [0, 1]) await createWriter(join(cwd, `v-0000${i}-of-00002`)).close();
  assert.equal(readdirSync(cwd).length, 6);
});

test("a part of an earlier split is named, whatever the pattern", () => {
  for (const [pattern, ...flags] of [
    ["out/{split}"],
    ["{split}.csv"],
    ["x-{split}.tfr", "--shards=2"],
    ["out/{split}/data"],
  ]) {
    const cwd = folder();
    const split = (parts) => ["convert", W, pattern, ...flags, `--split=${parts}`];
    run(cwd, ...split("train=0.8,val=0.1,test=0.1"));
    run(cwd, ...split("train=0.6,val=0.2,test=0.2"));
    assertStops(cwd, [...split("train=0.8,val=0.2"), "--overwrite"], /earlier part test/);
    assertStops(cwd, split("a=0.5,b=0.5"), /earlier part test, train, val/);
  }
});

test("a test set that was held out, and the input, may lie beside a new split", () => {
  const cwd = folder({ "test.tfrecord": ABC, "raw.tfrecord": ABC, "notes.txt": "" });
  run(cwd, "convert", "raw.tfrecord", "{split}.tfrecord", "--split=train=0.7,val=0.3");
  assert.equal(readdirSync(cwd).length, 5);
});
