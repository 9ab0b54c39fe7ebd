// The readers and the commands that look at records take tables too, as `convert` would import them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as tw from "tensorwire";
import { convert, diff } from "tensorwire/convert";
import { table } from "./importing.js";
import { ABC, cli, collect, folder, sample } from "./support.js";

const W = sample("weather");

test("each command says of a table what it says of its records", async () => {
  const cwd = folder();
  const run = (...args) => {
    const { status, stdout, stderr } = cli(args, { cwd });
    assert.equal(status, 0, stderr);
    return stdout;
  };
  const figures = ({ records, features }) => [
    records,
    features.map(({ name, kind, present }) => [name, kind, present]),
  ];
  for (const name of ["w.csv", "w.jsonl", "w.arrow", "w.parquet"]) {
    await convert(W, join(cwd, name));
    for (const args of [
      ["cat", "-w", "day > 150", "-f", "sky", "-n", "9"],
      ["count", "-w", "sky = 'fog'"],
      ["check"],
    ])
      assert.equal(run(...args, name), run(...args, W), `${args} ${name}`);
    for (const read of [tw.inferSchema, tw.computeStats])
      assert.deepEqual(figures(await read(join(cwd, name))), figures(await read(W)));
    assert.equal(run("diff", name, W), "");
    const { findings } = await tw.checkData(W, { against: join(cwd, name) });
    assert.deepEqual(
      findings.map(({ check, count }) => [check, count]),
      [["overlap", 200]],
    );
  }
});

test("the options for tables apply to a read, and are refused for TFRecord", async () => {
  const cwd = folder({ "a.txt": "1,5;007;x\n2;8;y\n", "records.csv": ABC });
  const flags = ["--from=csv", "--columns=a,b,c", "--decimal-comma", "--cast=b=int64", "--drop=c"];
  assert.equal(
    cli(["cat", "a.txt", ...flags, "-w", "c = 'x'"], { cwd }).stdout,
    '{"a":[1.5],"b":[7]}\n',
  );
  assert.equal(cli(["count", "-", "--from=csv"], { input: "a\n1\n2\n" }).stdout, "2\n");
  assert.match(cli(["cat", "a.txt", ...flags, "--drop=d"], { cwd }).stderr, /no record has "d"/);
  assert.equal(await tw.countRecords(join(cwd, "records.csv")), 3);
  for (const args of [
    ["cat", W],
    ["diff", W, W],
  ])
    for (const flag of ["--drop=day", "--schema=day INT"])
      assert.match(cli([...args, flag]).stderr, /is for tables, and the input is read as TFRecord/);
  assert.match(
    cli(["verify", "-"], { input: "a,b\n1,2\n3,4\n5,6\n" }).stdout,
    /not a TFRecord file/,
  );
});

test("only the columns that a read needs must fit features", async () => {
  const path = join(folder({ "odd.parquet": table("odd.parquet") }), "odd.parquet");
  assert.equal(await tw.countRecords(path), 3);
  const [batch] = await collect(tw.readBatches(path, { features: ["gaps"], fillNull: true }));
  assert.deepEqual(Object.keys(batch.columns), ["gaps"]);
  await assert.rejects(collect(tw.readExamples(path)), { file: path, code: "MISMATCH" });
});

test("rounding does not hide a difference between two tables", async () => {
  const cwd = folder({ "a.csv": "x\n0.123456789\n", "b.csv": "x\n0.123456788\n" });
  const [a, b] = [join(cwd, "a.csv"), join(cwd, "b.csv")];
  await assert.rejects(diff(a, b), /--cast x=bytes/);
  assert.equal((await diff(a, b, { cast: "x=bytes" })).equal, false);
  await convert(a, join(cwd, "a"));
  assert.equal((await diff(a, join(cwd, "a"))).equal, true);
});
