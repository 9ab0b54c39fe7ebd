// `set`. tests/tensorflow/set.test.js compares random expressions with DuckDB.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import {
  bytes,
  cli,
  example,
  field,
  file,
  floats,
  folder,
  frames,
  ints,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

async function written(records, options, name = "out.tfrecord") {
  const output = join(folder(), name);
  await convert(Array.isArray(records) ? file(frames(records)) : records, output, options);
  return new Uint8Array(readFileSync(output));
}

const RECORD = {
  empty: ints(),
  half: floats(0.5),
  ids: ints(3, 4, 5),
  text: strings("cat"),
  time: ints(1_700_000_001),
  two: ints(1, 0),
};

test("each sort of expression gives its values, and leaves the other bytes alone", async () => {
  for (const [expression, expected] of [
    ["len(ids) - 2", ints(1)],
    ["1 + 2 * 3 - (4 - 1) % 2", ints(6)],
    ["-ids * ids", ints(-9, -16, -25)],
    ["ids / 2", floats(1.5, 2, 2.5)],
    ["-7 // 2", ints(-3)],
    ["-7 % 2", ints(-1)],
    ["ids[0] + half", floats(3.5)],
    ["2 * 1.0", floats(2)],
    ["half / 0", floats(Infinity)],
    ["empty + 1", ints()],
    ["ids[7] + 1", undefined],
    ["'a'", strings("a")],
    ["ids > 3", ints(0, 1, 1)],
    ["ids > 3 and half < 1", ints(0, 1, 1)],
    ["all(ids > 3)", ints(0)],
    ["empty is null", ints(1)],
    ["case ids when 3 then 30 when 5 then 50 else ids end", ints(30, 4, 50)],
    ["case when text = 'cat' then ids else two end", ints(3, 4, 5)],
    ["case when text = 'cat' then 1 else half end", floats(1)],
    ["case when two = 0 then 0 else 6 // two end", ints(6, 0)],
    ["case when empty = 3 then 1 else 0 end", ints()],
    ["case when empty is null then -1 else empty end", ints(-1)],
    ["case text when 'dog' then 1 end", undefined],
  ]) {
    const { empty, half, ids, ...rest } = RECORD;
    const after = { empty, half, ids, ...(expected && { new: expected }), ...rest };
    assert.deepEqual(
      await written([example(RECORD)], { set: `new = ${expression}` }),
      frames([example(after)]),
      expression,
    );
  }
});

test("it replaces in place, keeps a feature list's steps and unknown fields, and goes in turn", async () => {
  const unknown = field(9, "kept");
  const record = (z, a, list) => bytes(sequenceExample({ z, a }, { s: steps(...list) }), unknown);
  assert.deepEqual(
    await written([record(ints(1), ints(2), [ints(1, 2), ints(), ints(3)])], {
      set: ["t = a * 10", "z = t + z", "s = s * z"],
      drop: "t",
      payload: "SequenceExample",
    }),
    frames([record(ints(21), ints(2), [ints(21, 42), ints(), ints(63)])]),
  );
});

test("the other edits take a name that is set, and a cast comes before any rounding", async () => {
  const options = {
    set: { "odd name": "time / 1", copy: "ids" },
    features: ["odd name", "copy"],
    rename: { copy: "tokens" },
    cast: { "odd name": "int64" },
  };
  assert.deepEqual(
    await written([example(RECORD)], options),
    frames([example({ tokens: ints(3, 4, 5), "odd name": RECORD.time })]),
  );
  await assert.rejects(written([example(RECORD)], { set: "n = 1", features: "ids" }), /leaves it/);
});

test("what cannot be computed or stored stops with the record, and nothing is written", async () => {
  for (const [expression, message] of [
    ["time * time * time", /does not fit in an int64/],
    ["(-9223372036854775808) // -1", /does not fit/],
    ["1 / two", /divided by zero/],
    ["1 % two", /divided by zero/],
    ["ids + two", /"two" has 2 values and "ids" has 3/],
    ["text + 1", /put number\(\) around/],
    ["number(text)", /no number/],
    ["text = 3", /tested against a number/],
    ["time + half", /1700000001\.5 would change as a 32-bit float/],
    ["half * 1e39", /would change/],
    ["case when ids = 3 then 1 end", /give the case an else/],
    ["case when half > 0 then 1 else 'a' end", /another branch is text/],
  ]) {
    const output = join(folder(), "out.tfrecord");
    await assert.rejects(
      convert(file(frames([example(RECORD)])), output, { set: `new = ${expression}` }),
      { code: "MISMATCH", record: 0, feature: "new", message },
    );
    assert.ok(!existsSync(output));
  }
});

test("a kind that differs between records names the first, on any number of threads", async () => {
  const records = Array.from({ length: 300 }, (_, i) => example(i < 200 ? {} : { x: floats(i) }));
  const set = "y = case when x is null then 0 else x end";
  for (const threads of [{}, { threads: 2, splitBytes: 18 * 50 }]) {
    await assert.rejects(written(records, { set, ...threads }), {
      record: 200,
      message: /is float here and int64 in earlier records/,
    });
    assert.deepEqual(
      await written(records, { set, cast: "y=float", drop: "x", ...threads }),
      frames(records.map((_, i) => example({ y: floats(i < 200 ? 0 : i) }))),
    );
  }
});

test("a table's columns can be computed with, even those that are left out", async () => {
  const table = file("price,count,kind\n1.5,2,a\n2.5,,b\n", "in.csv");
  const options = {
    set: ["total = price * count", "kind = case kind when 'a' then 0 else 1 end"],
    features: "kind,total",
  };
  const csv = Buffer.from(await written(table, options, "out.csv")).toString();
  assert.deepEqual(csv.trim().split(/\r?\n/), ["kind,total", "0,3.0", "1,"]);
});

test("a filter computes too, and a feature may still be named case", async () => {
  const data = frames([0, 1, 2, 3, 4].map((n) => example({ case: ints(n), x: floats(n / 10) })));
  for (const [where, expected] of [
    ["case % 2 = 0", 3],
    ["case != 0 and 4 / case > 1.5", 2],
    ["x * 2 = 0.2", 1],
    ["(case + 1) * 2 between 4 and 6", 2],
    ["case in (1, 2)", 2],
  ])
    assert.equal(await tw.countRecords(data, { where }), expected, where);
});

test("a mistake is shown in its own assignment, and a misspelled name is refused", () => {
  const run = (...sets) =>
    cli(["convert", file(frames([example(RECORD)])), "-", ...sets.flatMap((s) => ["--set", s])]);
  const { status, stderr } = run("a = 1", "b = len(ids)/2");
  assert.equal(status, 2);
  assert.match(stderr, /column 13: to divide, put spaces.*\n {2}b = len\(ids\)\/2\n {14}\^/);
  assert.match(run("len(ids)").stderr, /begin with a name and =/);
  assert.match(run("a = idz + 1").stderr, /no record has "idz"; did you mean "ids"/);
  assert.match(run("a = ids/2").stderr, /no record has "ids\/2".*put spaces around/);
});

test("a float is what it prints as, digits can be read as text, and absent results are counted", () => {
  const table = file("price,at,kind\n19.99,1700000001.5,a\n20.99,1700000002.5,b\n", "in.csv");
  const sets = [
    "d = price - 19.99",
    "s = number(at) - 1700000000",
    "k = case kind when 'a' then 0 end",
  ];
  const flags = ["--to", "jsonl", "-f", "d,s,k", "--cast", "at=bytes"];
  const { stdout, stderr } = cli([
    "convert",
    table,
    "-",
    ...flags,
    ...sets.flatMap((s) => ["--set", s]),
  ]);
  assert.equal(stdout, '{"d":[0.0],"k":[0],"s":[1.5]}\n{"d":[1.0],"s":[2.5]}\n');
  assert.match(stderr, /^warning: "k" is left out of 1 record/);
});
