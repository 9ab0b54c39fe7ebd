// Data sets that are not whole, and names and options that nothing has, stop a job.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import {
  ABC,
  cli,
  collect,
  example,
  file,
  folder,
  frames,
  ints,
  ROOT,
  sample,
  shell,
  strings,
  text,
} from "./support.js";

const W = sample("weather");
const { lengths: LENGTHS, slices: SLICES } = JSON.parse(
  readFileSync(join(ROOT, "tests/fixtures/shipped/slices.json"), "utf8"),
);
const shardOf = (stem, i, count) => `${stem}-0000${i}-of-0000${count}`;

/** A TFDS folder whose records have an `id` such as "train3". */
function tfds({ name = "d", lengths = LENGTHS, stored = lengths, more = {}, numBytes } = {}) {
  const splits = Object.entries(lengths).map(([split, counts]) => ({
    name: split,
    shardLengths: counts.map(String),
    numBytes,
  }));
  const files = { "dataset_info.json": JSON.stringify({ name, splits }), ...more };
  for (const [split, counts] of Object.entries(stored)) {
    let next = 0;
    counts.forEach((length, i) => {
      const records = Array.from({ length }, () => example({ id: strings(split + next++) }));
      files[shardOf(`${name}-${split}.tfrecord`, i, counts.length)] = frames(records);
    });
  }
  return folder(files);
}

const idsOf = async (source, options) =>
  (await collect(tw.readRecords(source, options)))
    .map((record) => text(tw.decodeExample(record).id[0]))
    .join(" ");

function assertStops(args, message, options = { cwd: folder() }) {
  const before = readdirSync(options.cwd);
  const { status, stdout, stderr } = cli(args, options);
  assert.deepEqual([status > 0, stdout], [true, ""], args.join(" "));
  assert.match(stderr, message);
  assert.deepEqual(readdirSync(options.cwd), before);
}

test("a missing shard stops each command, is a finding of check, and can be allowed", async () => {
  const cwd = folder(Object.fromEntries([0, 1, 3].map((i) => [shardOf("q", i, 4), ABC])));
  for (const args of [["count"], ["cat"], ["stats"], ["schema"], ["split"]])
    assertStops([...args, "q@4"], /q-00002-of-00004.*--allow missing-shards/, { cwd });
  for (const input of ["q@4", "q-*", "."])
    assertStops(["convert", input, "out"], /1 shard missing/, { cwd });
  assert.match(shell("tw count q-*", cwd).stderr, /^error: 1 shard missing/);
  await assert.rejects(collect(tw.readRecords(cwd)), { code: "MISMATCH" });
  const { ok, findings } = await tw.checkData(cwd);
  assert.deepEqual([ok, findings.map(({ check }) => check)], [false, ["shards"]]);

  const allow = "missing-shards";
  assert.equal(cli(["count", "q@4", `--allow=${allow}`], { cwd }).stdout, "9\n");
  assert.deepEqual(
    [(await tw.checkData(cwd, { allow })).ok, (await tw.verify(cwd, { allow })).ok],
    [true, true],
  );
  assert.equal(cli(["count", shardOf("q", 0, 4), shardOf("q", 3, 4)], { cwd }).stdout, "6\n");
  await assert.rejects(tw.countRecords(cwd, { allow: "missing" }), /allow must be one of/);
});

test("doubled files stop a read unless they are allowed", async () => {
  const cwd = folder({ t: ABC, [shardOf("t", 0, 1)]: ABC });
  await assert.rejects(tw.countRecords(cwd), /read twice.*--allow doubled-files/);
  assert.equal((await tw.checkData(cwd)).findings[0].check, "shards");
  assert.equal(await tw.countRecords(cwd, { allow: ["doubled-files"] }), 6);
  const other = folder({ a: ABC, b: ABC });
  await assert.rejects(tw.countRecords([other, join(other, "a")]), /one file.*read twice/);
});

test("a shard that is shorter than its metadata says stops every way of reading", async () => {
  const path = `${tfds({ stored: { train: [4, 1, 3] } })}:train`;
  const message = /00001-of-00003 has 1 record, and dataset_info.json says 3/;
  for (const options of [{}, { threads: 2, splitBytes: 40 }, { shuffle: true }])
    await assert.rejects(collect(tw.readRecords(path, options)), message);
  await assert.rejects(tw.openRecords(path), message);
  await assert.rejects(tw.countRecords(await tw.planSplits(path)), message);
  assertStops(["convert", path, "out"], message);
  assert.match((await tw.checkData(path)).findings[0].message, message);
  assert.equal(await tw.countRecords(path, { allow: "missing-shards" }), 8);
});

test("a glob of TFDS's shards is held to the metadata beside them", async () => {
  const short = join(tfds({ stored: { train: [4, 1, 3] } }), "*-train*");
  await assert.rejects(tw.countRecords(short), /has 1 record, and dataset_info.json says 3/);
  const path = tfds();
  assertStops(["convert", join(path, "*.tfrecord*"), "out"], /splits test, train; name one/);
  assert.equal(cli(["count", join(path, "*-train*")]).stderr, "");
});

test("a misspelled --drop lets nothing out of a pipe", () => {
  const options = { cwd: folder(), input: readFileSync(W) };
  assertStops(
    ["convert", "-", "-", "--to=jsonl", "--drop=staton"],
    /did you mean "station"/,
    options,
  );
  const { stdout } = cli(["convert", "-", "-", "--to=jsonl", "--drop=station"], options);
  assert.deepEqual([stdout.split("\n").length, stdout.includes("station")], [201, false]);
});

test("where the metadata's sizes show a short shard, nothing is written first", () => {
  const path = tfds({ lengths: { train: [20_000] }, stored: { train: [19_999] }, numBytes: "1" });
  assertStops(["convert", path, "-", "--to=jsonl"], /has 19,999 records/);
});

test("converting or feeding a folder of several splits needs one named, and looking does not", async () => {
  const path = tfds();
  assertStops(["convert", path, "out"], /splits test, train; name one.*:all/);
  for (const read of [
    tw.readBatches(path),
    tw.readExamples(path, { shuffle: true }),
    tw.readParsedExamples(path, { id: { kind: "VarLenFeature", dtype: "string" } }),
  ])
    await assert.rejects(collect(read), /name one/);
  await assert.rejects(tw.planSplits(path), /name one/);
  assert.equal((await convert(`${path}:all`, join(folder(), "out"))).records, 15);
  assert.equal(cli(["count", path]).stdout, "15\n");
  const one = tfds({ stored: { test: [5] } });
  assert.equal((await convert(one, join(folder(), "out"))).records, 5);
  await assert.rejects(tw.countRecords(`${one}:all`), /3 shards of the split train missing/);
});

test("slices are the records that TFDS takes, on threads and through splits too", async () => {
  const path = tfds();
  for (const [slice, ids] of Object.entries(SLICES)) {
    assert.equal(await idsOf(`${path}:${slice}`), ids, slice);
    assert.equal(await idsOf(await tw.planSplits(`${path}:${slice}`)), ids, slice);
  }
  const [slice, threads] = ["train[3:8]", { threads: 2, splitBytes: 40 }];
  assert.equal(await idsOf(`${path}:${slice}`, threads), SLICES[slice]);
  const records = await tw.openRecords(`${path}:${slice}`);
  assert.deepEqual(
    [records.length, text(tw.decodeExample(await records.get(4)).id[0])],
    [5, "train7"],
  );
  for (const [wrong, message] of [
    ["train[:11]", /beyond the split's 10 records/],
    ["train[:4%]", /none of the split's 10/],
    ["train[3]", /not a split or a slice/],
    ["all[:2]", /only one split/],
  ])
    await assert.rejects(tw.countRecords(`${path}:${wrong}`), message);
  rmSync(join(path, shardOf("d-train.tfrecord", 2, 3)));
  assert.equal(await tw.countRecords(`${path}:train[:50%]`), 5);
  await assert.rejects(tw.countRecords(`${path}:train[50%:]`), /1 shard of the split train/);
});

test("where metadata lists the files, it decides", async () => {
  const lengths = { train: [3] };
  const more = { LICENSE: "Free to use.\n", "logo.bin": "not a record at all", _SUCCESS: "" };
  for (const path of [tfds({ lengths, more }), tfds({ lengths, name: "__arm" })])
    for (const name of [path, `${path}:train`]) {
      assert.equal(await tw.countRecords(name), 3);
      assert.equal((await convert(name, join(folder(), "out"))).records, 3);
    }
  const index = {
    "train.tfrecord": ABC,
    "train.tfindex": "0 20\n20 20\n40 20\n",
    LICENSE: more.LICENSE,
  };
  assert.equal(await tw.countRecords(folder(index)), 3);
  const other = { "dataset_info.json": "{}", a: ABC, _b: ABC };
  assert.equal(await tw.countRecords(folder(other)), 3);
});

test("a name that no record has stops the job before any output, with the nearest one", () => {
  const cwd = folder({
    "out.csv": "old",
    "in.csv": "day,station\n1,a\n",
    "in.jsonl": '{"day":1,"station":"a"}',
  });
  const mistakes = [
    ["--drop=staton", "station"],
    ["--features=staton", "station"],
    ["--rename=dya=a", "day"],
    ["--cast=dya=float", "day"],
    ["--where=dya > 3", "day"],
    ["--where=dya is not null", "day"],
  ];
  for (const [flag, meant] of mistakes) {
    const message = new RegExp(`did you mean "${meant}".*--allow unknown-features`);
    for (const rest of [
      [W, "out.csv"],
      [W, "-"],
      [W, "x", "--limit=1"],
      ["in.csv", "x"],
      ["in.jsonl", "x"],
    ])
      assertStops(["convert", ...rest, flag], message, { cwd });
    assertStops(["convert", "-", "x", flag], message, { cwd, input: readFileSync(W) });
  }
  assert.equal(readFileSync(join(cwd, "out.csv"), "utf8"), "old");
  for (const command of ["cat", "schema", "stats", "check"])
    assertStops([command, W, "--features=dya"], /did you mean "day"/);
  assertStops(["check", W, "--require=not (dya > 3)"], /did you mean "day"/);
  assertStops(["convert", W, "x.csv", "--schema=dya BIGINT"], /did you mean "day"/);
  assert.equal(cli(["count", W, "--where=dya > 3", "--allow=unknown-features"]).stdout, "0\n");
});

test("a rare name, a null test and a program's selection are no mistakes", async () => {
  const records = Array.from({ length: 5000 }, () => example({ a: ints(1) }));
  const path = file(frames([...records, example({ a: ints(1), rare: ints(2) })]));
  assert.equal(
    cli(["convert", path, "-", "--to=jsonl", "--limit=1", "--drop=rare"]).stdout,
    '{"a":[1]}\n',
  );
  assert.equal(cli(["cat", path, "--limit=1", "--features=rare"]).stdout, "{}\n");
  const share = { where: "rare = 2", shard: { index: 1, count: 2 } };
  assert.deepEqual(await collect(tw.readRecords(path, share)), []);
  assert.equal(await tw.countRecords(W, { where: "wind is null or wind > 0" }), 200);
  assert.equal((await collect(tw.readExamples(W, { features: ["wind"] }))).length, 200);
  await assert.rejects(tw.countRecords(W, { where: "wind > 0" }), { code: "INVALID_ARGUMENT" });
});

test("a name stands for the group under it, unless a feature has that very name", () => {
  const one = ints(1);
  const path = file(
    frames([example({ id: one, "id/text": one, "meta/a": one, "meta/b/c": one, metal: one })]),
  );
  const namesAfter = (...flags) =>
    Object.keys(JSON.parse(cli(["convert", path, "-", "--to=jsonl", ...flags]).stdout)).join();
  assert.equal(namesAfter("--drop=meta"), "id,id/text,metal");
  assert.equal(namesAfter("--drop=id,meta/b"), "id/text,meta/a,metal");
  assert.equal(namesAfter("--features=meta,id"), "id,meta/a,meta/b/c");
  assert.equal(namesAfter("--features=meta", "--drop=meta/b", "--rename=meta/a=a"), "a");
});

test("an option that no reader has is an error", async () => {
  for (const [read, message] of [
    [() => collect(tw.readExamples(W, { limt: 3 })), /no option "limt"; did you mean "limit"/],
    [() => collect(tw.readBatches(W, { shuffle: true, seed: 5 })), /shuffle: \{ seed \}/],
    [() => tw.checkData(W, { agains: W }), /did you mean "against"/],
    [() => tw.countRecords(W, { filter: "day > 3" }), /no option "filter"/],
    [() => collect(tw.readScalars(W, { limt: 3 })), /no option "limt"/],
    [
      () => collect(tw.readJsonLines(W, { shard: { index: 0, count: 2 } })),
      /takes no option "shard"/,
    ],
  ])
    await assert.rejects(read, message);
  assert.equal(await tw.countRecords(W, { batchSize: 5 }), 200, "one object serves several calls");
});

test("the share of records that have a feature can drift", async () => {
  const data = (having) =>
    frames(
      Array.from({ length: 2000 }, (_, i) =>
        example({ id: ints(1), ...(i < having && { x: ints(1) }) }),
      ),
    );
  const against = await tw.computeStats(data(1999));
  const findingsOf = async (having) =>
    (await tw.checkData(data(having), { against })).findings.map(
      (one) => `${one.check}:${one.feature}`,
    );
  assert.deepEqual(
    [await findingsOf(0), await findingsOf(1000), await findingsOf(1990)],
    [["drift:x"], ["drift:x"], []],
  );
  await assert.rejects(tw.checkData(data(0), { against, uniqueBy: "id" }), /--ignore overlap/);
});

test("a link that leads nowhere is skipped among logs, and stops a read of data", async () => {
  const log = readFileSync(join(ROOT, "examples/logs/val/events.out.tfevents.0"));
  const cwd = folder({ "logs/events.out.tfevents.0": log, "data/a": ABC });
  for (const name of ["logs/latest", "logs/events.out.tfevents.1", "data/b"])
    symlinkSync("nowhere", join(cwd, name));
  assert.equal(cli(["convert", "logs", "out.csv"], { cwd }).status, 0);
  assert.deepEqual(
    await collect(tw.readScalars(join(cwd, "logs"))),
    await collect(tw.readScalars(log)),
  );
  await assert.rejects(
    tw.countRecords(join(cwd, "data")),
    /b: it is a link to a file that is not there/,
  );
  writeFileSync(join(cwd, "logs/events.out.tfevents.0"), log.subarray(0, 16 + log[0]));
  assertStops(["convert", "logs", "none.csv"], /no scalars/, { cwd });
});
