// Every cut and every flipped bit of a small file in each compression, through the public library.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { readRecords } from "tensorwire";
import { hadoopSnappy, tensorflowSnappy } from "./snappy.js";
import { ABC, bytes, collect, flip, frames, text } from "./support.js";

const RECORDS = [bytes(ABC, "first"), "", ABC, "x".repeat(40), "last"].map((record) =>
  bytes(record),
);
const PLAIN = frames(RECORDS);
const ENDS = RECORDS.map((_, i) => frames(RECORDS.slice(0, i + 1)).length);

/** The positions in RECORDS of what is delivered, and whether anything was said to be wrong. */
async function read(data, written = RECORDS) {
  const positions = (records) =>
    records.map((record) => written.findIndex((one) => Buffer.compare(one, record) === 0));
  const [strict, damage] = [[], []];
  const error = await (async () => {
    for await (const record of readRecords(data)) strict.push(record);
  })().catch((thrown) => thrown);
  const salvaged = positions(
    await collect(readRecords(data, { onDamage: (found) => damage.push(found) })),
  );
  assert.equal(error?.name, damage.length > 0 ? "TensorwireError" : undefined);
  assert.deepEqual(positions(strict), [...strict.keys()]);
  return { salvaged, reported: damage.length > 0 };
}

test("a plain file loses only the record that was hit, and says so", async () => {
  for (let at = 0; at < PLAIN.length; at++) {
    const hit = ENDS.findIndex((end) => at < end);
    const all = [...RECORDS.keys()];
    // Cut between two records, it is a whole file.
    assert.deepEqual(
      await read(PLAIN.subarray(0, at)),
      { salvaged: all.slice(0, hit), reported: at > 0 && !ENDS.includes(at) },
      `cut ${at}`,
    );
    for (let bit = 0; bit < 8; bit++)
      assert.deepEqual(
        await read(flip(PLAIN, at, bit)),
        { salvaged: all.toSpliced(hit, 1), reported: true },
        `${at}:${bit}`,
      );
  }
});

// A lost Snappy block may take the front of a record, and then frames inside that record pass for records.
const FLAT = RECORDS.map((record, i) =>
  record.length < ABC.length ? record : bytes("abc".repeat(9 + i)),
);

for (const [name, data] of Object.entries({
  gzip: gzipSync(PLAIN),
  zlib: deflateSync(PLAIN),
  "gzip without compression": gzipSync(PLAIN, { level: 0 }),
  "zlib without compression": deflateSync(PLAIN, { level: 0 }),
  "TensorFlow's Snappy": tensorflowSnappy(frames(FLAT), 70),
  "Hadoop's Snappy": hadoopSnappy(frames(FLAT), 70),
})) {
  test(`${name} gives no wrong record, and loses none silently`, async () => {
    for (let at = 0; at < data.length; at++) {
      const variants = [
        data.subarray(0, at + 1),
        ...Array.from({ length: 8 }, (_, bit) => flip(data, at, bit)),
      ];
      for (const [i, variant] of variants.entries()) {
        const { salvaged, reported } = await read(
          variant,
          name.includes("Snappy") ? FLAT : RECORDS,
        );
        assert.ok(
          salvaged.every((position, k) => position > (salvaged[k - 1] ?? -1)),
          `${at}:${i} gave ${salvaged}`,
        );
        assert.ok(reported || salvaged.length === RECORDS.length, `${at}:${i}`);
        assert.ok(reported || i > 0 || at === data.length - 1, `cut ${at}`);
      }
    }
  });
}

test("a file that was damaged before it was compressed is searched as a plain one is", async () => {
  const data = bytes(
    PLAIN.subarray(0, ENDS[2]),
    "noise that is no header",
    PLAIN.subarray(ENDS[2]),
  );
  assert.deepEqual(await read(gzipSync(data)), { salvaged: [0, 1, 2, 3, 4], reported: true });
});

test("frames inside a record are not taken for records when the file is cut there", async () => {
  const data = frames(["first", bytes("a prefix", ABC, "a suffix")]);
  for (let at = 22; at < data.length; at++)
    assert.deepEqual(
      (await collect(readRecords(data.subarray(0, at), { onDamage() {} }))).map(text),
      ["first"],
      `cut ${at}`,
    );
});
