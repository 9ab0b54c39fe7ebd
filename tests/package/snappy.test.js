import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { countRecordsByFile, createWriter, openRecords, readRecords } from "tensorwire";
import { hadoopSnappy, tensorflowSnappy } from "./snappy.js";
import { cli, collect, flip, frames, inChunks, ROOT, text } from "./support.js";

const BY_TENSORFLOW = join(ROOT, "tests/fixtures/shipped/records.snappy");
const RECORDS = Array.from({ length: 300 }, (_, i) =>
  `record ${i} `.repeat(i === 150 ? 30_000 : 100),
);

test("TensorFlow's Snappy is read, in any chunks and by number", async () => {
  assert.deepEqual(
    (await collect(readRecords(inChunks(readFileSync(BY_TENSORFLOW), 7)))).map(text),
    RECORDS,
  );
  assert.deepEqual(await countRecordsByFile(BY_TENSORFLOW), [
    { file: BY_TENSORFLOW, compression: "snappy", records: 300 },
  ]);
  assert.equal(text(await (await openRecords(BY_TENSORFLOW)).get(299)), RECORDS[299]);
  assert.equal(cli(["count", BY_TENSORFLOW, "--compression=snappy"]).stdout, "300\n");
  assert.throws(
    () => createWriter(null, { compression: "snappy" }),
    /the compression of TFRecord is gzip, zlib or none/,
  );
});

test("reading goes on from the block after a damaged one", async () => {
  const records = RECORDS.slice(0, 40);
  for (const compress of [tensorflowSnappy, hadoopSnappy]) {
    const data = compress(frames(records), 3000);
    const damage = [];
    const salvaged = (
      await collect(
        readRecords(flip(data, compress(frames(records).subarray(0, 6000), 3000).length), {
          onDamage: (found) => damage.push(found),
        }),
      )
    ).map(text);
    assert.ok(damage.length > 0 && salvaged.length >= 35, `${salvaged.length}`);
    assert.deepEqual(
      salvaged,
      records.filter((one) => salvaged.includes(one)),
    );
  }
});
