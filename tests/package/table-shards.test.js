// Shards of other formats than TFRecord.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countRecords } from "tensorwire";
import { convert, diff } from "tensorwire/convert";
import { example, floats, folder, frames, ints, strings } from "./support.js";

const DATA = frames(
  Array.from({ length: 10 }, (_, id) =>
    example({ id: ints(id), ...(id === 9 && { late: strings("x") }) }),
  ),
);

for (const extension of ["parquet", "arrow", "csv", "jsonl", "jsonl.gz"])
  test(`each shard of .${extension} is a whole file, and together they have the records in order`, async () => {
    const cwd = folder();
    const { files, records } = await convert(DATA, join(cwd, `t.${extension}`), { shards: 3 });
    assert.deepEqual(
      readdirSync(cwd),
      [0, 1, 2].map((i) => `t-0000${i}-of-00003.${extension}`),
    );
    assert.deepEqual(
      [records, ...(await Promise.all(files.map((one) => countRecords(one))))],
      [10, 4, 3, 3],
    );
    assert.equal((await diff(DATA, join(cwd, `t@3.${extension}`))).equal, true);
  });

test("all the shards of all the parts have the same columns, even with no rows", async () => {
  const options = { split: "a=0.8,b=0.2", shards: 3 };
  const { files, splits } = await convert(DATA, join(folder(), "{split}.csv"), options);
  assert.deepEqual(
    files.map((one) => readFileSync(one, "utf8").split("\n")[0]),
    Array(6).fill("id,late"),
  );
  assert.deepEqual([splits.a.records, splits.b.records], [8, 2]);
});

test("shards go by records or bytes, also for arrays", async () => {
  const rows = frames(Array.from({ length: 5 }, (_, i) => example({ x: floats(i, i) })));
  for (const options of [{ shardRecords: 2 }, { shardBytes: (2 * rows.length) / 5 }]) {
    const { files } = await convert(rows, join(folder(), "x.npy"), options);
    assert.deepEqual(await Promise.all(files.map((one) => countRecords(one))), [2, 2, 1]);
  }
});

test("no copy of a table stays beside it, and its input is never replaced", async () => {
  const cwd = folder();
  const write = (options, name = "t.csv") => convert(DATA, join(cwd, name), options);
  await write({ shards: 2 }, "t");
  await write({ shards: 2 });
  await write({ shards: 2 });
  await assert.rejects(write({ shards: 3 }), /t@2.csv would stay .* --overwrite replaces it/);
  await assert.rejects(write({}), /t@2.csv would stay/);
  await assert.rejects(
    convert(join(cwd, "t@2.csv"), join(cwd, "t.csv"), { shards: 3, overwrite: true }),
    /is an input, and would be overwritten/,
  );
  await write({ shards: 1, overwrite: true });
  assert.deepEqual(readdirSync(cwd), [
    "t-00000-of-00001.csv",
    "t-00000-of-00002",
    "t-00001-of-00002",
  ]);
});
