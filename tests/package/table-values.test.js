// A table keeps its values, or the job stops. tests/fixtures/tables/make_faulty.py wrote the files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { compressionRegistry, CompressionType, tableFromIPC } from "apache-arrow";
import { ByteBuffer } from "flatbuffers";
import { convert } from "tensorwire/convert";
import { inChild } from "./child.js";
import { imported, linesOf, table } from "./importing.js";
import { cli, example, flip, folder, frames, ints, text } from "./support.js";

const fixture = (name, options) => imported({ [name]: table(name) }, options);
const csv = (content, options) => imported({ "a.csv": content }, options);
const valuesOf = ({ lines, error }, name) =>
  error ?? lines.map((line) => JSON.parse(line)[name]?.[0]);

/** The bytes of the output, in the format of that ending. */
async function converted(name, content, ending, options) {
  const cwd = folder({ [name]: content });
  await convert(join(cwd, name), join(cwd, `out.${ending}`), options);
  return readFileSync(join(cwd, `out.${ending}`));
}

test("LZ4 with block checksums and zstd are read, and Arrow is left as it was", async () => {
  const vectorLength = ByteBuffer.prototype.__vector_len;
  assert.deepEqual(valuesOf(await fixture("polars-lz4.arrow"), "id"), [1, 2, 3]);
  assert.equal(ByteBuffer.prototype.__vector_len, vectorLength);
  assert.equal(compressionRegistry.get(CompressionType.LZ4_FRAME), null);
  assert.deepEqual(valuesOf(await fixture("rows.jsonl.zst"), "a"), [1, 2]);
  const cut = await imported({ "a.jsonl.zst": table("rows.jsonl.zst").subarray(0, -2) });
  assert.match(cut.error, /^a.jsonl.zst: the zstd stream is truncated/);
});

test("Parquet's row groups decide the count, and each page's CRC is checked", async () => {
  assert.deepEqual(valuesOf(await fixture("no-count.parquet"), "a"), [1, 2, 3]);
  const sound = table("checksums.parquet");
  assert.equal((await fixture("checksums.parquet")).lines.length, 40);
  for (const value of [1000, 1015, 1039, 2003, 2031]) {
    const at = sound.indexOf(Buffer.from(BigInt64Array.of(BigInt(value)).buffer));
    const { error } = await imported({ "a.parquet": flip(sound, at, 6) });
    assert.match(error, /^a.parquet: .*does not match its CRC/);
  }
});

test("whole numbers never change, and a named index of pandas is a column", async () => {
  assert.deepEqual(valuesOf(await fixture("gap.parquet"), "id"), [16777217, undefined, 20000001]);
  assert.deepEqual(valuesOf(await fixture("range.parquet"), "id"), [10, 12]);
});

test("rounding stops where it would change the whole part, a decimal, a key or another table", async () => {
  assert.match((await csv("at\n1700000050.5\n")).error, /line 2: 1700000050.5 in "at" would/);
  assert.match((await fixture("cents.parquet")).error, /row 0: 199999.99 .* it is a decimal/);
  const money = "amount\n199999.99\n199999.98\n";
  assert.match((await csv(money)).warnings.join(), /199999.99 in "amount" is rounded/);
  for (const options of [{ uniqueBy: "amount" }, { unique: true }])
    assert.match((await csv(money, options)).error, /would change as a 32-bit float/);
  await assert.rejects(converted("a.csv", money, "csv"), /--cast amount=bytes keeps its digits/);
  assert.equal(text(await converted("a.csv", money, "csv", { cast: "amount=bytes" })), money);
  const doubles = tableFromIPC(await converted("a.csv", "x\n0.1\n", "arrow"));
  assert.equal(doubles.getChild("x").get(0), 0.1);
});

test("versions and codes stay text", async () => {
  const versions = ["1.1", "1.10", "123456789"];
  const files = Object.fromEntries(versions.map((one) => [`t/v=${one}/p.csv`, "a\n1\n"]));
  for (const options of [{}, { cast: "v=bytes" }])
    assert.deepEqual(valuesOf(await imported(files, options, "t"), "v"), versions);
  assert.deepEqual(valuesOf(await csv("code\n12E3\n45E2\n"), "code"), ["12E3", "45E2"]);
});

test("an added row moves no key of a split to another part", async () => {
  const users = Array.from({ length: 200 }, (_, i) => i + 10);
  const testUsers = async (...added) => {
    const cwd = folder({ "a.csv": ["user", ...users, ...added].join("\n") });
    const options = { split: "train=0.8,test=0.2", splitBy: "user" };
    await convert(join(cwd, "a.csv"), join(cwd, "{split}"), options);
    return (await linesOf(join(cwd, "test"))).filter((line) => line !== '{"user":[7]}');
  };
  assert.deepEqual(await testUsers("7.0"), await testUsers());
  for (const odd of ["007", "7.5"]) await assert.rejects(testUsers(odd), /would move every key/);
});

test("a time has one unit over all the files, and loses nothing", async () => {
  const files = {
    "t/a.parquet": table("in-seconds.parquet"),
    "t/b.parquet": table("in-micros.parquet"),
  };
  const both = await imported(files, {}, "t");
  assert.deepEqual(valuesOf(both, "took"), [5_000_000, 7]);
  assert.deepEqual(valuesOf(both, "at"), [86_400_000_000, 86_400_000_000]);
  assert.match((await fixture("nanoseconds.parquet")).error, /row 0: .*--cast at=int64/);
  const cast = await fixture("nanoseconds.parquet", { cast: "at=int64" });
  assert.deepEqual(valuesOf(cast, "at"), [1001, 1002]);
});

test("the top of a text file is taken for what it is", async () => {
  assert.match((await csv("5.1,3.5\n4.9,3\n")).error, /line 1: .*no header.*--columns/);
  assert.deepEqual(valuesOf(await csv("5.5,3\n4.5,3\n", { columns: "a,b" }), "a"), [5.5, 4.5]);
  assert.match((await csv("5.5,3\n", { columns: "a" })).error, /line 1: it has 2 cells/);
  assert.deepEqual((await csv("sep=;\r\na;b\r\n1;2\r\n")).lines, ['{"a":[1],"b":[2]}']);
  assert.match(
    (await imported({ "a.jsonl": '```json\n{"a":1}\n```\n' })).error,
    /line 1: .*Markdown/,
  );
  const { bytes, lines } = await csv('id,"Price\n(USD)"\n1,2.5\n');
  assert.deepEqual(lines, ['{"Price\\n(USD)":[2.5],"id":[1]}']);
  assert.match(cli(["schema", "-"], { input: bytes }).stdout, /payload +Example/);
});

test("text stays text from table to table, and a schema is obeyed", async () => {
  const row = '{"n":1,"text":"page\\fbreak"}';
  assert.equal(text(await converted("a.jsonl", row, "csv")), "n,text\n1,page\fbreak\n");
  const typesOf = async (options) =>
    tableFromIPC(await converted("a.jsonl", row, "arrow", options)).schema.fields.join();
  assert.equal(await typesOf(), "n: Int64,text: Utf8");
  assert.equal(await typesOf({ schema: "n INT, text BINARY" }), "n: Int32,text: Binary");
  assert.equal(await typesOf({ rename: "text=t" }), "n: Int64,t: Utf8");
});

test("from table to table, a column with no value stays, even if no row does", async () => {
  const through = async (options) =>
    text(await converted("a.csv", "a,b\n1,\n2,\n", "csv", options));
  assert.equal(await through(), "a,b\n1,\n2,\n");
  assert.equal(await through({ where: "a > 5" }), "a,b\n");
  assert.equal(await through({ where: "a > 5", drop: "a", rename: "b=c" }), "c\n");
  const typed = await converted("a.csv", "a,b\n1,\n", "arrow", { schema: "b INT" });
  assert.equal(tableFromIPC(typed).schema.fields.join(), "a: Int64,b: Int32");
});

test("a column that is only tested may be rounded", async () => {
  const table = "id,p\n1,0.123456789012\n2,0.9\n";
  const options = { where: "p < 0.5", features: "id" };
  assert.equal(text(await converted("a.csv", table, "csv", options)), "id\n1\n");
  await assert.rejects(converted("a.csv", table, "csv", { where: "p < 0.5", cast: "p=bytes" }), {
    message: /the filter needs it as a number/,
  });
});

test("a folder's metadata is no record, and a table with a log is refused", async () => {
  const described = {
    "t/dataset_info.json": '{"features":{}}',
    "t/part.jsonl": '{"a":1}',
    "t/cache-0123456789abcdef.arrow": "",
  };
  assert.deepEqual((await imported(described, {}, "t")).lines, ['{"a":[1]}']);
  const delta = { "t/_delta_log/0.json": "{}", "t/k=1/p.parquet": table("plain.parquet") };
  for (const input of ["t", "t/k=1", "t/*/*.parquet"])
    assert.match(
      (await imported(delta, {}, input)).error,
      /Delta Lake table, whose log is not read/,
    );
});

test("a huge row, and a table of nothing but nulls, are refused within a cap on memory", () => {
  inChild(640, async () => {
    const cwd = folder({ "a.jsonl": `{"a":[${"1,".repeat(25_000_000)}1]}` });
    await assert.rejects(convert(`${cwd}/a.jsonl`, `${cwd}/out`), {
      code: "LIMIT",
      message: /line 1/,
    });
  });
  inChild(512, async () => {
    const records = Array.from({ length: 20_000 }, (_, i) => example({ [`n${i}`]: ints(i) }));
    for (const name of ["a.parquet", "a.arrow"])
      await assert.rejects(convert(frames(records), `${folder()}/${name}`), /JSON Lines/);
  });
});

test("an empty file of records still makes a table with the schema's columns", async () => {
  const bytes = await converted("a.tfrecord", frames([]), "arrow", { schema: "a INT" });
  assert.equal(tableFromIPC(bytes).schema.fields.join(), "a: Int32");
});
