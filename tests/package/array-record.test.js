// ArrayRecord through the library and the command. tests/core/array_record_test.cc has groups and odd chunks.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as tw from "tensorwire";
import { convert, diff, repair } from "tensorwire/convert";
import {
  bytes,
  cli,
  collect,
  file,
  flip,
  folder,
  hex,
  inChunks,
  REAL_DATA,
  sample,
  text,
  untilError,
} from "./support.js";

const withRealData = { skip: !existsSync(REAL_DATA) && "no folder of real data" };
const DIGITS = join(REAL_DATA, "digits.array_record-00000-of-00002");

async function written(records, compression) {
  const writer = tw.createWriter(null, { to: "array_record", compression });
  for (const record of records) await writer.write(record);
  return (await writer.close()).data;
}

test(
  "files that others wrote are read, and one is written again byte for byte",
  withRealData,
  async () => {
    assert.deepEqual((await collect(tw.readRecords(DIGITS))).map(text), ["0", "1", "2", "3", "4"]);
    const c4 = join(REAL_DATA, "c4-zstd.array_record");
    const records = await collect(tw.readRecords(c4));
    assert.equal(records.length, 100);
    assert.ok(records.every((one) => text(tw.decodeExample(one).url[0]).startsWith("http")));
    const indexed = await tw.openRecords(c4);
    for (const i of [99, 0, 55, 56]) assert.deepEqual(await indexed.get(i), records[i]);
    await indexed.close();

    const copy = join(folder(), "copy.array_record");
    await convert(DIGITS, copy, { compress: "none" });
    assert.ok(readFileSync(copy).equals(readFileSync(DIGITS)));
  },
);

test("a file begins with Riegeli's signature, even with no records", async () => {
  const data = await written([]);
  const signature = hex(
    "83af70d10d884a3f 0000000000000000 4000000000000000 91bac23c9287e1a9" +
      "0000000000000000 e19f13c0e9b1c372 7300000000000000 0000000000000000",
  );
  assert.deepEqual([data.subarray(0, 64), data.length], [signature, 2 << 16]);
  assert.equal(await tw.countRecords(data), 0);
  assert.equal((await tw.openRecords(data)).length, 0);
});

test("records come back wherever the blocks' headers fall, in order and at random", async () => {
  for (const compression of ["none", "zstd"]) {
    for (let size = 65_380; size < 65_440; size++) {
      const records = [randomBytes(size), "a", "", randomBytes(140_000), "b"].map((r) => bytes(r));
      const data = await written(records, compression);
      assert.deepEqual(await collect(tw.readRecords(inChunks(data, 9973))), records);
      const indexed = await tw.openRecords(data);
      for (const i of [4, 1, 3, 0, 2]) assert.deepEqual(await indexed.get(i), records[i]);
    }
  }
});

test("the commands read it by its content, and convert writes it in shards", async () => {
  const cwd = folder();
  const run = (...args) => cli(args, { cwd });
  assert.equal(run("convert", sample("weather"), "w.array_record", "--shards", "2").status, 0);
  assert.deepEqual(
    readdirSync(cwd),
    [0, 1].map((i) => `w.array_record-0000${i}-of-00002`),
  );
  assert.ok((await diff(cwd, sample("weather"))).equal);
  assert.match(run("schema", "w.array_record@2").stdout, /^compression +array_record$/m);
  assert.equal(run("verify", ".").status, 0);
  assert.match(run("index", "w.array_record@2").stderr, /index of its own/);
  assert.match(run("convert", ".", "x.array_record", "--compress", "gzip").stderr, /zstd or none/);
  assert.match(
    run("convert", ".", "x.tfrecord", "--compress", "zstd").stderr,
    /gzip, zlib or none/,
  );
});

test("openRecords takes the file's own index, and checks a record when it is read", async () => {
  const records = Array.from({ length: 300 }, (_, i) => bytes(`record ${i} `.repeat(40)));
  const data = await written(records, "none");
  const damaged = flip(data, Buffer.from(data).indexOf("record 150 "));
  const indexed = await tw.openRecords(file(damaged));
  assert.equal(indexed.length, 300);
  assert.deepEqual(await indexed.get(299), records[299]);
  await assert.rejects(indexed.get(150), { code: "CORRUPT", record: 150 });
  await indexed.close();

  const salvaged = await tw.openRecords(damaged, { onDamage() {} });
  assert.deepEqual([salvaged.length, await salvaged.get(150)], [299, records[151]]);
  const output = join(folder(), "mended.array_record");
  assert.equal((await repair(damaged, output)).records, 299);
  assert.deepEqual(await collect(tw.readRecords(output)), records.toSpliced(150, 1));
});

test("files that were joined are read whole, in order and at random", async () => {
  const joined = bytes(await written([bytes("a")]), await written([bytes("b")]));
  assert.deepEqual((await collect(tw.readRecords(joined))).map(text), ["a", "b"]);
  assert.equal((await tw.openRecords(joined)).length, 2);
});

test("no cut and no flipped bit gives a wrong record, or passes in silence", async () => {
  const names = ["first", "", "x".repeat(40), "last"];
  for (const compression of ["none", "zstd"]) {
    const data = await written(
      names.map((name) => bytes(name)),
      compression,
    );
    const around = (at, count) => Array.from({ length: count }, (_, i) => at + i);
    // The rest is padding.
    for (const at of [...around(0, 520), ...around(65_520, 180), data.length - 1]) {
      for (const variant of [data.subarray(0, at || 1), flip(data, at, at % 8)]) {
        const damage = [];
        const onDamage = (one) => damage.push(one);
        const salvaged = (await collect(tw.readRecords(variant, { onDamage }))).map(text);
        assert.deepEqual(
          salvaged,
          names.filter((name) => salvaged.includes(name)),
          `${at}`,
        );
        // Cut just after the postscript, it lacks only padding.
        if (variant.length < data.length && salvaged.length === 4 && at > 65_600 && !damage[0])
          continue;
        const [strict] = await untilError(tw.readRecords(variant));
        assert.deepEqual(strict.map(text), names.slice(0, strict.length));
        assert.ok(damage.length > 0, `${at}`);
      }
    }
  }
});

test("a TFDS folder of ArrayRecord is sliced, and an empty file is a short one", async () => {
  const records = Array.from({ length: 3000 }, (_, i) => bytes(`record ${i}`.padEnd(200)));
  const splits = [{ name: "train", shardLengths: ["1500", "1500"] }];
  const cwd = folder({
    "dataset_info.json": JSON.stringify({ name: "d", fileFormat: "array_record", splits }),
    "d-train.array_record-00000-of-00002": await written(records.slice(0, 1500)),
    "d-train.array_record-00001-of-00002": await written(records.slice(1500)),
  });
  for (const [from, to] of [
    [0, 10],
    [1490, 1510],
    [1400, 3000],
  ]) {
    const source = `${cwd}:train[${from}:${to}]`;
    assert.deepEqual(await collect(tw.readRecords(source)), records.slice(from, to));
    assert.equal(await tw.countRecords(source, { threads: 2, splitBytes: 999 }), to - from);
    assert.equal(await tw.countRecords(await tw.planSplits(source)), to - from);
    const indexed = await tw.openRecords(source);
    assert.deepEqual([indexed.length, await indexed.get(9)], [to - from, records[from + 9]]);
    await indexed.close();
  }
  assert.equal(cli(["verify", file("", "cut.array_record")]).status, 1);
});
