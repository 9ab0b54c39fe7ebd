// Deduplicating, shuffling, splitting and editing. tests/tensorflow/editing.test.js has TensorFlow's view.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  createWriter,
  readBatches,
  readExamples,
  readSequenceExamples,
  TensorwireError,
} from "tensorwire";
import { convert, diff } from "tensorwire/convert";
import {
  bytes,
  cli,
  collect,
  example,
  file,
  floats,
  folder,
  frames,
  inChunks,
  ints,
  ROOT,
  sample,
  shell,
  strings,
} from "./support.js";

const range = (count) => [...Array(count).keys()];
const row = (id) => example({ id: ints(id), user: strings(`u${id % 50}`), x: floats(id / 2) });
const ROWS = range(1000).map(row);
const DATA = frames(ROWS);
const idsIn = async (source) =>
  (await collect(readExamples(source))).map(({ id }) => Number(id[0]));

/** The ids in the output, or in each part of it. */
async function run(source, options) {
  const { files, splits } = await convert(
    source,
    join(folder(), options.split ? "{split}" : "out"),
    options,
  );
  return splits
    ? Promise.all(Object.values(splits).map((part) => idsIn(part.files)))
    : idsIn(files);
}
const sorted = (ids) => ids.toSorted((a, b) => a - b);

test("unique keeps the first of each content, whatever the order of its names", async () => {
  const again = example({ x: floats(0.5), user: strings("u1"), id: ints(1) });
  assert.deepEqual(
    await run(frames([row(2), row(1), again, row(2), row(0)]), { unique: true }),
    [2, 1, 0],
  );
  assert.deepEqual(
    await run(DATA, { uniqueBy: ["user"], where: "id >= 10", skip: 1 }),
    range(49).map((i) => i + 11),
  );
  const out = join(folder(), "out");
  assert.equal((await convert(frames(["a", "b", "a"]), out, { unique: true })).duplicates, 1);
  assert.deepEqual(bytes(readFileSync(out)), frames(["a", "b"]));
});

test("each order of a shuffle, and each choice of a split, is about as likely as any other", async () => {
  const three = frames(ROWS.slice(0, 3));
  const counts = new Map();
  for (let seed = 0; seed < 600; seed++) {
    const chunks = [];
    await convert(three, new WritableStream({ write: (chunk) => void chunks.push(chunk) }), {
      shuffle: true,
      seed,
    });
    const order = (await idsIn(bytes(...chunks))).join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  // Each bound is chi-squared's at p = 0.001, for 5 and for 9 degrees of freedom.
  const chiSquared = (found, expected) =>
    found.reduce((sum, n) => sum + (n - expected) ** 2 / expected, 0);
  assert.ok(counts.size === 6 && chiSquared([...counts.values()], 100) < 20.5);
  const [, half] = await run(DATA, { split: "a=50%, b=50%" });
  assert.ok(
    chiSquared(
      range(10).map((i) => half.filter((id) => Math.floor(id / 100) === i).length),
      50,
    ) < 27.9,
  );
});

test("a split is disjoint and complete, with exact counts, and keeps the order", async () => {
  for (const [split, total, counts] of [
    [{ a: 0.29, b: 0.71 }, 100, [29, 71]],
    [{ a: 1 / 3, b: 1 / 3, c: 1 / 3 }, 1000, [334, 333, 333]],
    ["a=0.8,b=0.15,c=0.05", 7, [6, 1, 0]],
  ]) {
    const parts = await run(frames(ROWS.slice(0, total)), { split, shards: 2 });
    assert.deepEqual(
      parts.map(({ length }) => length),
      counts,
    );
    assert.deepEqual([sorted(parts.flat()), parts.map(sorted)], [range(total), parts]);
  }
});

test("a group stays in one part, also as data is added", async () => {
  const options = { split: { train: 0.7, test: 0.3 }, splitBy: "user", seed: 3 };
  const usersOf = (parts) => parts.map((ids) => sorted([...new Set(ids.map((id) => id % 50))]));
  const all = usersOf(await run(DATA, { ...options, shards: 3, shuffle: true }));
  assert.deepEqual(sorted(all.flat()), range(50));
  assert.deepEqual(
    usersOf(await run(frames(ROWS.slice(0, 20)), options)),
    all.map((users) => users.filter((user) => user < 20)),
  );
  assert.notDeepEqual(usersOf(await run(DATA, { ...options, seed: 4 })), all);
});

test("the result is the same for compressed input, shards, a pipe, threads and a table", async () => {
  const twice = [...ROWS, ...ROWS];
  const table = join(folder(), "t.csv");
  await convert(frames(twice), table);
  for (const steps of [
    {},
    { shuffle: true, unique: true, limit: 700 },
    { sample: 0.5, splitBy: ["user"] },
  ]) {
    const options = {
      ...steps,
      where: "id > 99",
      split: "a=0.9,b=0.1",
      drop: "x",
      shards: 2,
      seed: 5,
    };
    const expected = await run(frames(twice), options);
    for (const source of [
      file(gzipSync(frames(twice))),
      [file(frames(twice.slice(0, 333))), file(gzipSync(frames(twice.slice(333))))],
      inChunks(frames(twice), 777),
      table,
    ])
      assert.deepEqual(await run(source, { ...options, threads: 2, splitBytes: 3000 }), expected);
  }
});

test("edits reach every format, and the parts of a split have the same columns", () => {
  const cwd = folder({
    in: frames([...ROWS.slice(0, 3), example({ id: ints(3), rare: ints(1) })]),
  });
  const edits = "--drop x --rename user=who --cast id=float --where 'id != 1'";
  assert.equal(
    shell(`tw convert - - --to csv ${edits} <in`, cwd).stdout,
    "id,rare,who\n0.0,,u0\n2.0,,u2\n3.0,1,\n",
  );
  assert.equal(
    shell(`tw convert in - --to jsonl ${edits} -n 1`, cwd).stdout,
    '{"id":[0.0],"who":["u0"]}\n',
  );
  assert.equal(
    shell("tw convert in 'new/{split}/t.csv' --split a=.5,b=.5; head -qn 1 new/*/*", cwd).stdout,
    "id,rare,user,x\n".repeat(2),
  );
  writeFileSync(
    join(cwd, "t.jsonl"),
    '{"a": 1, "b": "x", "meta": {"deep": 1}}\n{"a": 2, "b": "y"}',
  );
  assert.deepEqual(
    shell("tw convert t.jsonl - --where 'a = 2' --drop meta,a --rename b=c | tw cat -", cwd),
    { status: 0, stdout: '{"c":["y"]}\n', stderr: "" },
  );
});

test("columns keep their names in every format, whichever are left out", () => {
  const cwd = folder({ in: frames([example({ a: ints(1), b: ints(2), c: ints(3) })]) });
  for (const format of ["arrow", "arrows", "parquet", "csv", "jsonl"]) {
    const script = `tw convert in t.${format}; for edit in --drop=a --features=c,a; do tw convert t.${format} - $edit | tw cat -; done`;
    assert.equal(shell(script, cwd).stdout, '{"b":[2],"c":[3]}\n{"a":[1],"c":[3]}\n', format);
  }
});

test("a limit after unique stops the reading", async () => {
  async function* endless() {
    for (;;) yield DATA;
  }
  assert.deepEqual(await run(endless(), { unique: true, limit: 3 }), [0, 1, 2]);
});

test("each seed keeps giving the records that it gave", async () => {
  for (const { options, ids } of JSON.parse(
    readFileSync(join(ROOT, "tests/fixtures/seeded.json"), "utf8"),
  ))
    assert.equal(
      JSON.stringify(await run(frames(ROWS.slice(0, 20)), options)),
      ids,
      JSON.stringify(options),
    );
});

test("a split's outputs appear together or not at all", () => {
  const cwd = folder({
    in: DATA,
    a: "earlier",
    bad: frames([...ROWS, example({ id: floats(0.5) })]),
  });
  mkdirSync(join(cwd, "b-00001-of-00002"));
  writeFileSync(join(cwd, "a-00000-of-00002"), "earlier");
  const before = readdirSync(cwd);
  for (const [args, message] of [
    [
      ["bad", "{split}", "--cast=id=int64"],
      /bad: record 1000 at offset \d+: "id" cannot be cast to int64: 0.5/,
    ],
    [["bad", "new/deep/{split}", "--split-by=user", "--cast=id=int64"], /cannot be cast/],
    [["in", "{split}", "--shards=2"], /b-00001-of-00002: is a folder/],
    [["in", "{split}", "--where=user > 1"], /number\(\)/],
    [["in", "{split}", "--unique-by=user,idd", "--limit=2"], /error: no record has "idd"/],
    [["in", "{split}", "--unique-by=usr"], /error: no record has "usr"; did you mean "user"/],
  ]) {
    assert.match(
      cli(["convert", ...args, "--split=a=0.5,b=0.5", "--allow=doubled-files"], { cwd }).stderr,
      message,
    );
    assert.deepEqual(readdirSync(cwd), before);
  }
  assert.deepEqual(
    ["a", "a-00000-of-00002"].map((name) => readFileSync(join(cwd, name), "utf8")),
    ["earlier", "earlier"],
  );
});

test("a call that cannot be meant is refused", async () => {
  for (const [options, message, output = options.split ? "{split}" : "out"] of [
    [{ split: "a=0.9,b=0.2" }, /add up to 1, or to 100%, not to 1.1/],
    [{ split: "a=0.5,a=0.5" }, /names "a" twice/],
    [{ split: "0.9,0.1" }, /pairs such as train=0.9/],
    [{ split: { "../a": 1 } }, /the name of a part/],
    [{ split: { a: 1 } }, /must hold \{split\}/, "out"],
    [{ splitBy: "user" }, /needs the parts/],
    [{ cast: { id: "double" } }, /int64, float or bytes/],
    [{ features: ["y"], rename: { x: "y" } }, /go by the input's names/],
    [{ rename: { x: "id" } }, /two features would be named "id"/],
    [{ uniqe: true }, /no option "uniqe"; did you mean "unique"/],
    [{ shardBytes: "lots" }, /shardBytes must be/],
  ])
    await assert.rejects(convert(DATA, join(folder(), output), options), message);
});

test("sizes take units, and a cast to float rounds without a word", () => {
  const cwd = folder({
    in: frames(Array(30).fill("x".repeat(984))),
    ids: frames(Array(2).fill(example({ id: ints(123456789) }))),
  });
  for (const [size, shards] of [
    ["10kB", 3],
    ["0.01 mb", 3],
    ["2KiB", 15],
    ["15000", 2],
  ])
    assert.equal(
      cli(["convert", "in", `${size}/t`, "--shard-bytes", size], { cwd }).stderr,
      `wrote 30 records to ${shards} shards\n`,
    );
  assert.match(
    cli(["convert", "ids", "out", "--cast=id=float"], { cwd }).stderr,
    /^wrote 2 records/,
  );
});

test("diff --unordered compares multisets, also from a pipe", async () => {
  assert.equal((await diff(DATA, frames(ROWS.toReversed()), { unordered: true })).equal, true);
  const [left, right] = [
    [0, 1, 1, 2],
    [2, 3, 1, 0],
  ].map((ids) => frames(ids.map(row)));
  for (const source of [left, inChunks(left, 9)]) {
    assert.deepEqual(await diff(source, right, { unordered: true, features: ["id"] }), {
      equal: false,
      leftRecords: 4,
      rightRecords: 4,
      differingRecords: 2,
      differences: [
        { record: 2, feature: null, left: '"id": int64 [1]', right: "absent" },
        { record: 1, feature: null, left: "absent", right: '"id": int64 [3]' },
      ],
      onlyLeft: 1,
      onlyRight: 1,
    });
  }
  assert.deepEqual(await diff(inChunks(left, 9), right), await diff(left, right));
});

test("a writer takes batches, and holds them to the kinds so far", async () => {
  for (const name of ["weather", "walks"]) {
    const writer = createWriter(null);
    for await (const batch of readBatches(sample(name), { batchSize: 7 }))
      await writer.write(batch);
    const { data } = await writer.close();
    assert.deepEqual(
      await collect(readSequenceExamples(data)),
      await collect(readSequenceExamples(sample(name))),
    );
  }
  const [writer, [batch]] = [createWriter(null), await collect(readBatches(DATA))];
  await writer.write({ x: "text" });
  await assert.rejects(writer.write(batch), { code: "MISMATCH", feature: "x" });
  assert.equal((await writer.close()).records, 1);
});

test("require gives the same functions, with the library's own error class", async () => {
  await assert.rejects(
    createRequire(import.meta.url)("tensorwire/convert").diff(DATA, "absent"),
    TensorwireError,
  );
});

test("stratify divides each value's records in the shares, and keeps their order", async () => {
  const options = { split: "a=0.7,b=0.2,c=0.1", stratify: "user" };
  const parts = await run(DATA, options);
  const ofUser = (user) => parts.map((ids) => ids.filter((id) => id % 50 === user).length);
  for (const user of range(50)) assert.deepEqual(ofUser(user), [14, 4, 2]);
  assert.deepEqual(parts, parts.map(sorted));
  assert.deepEqual(sorted(parts.flat()), range(1000));
  assert.deepEqual(await run(DATA, { ...options, shards: 3 }), parts);
  assert.notDeepEqual(await run(DATA, { ...options, seed: 1 }), parts);
  await assert.rejects(run(DATA, { ...options, splitBy: "id" }), /give one of them/);
  await assert.rejects(run(DATA, { ...options, stratify: "usr" }), /did you mean "user"/);
});

test("rare values do not all go to the largest part", async () => {
  const parts = await run(DATA, { split: "a=0.9,b=0.1", stratify: "id" });
  assert.deepEqual(
    parts.map(({ length }) => length),
    [900, 100],
  );
});

test("convert reports as JSON, or keeps quiet", () => {
  const cwd = folder({ in: DATA });
  const report = cli(["convert", "in", "out.csv", "--json", "--limit", "3"], { cwd });
  assert.deepEqual(
    [JSON.parse(report.stdout), report.stderr],
    [{ records: 3, files: ["out.csv"] }, ""],
  );
  assert.deepEqual(cli(["convert", "in", "out.csv", "-q"], { cwd }), {
    status: 0,
    stdout: "",
    stderr: "",
  });
  const warned = cli(
    ["convert", "in", "{split}.jsonl", "-q", "-n", "1", "--split", "a=0.9,b=0.1"],
    { cwd },
  );
  assert.equal(warned.stderr, "warning: the part b has no records\n");
  assert.equal(cli(["convert", "in", "-", "--json"], { cwd }).status, 2);
});
