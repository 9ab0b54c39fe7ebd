import assert from "node:assert/strict";
import { createReadStream, readdirSync, truncateSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync, gzipSync } from "node:zlib";
import { countRecords, openRecords, readRecords, TensorwireError, verify } from "tensorwire";
import { serveFile } from "./remote.js";
import { hadoopSnappy } from "./snappy.js";
import {
  ABC,
  bytes,
  collect,
  file,
  flip,
  frames,
  header,
  hex,
  inChunks,
  randomIntegers,
  text,
  untilError,
} from "./support.js";

const RECORDS = ["aaaa", "bbbb", "cccc"];
const read = async (source, options) => (await collect(readRecords(source, options))).map(text);

test("every kind of source gives the same records", async (t) => {
  const path = file(ABC);
  const server = createServer((_, response) => response.end(ABC));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/data`;
  const blob = new Blob([ABC]);
  for (const source of [
    path,
    pathToFileURL(path),
    url,
    new URL(url),
    ABC,
    ABC.buffer,
    blob,
    blob.stream(),
    createReadStream(path),
    inChunks(ABC, 7),
  ]) {
    assert.deepEqual(await read(source), RECORDS);
  }
  assert.deepEqual(await read([path, hex(""), gzipSync(ABC)]), [...RECORDS, ...RECORDS]);
});

test("compression comes from the content, whatever the name", async () => {
  for (const path of [file(gzipSync(ABC)), file(deflateSync(ABC)), file(ABC, "x.gz")])
    assert.deepEqual(await read(path), RECORDS);
  const likeGzip = frames(["x".repeat(35615)]);
  assert.deepEqual([...likeGzip.subarray(0, 2)], [0x1f, 0x8b]);
  assert.equal(await countRecords(likeGzip), 1);
  await assert.rejects(read(gzipSync(ABC), { compression: "none" }), /appears to be gzip/);
});

test("joined gzip files give the records of both", async () => {
  assert.deepEqual(await read(bytes(gzipSync(ABC), gzipSync(""), gzipSync(ABC))), [
    ...RECORDS,
    ...RECORDS,
  ]);
});

test("a 2 MB gzipped record arrives whole in chunks of any size", async () => {
  const payload = Uint8Array.from({ length: 2e6 }, (_, i) => (i * i) % 251);
  for (const size of [1, 65536]) {
    assert.deepEqual(await collect(readRecords(inChunks(gzipSync(frames([payload])), size))), [
      payload,
    ]);
  }
});

test("the module's CRC finds a flipped bit at any size of record", async () => {
  const random = randomIntegers(1);
  for (let i = 0; i < 60; i++) {
    const payloads = Array.from({ length: 1 + random(40) }, () =>
      Uint8Array.from({ length: random(2 ** random(17)) }, () => random(256)),
    );
    const data = frames(payloads);
    assert.deepEqual(await collect(readRecords(data)), payloads);
    const { records, damage } = await verify(flip(data, random(data.length), random(8)));
    assert.deepEqual([records, damage.length], [payloads.length - 1, 1]);
  }
});

for (const [byte, crc] of [
  [32, "payload"],
  [20, "length"],
]) {
  test(`a wrong ${crc} CRC is an error after the good records, or a stretch to skip`, async () => {
    const path = file(flip(ABC, byte));
    const reason = `the ${crc} CRC does not match`;
    const [before, error] = await untilError(readRecords(path));
    assert.deepEqual(before.map(text), ["aaaa"]);
    assert.ok(error instanceof TensorwireError);
    assert.equal(error.message, `${path}: record 1 at offset 20: ${reason}`);
    assert.deepEqual(
      [error.code, error.file, error.record, error.offset],
      ["CORRUPT", path, 1, 20],
    );

    const lost = [];
    assert.deepEqual(await read(path, { onDamage: (damage) => lost.push(damage) }), [
      "aaaa",
      "cccc",
    ]);
    assert.deepEqual(lost, [
      { file: path, code: "CORRUPT", reason, record: 1, begin: 20, end: 40 },
    ]);
  });
}

test("a cut file gives its whole records and then says so", async () => {
  for (const [data, whole] of [
    [ABC.subarray(0, 45), 2],
    [ABC.subarray(0, 54), 2],
    [gzipSync(ABC).subarray(0, -8), 3],
  ]) {
    const [before, error] = await untilError(readRecords(data));
    assert.deepEqual([before.length, error.code], [whole, "TRUNCATED"]);
    assert.match(error.message, /truncated/);
  }
});

test("another kind of file is named", async () => {
  for (const [start, name] of [
    [hex("89504e470d0a1a0a0000000d49484452"), "a PNG image"],
    [hex("504b03041400000008000000"), "a ZIP archive"],
    [bytes("PAR1", hex("1504150415044c15")), "a Parquet file"],
    [bytes("id,name\n1,é\n"), "CSV text"],
    [bytes("version https://git-lfs.github.com/spec/v1\n"), "a Git LFS pointer"],
  ]) {
    await assert.rejects(read(start), {
      code: "NOT_TFRECORD",
      message: new RegExp(`not a TFRecord file.*${name}`),
    });
  }
});

test("verify lists all the damage of all the files", async () => {
  const report = await verify([flip(flip(ABC, 13), 53), gzipSync(ABC), ABC.subarray(0, 45)]);
  assert.deepEqual([report.ok, report.records], [false, 6]);
  assert.deepEqual(
    report.damage.map(({ file, begin, end }) => [file, begin, end]),
    [
      ["source 0", 0, 20],
      ["source 0", 40, 60],
      ["source 2", 40, 45],
    ],
  );
  assert.deepEqual(report.files[1], { file: "source 1", compression: "gzip", records: 3 });
  assert.equal((await verify(ABC, { payload: "Example" })).damage.length, 3);
});

test("a huge length is refused from its header, and a large one is not allocated ahead of its bytes", async () => {
  await assert.rejects(read(header(2n ** 64n - 1n)), { code: "LIMIT", message: /maxRecordBytes/ });
  const before = process.memoryUsage().external;
  await assert.rejects(read(header(2 ** 29)), { code: "TRUNCATED" });
  assert.ok(process.memoryUsage().external - before < 2 ** 24);
});

test("skip and limit choose records, and nothing past them is an error", async () => {
  assert.deepEqual(await read([ABC, ABC.subarray(0, 45)], { skip: 2, limit: 2 }), ["cccc", "aaaa"]);
  assert.deepEqual(await read(ABC, { limit: 0 }), []);
});

test("an abort ends a read, even one that waits for input", async () => {
  const controller = new AbortController();
  async function* stalled() {
    yield ABC;
    setTimeout(() => controller.abort(), 5);
    await new Promise(() => {});
  }
  const [before, error] = await untilError(readRecords(stalled(), { signal: controller.signal }));
  assert.deepEqual([before.length, error.name], [3, "AbortError"]);
});

test("progress ends at the total", async () => {
  let last;
  await countRecords([ABC, ABC], { onProgress: (progress) => (last = progress) });
  assert.deepEqual(last, { file: "source 1", bytes: 120, totalBytes: 120, records: 6 });
});

test("leaving a loop early closes the file", { skip: process.platform !== "linux" }, async () => {
  const path = file(ABC);
  const open = readdirSync("/proc/self/fd").length;
  for (let i = 0; i < 20; i++) for await (const record of readRecords(path)) if (record) break;
  assert.ok(readdirSync("/proc/self/fd").length <= open);
});

test("wrong calls are explained", async () => {
  await assert.rejects(read(42), /a source must be a path, URL.*not 42/);
  await assert.rejects(read(ABC, { limit: -1 }), /limit must be an integer of at least 0, not -1/);
  await assert.rejects(
    read(ABC, { compression: "zip" }),
    /compression must be one of "none", "gzip", "zlib"/,
  );
  await assert.rejects(
    read(createReadStream(file(ABC), "utf8")),
    /each chunk of a stream must be a Uint8Array/,
  );
  await assert.rejects(read("missing.tfrecord"), {
    code: "IO",
    message: "missing.tfrecord: no such file or directory",
  });
  const stream = inChunks(ABC, 9);
  await read(stream);
  await assert.rejects(read(stream), /has been read already/);
});

test("openRecords gives any record of any source, in any order", async () => {
  const payloads = Array.from({ length: 3000 }, (_, i) => `record ${i}`.repeat(i % 50));
  const data = frames(payloads);
  const records = await openRecords([file(data), hex(""), gzipSync(data), inChunks(data, 5000)]);
  assert.equal(records.length, 9000);
  const random = randomIntegers(2);
  const indices = [0, 2999, 3000, 8999, ...Array.from({ length: 200 }, () => random(9000))];
  const found = await Promise.all(indices.map((index) => records.get(index)));
  assert.deepEqual(
    found.map(text),
    indices.map((index) => payloads[index % 3000]),
  );
  await assert.rejects(records.get(9000), /no record 9000/);
  await records.close();
  await assert.rejects(records.get(0), /closed/);
});

test("openRecords numbers the intact records, and notices a file that has shrunk", async () => {
  const path = file(flip(ABC, 32));
  const records = await openRecords(path, { onDamage() {} });
  assert.deepEqual([records.length, text(await records.get(1))], [2, "cccc"]);
  truncateSync(path, 0);
  await assert.rejects(records.get(0), /changed since it was opened/);
});

test("a background index grows, and what it reached stays readable after an abort", async () => {
  const controller = new AbortController();
  const lengths = [];
  const onDamage = () => lengths.push(records.length) && controller.abort();
  const options = { background: true, signal: controller.signal, onDamage };
  const records = await openRecords([gzipSync(ABC), flip(ABC, 32)], options);
  assert.equal(records.length, 0);
  await assert.rejects(records.indexed, { name: "AbortError" });
  assert.deepEqual([lengths, records.length, records.compression], [[4], 4, "mixed"]);
  assert.deepEqual([text(await records.get(3)), text(await records.get(2))], ["aaaa", "cccc"]);
});

test("a Blob of many slices and parts is read whole", async () => {
  const part = frames(Array(100).fill("x".repeat(9999)));
  assert.equal(await countRecords(new Blob(Array(140).fill(part))), 14_000);
});

test("openRecords enters a compressed file near the record, in any order and around damage", async (t) => {
  const random = randomIntegers(5);
  const payloads = Array.from({ length: 3000 }, (_, i) =>
    `${i} ${Array.from({ length: 400 }, () => random(1e6)).join()}`.repeat(4),
  );
  const [first, second] = [payloads.slice(0, 2000), payloads.slice(2000)].map(frames);
  const member = gzipSync(first, { level: 1 });
  for (const data of [
    bytes(flip(member, member.length - 6), gzipSync(second, { level: 1 })),
    deflateSync(bytes(first, second), { level: 1 }),
    hadoopSnappy(bytes(first, second), 2 ** 16),
  ]) {
    const server = await serveFile(t, data);
    const records = await openRecords(server.url, { onDamage() {} });
    assert.equal(records.length, 3000);
    for (const index of [2999, 1999, 2000, 0, 1600, 1601, 790, 2500]) {
      server.requests.length = 0;
      assert.equal(text(await records.get(index)), payloads[index]);
      // No more than a third of the file lies between two restart points.
      const [, start = 0] = /=(\d+)/.exec(server.requests[0]) ?? [];
      if (server.requests.length > 0)
        assert.ok(start / data.length > index / 3000 - 1 / 3, `${index}`);
    }
    await records.close();
  }
});
