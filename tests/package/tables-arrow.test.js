// Arrow and Parquet. tests/fixtures/tables/make_tables.py wrote the files, and what pyarrow reads from them.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tableFromIPC } from "apache-arrow";
import { encodeSequenceExample } from "tensorwire";
import { arrowKinds, fromArrow, writeArrow } from "tensorwire/arrow";
import { convert } from "tensorwire/convert";
import { imported, linesOf, table } from "./importing.js";
import { flip, folder, frames, REAL_DATA, sample } from "./support.js";

const EXPECTED = JSON.parse(table("expected.json"));
const fixture = (name, options) => imported({ [name]: table(name) }, options);

for (const name of [
  "types.parquet",
  ...["uncompressed", "lz4", "zstd"].map((codec) => `types-${codec}.feather`),
]) {
  test(`${name} has pyarrow's values`, async () => {
    const { lines, warnings } = await fixture(name);
    assert.deepEqual(
      lines.map((line) => JSON.parse(line)),
      EXPECTED,
    );
    assert.ok(warnings.includes('"at_ns" is stored as int64 microseconds since 1970 in UTC'));
    assert.deepEqual((await fixture(name, { threads: 2, splitBytes: 1 })).lines, lines);
    assert.deepEqual((await fixture(name, { skip: 1, limit: 1 })).lines, [lines[1]]);
    assert.equal(
      (await fixture(name, { features: "image,day", drop: "image/bytes" })).lines[0],
      '{"day":[19724],"image/size/w":[2]}',
    );
  });
}

test("tensorwire/arrow maps a table, and a slice of one, in the same way", async () => {
  const whole = tableFromIPC(table("types-uncompressed.feather"));
  for (const first of [0, 1]) {
    const part = whole.slice(first);
    const kinds = { ...arrowKinds(part.schema), none: "bytes" };
    const rows = frames([...fromArrow(part)].map((row) => encodeSequenceExample(row, { kinds })));
    const [written, encoded] = await Promise.all(
      [(await writeArrow(part, null)).data, rows].map(linesOf),
    );
    assert.deepEqual(
      written.map((line) => JSON.parse(line)),
      EXPECTED.slice(first),
    );
    assert.deepEqual(JSON.parse(encoded[0]).context.at_ns, EXPECTED[first].context.at_ns);
    assert.deepEqual(JSON.parse(encoded[0]).featureLists, EXPECTED[first].featureLists);
  }
});

for (const name of ["odd.parquet", "odd.feather"]) {
  test(`${name}: what features cannot hold names its row, its column and the way out`, async () => {
    const only = (features, options) => fixture(name, { features, ...options });
    assert.match(
      (await only("deep")).error,
      /^odd\.\w+: "deep" has lists in lists in lists.*--drop/,
    );
    assert.match(
      (await only("gaps")).error,
      /^odd\.\w+: row 1: "gaps" has a null inside a list.*--fill-null/,
    );
    assert.equal((await only("gaps", { fillNull: true })).lines[1], '{"gaps":[2,0]}');
    assert.match(
      (await only("wide", { threads: 2, splitBytes: 1 })).error,
      /row 2: "wide" has 9223372036854775808/,
    );

    assert.match(
      (await only("id")).error,
      /row 0: 123456789 in "id" would change.*--cast id=float/,
    );
    assert.match(
      (await only("big")).error,
      /row 0: 1e\+300 in "big" would change.*--cast big=bytes/,
    );
    const { warnings } = await fixture(name, {
      drop: "deep,gaps,wide",
      cast: "id=float,big=float",
    });
    assert.match(warnings.join("\n"), /^"__index_level_0__" .*pandas[^\n]*$/);
    const kept = await only("id,big", { cast: "id=int64,big=bytes", where: "not (id < 1)" });
    assert.deepEqual(
      [kept.lines, kept.warnings],
      [['{"big":["1e+300"],"id":[123456789]}', '{"big":["1"]}'], []],
    );
    assert.match(
      (await only("id", { cast: "id=int64" })).error,
      /row 2: "id" has 0.5, which is not a whole number/,
    );
  });
}

test("INT96 has its whole range, a string any bytes, and a UUID is text", async () => {
  assert.deepEqual((await fixture("legacy.parquet")).lines, [
    `{"text":[{"base64":"/w=="}],"uuid":["00000000-0000-0000-0000-000000000001"],"when":[${Date.parse("9999-12-31")}000]}`,
    `{"text":["a"],"when":[${Date.parse("0001-01-01")}000]}`,
  ]);
});

test("a partitioned folder has its keys", async () => {
  const files = {
    "t/label=0/p.parquet": table("plain.parquet"),
    "t/label=1/p.parquet": table("plain.parquet"),
  };
  assert.deepEqual(
    (await imported(files, {}, "t")).lines.map((line) => JSON.parse(line).label[0]),
    [0, 0, 1, 1],
  );
});

test("Parquet has the same bytes with threads, and a table goes to another", async () => {
  const cwd = folder();
  const [one, two, lines] = ["1.parquet", "2.parquet", "x.jsonl"].map((name) => join(cwd, name));
  await convert(sample("weather"), one);
  await convert(sample("weather"), two, { threads: 2, splitBytes: 100 });
  assert.deepEqual(readFileSync(two), readFileSync(one));
  await convert(one, lines, { where: "day = 3", features: "day" });
  assert.equal(readFileSync(lines, "utf8"), '{"day":[3]}\n');
  await convert(sample("weather"), two, { limit: 0, schema: "day INT" });
  assert.equal((await convert(two, lines)).records, 0);
});

for (const name of ["legacy.parquet", "types.parquet", "odd.feather", "types-lz4.feather"]) {
  test(`${name}, cut or changed anywhere, gives an error that names it, or records`, async () => {
    const whole = table(name);
    const options = { drop: "deep,wide", fillNull: true, allow: "unknown-features" };
    let errors = 0;
    for (let at = 0; at < whole.length; at += Math.ceil(whole.length / 250)) {
      const { error } = await imported({ [name]: flip(whole, at, at % 8) }, options);
      if (error) errors++;
      assert.ok(!error || error.startsWith(name), error);
      if (at % 5 === 0)
        assert.ok(
          (await imported({ [name]: whole.subarray(0, at) }, options)).error.startsWith(name),
        );
    }
    assert.ok(errors > 10);
  });
}

test("a count or a size that one bit has made huge is an error, at once", async () => {
  for (const [name, at, bit] of [
    ["odd.feather", 1496, 0], // A vector of the metadata.
    ["types-lz4.feather", 2058, 3], // An LZ4 block.
    ["types-lz4.feather", 5931, 2], // The buffers of a string view.
    ["types-zstd.feather", 9367, 3], // A decimal's scale.
  ]) {
    const files = { [name]: flip(table(name), at, bit) };
    const { error } = await imported(files, {
      drop: "deep,wide",
      fillNull: true,
      allow: "unknown-features",
    });
    assert.match(error, /damaged/);
  }
});

const REAL = join(REAL_DATA, "parquet");
test(
  "Parquet's own test files have the values that they were made with",
  { skip: !existsSync(REAL) && "no folder of real data" },
  async () => {
    const lines = async (name) =>
      (await imported({ [name]: readFileSync(join(REAL, name)) }, { fillNull: true })).lines;
    const times = await lines("int96_from_spark.parquet");
    assert.deepEqual(
      [times[2], times[5]],
      ['{"a":[253402225200000000]}', '{"a":[9089380393200000000]}'],
    );
    assert.equal((await lines("repeated_no_annotation.parquet")).length, 6);
    assert.deepEqual(await lines("null_list.parquet"), ['{"emptylist":[]}']);
    assert.deepEqual(await lines("old_list_structure.parquet"), [
      '{"context":{},"featureLists":{"a":[[1,2],[3,4]]}}',
    ]);
    assert.equal((await lines("list_columns.parquet"))[1], '{"int64_list":[0,1]}');
    assert.equal((await lines("nullable.impala.parquet")).length, 7);
  },
);
