// Compressed output of convert, which threads make in parts. Node's zlib is the reader.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gunzipSync, inflateRawSync, inflateSync } from "node:zlib";
import { createWriter, readRecords } from "tensorwire";
import { convert } from "tensorwire/convert";
import { cli, example, file, flip, folder, frames, ints, strings } from "./support.js";

const RECORDS = Array.from({ length: 2500 }, (_, id) =>
  example({ id: ints(id), text: strings(`${id ** 3} is a cube. `.repeat(100)) }),
);
const PLAIN = Buffer.from(frames(RECORDS));
const INPUT = file(PLAIN);

/** The files that a conversion writes, by name. */
async function written(name, options, input = INPUT) {
  const dir = folder();
  await convert(input, join(dir, name), options);
  return Object.fromEntries(readdirSync(dir).map((one) => [one, readFileSync(join(dir, one))]));
}

/** Unlike gunzip, this does not go on to a second member. */
function onlyMember(gzip) {
  const { buffer, engine } = inflateRawSync(gzip.subarray(10), { info: true });
  assert.equal(10 + engine.bytesWritten + 8, gzip.length);
  assert.ok(gunzipSync(gzip).equals(buffer));
  return buffer;
}

test("gzip is one member, with the same bytes for any threads and any cutting of the input", async () => {
  assert.ok(PLAIN.length > 5 * 2 ** 20);
  const { "a.gz": alone } = await written("a.gz", {});
  assert.ok(onlyMember(alone).equals(PLAIN));
  const halves = [file(frames(RECORDS.slice(0, 777))), file(frames(RECORDS.slice(777)))];
  assert.ok((await written("a.gz", { threads: 2 }, halves))["a.gz"].equals(alone));
  assert.ok((await written("a.gz", { threads: 3, splitBytes: 99_999 }))["a.gz"].equals(alone));
  const output = join(folder(), "a.gz");
  assert.equal(cli(["convert", INPUT, output]).status, 0);
  assert.ok(readFileSync(output).equals(alone));
});

test("each shard, each part of a split and a table is a stream of its own", async () => {
  for (const [name, ending, options, decompress] of [
    ["a", "", { shards: 2, compress: "zlib" }, inflateSync],
    ["{split}", ".gz", { split: { train: 0.7, test: 0.3 }, shardRecords: 700 }, onlyMember],
    ["a.jsonl", ".gz", {}, onlyMember],
    ["a", ".gz", { shards: 3, limit: 0 }, onlyMember],
  ]) {
    const plain = await written(name, { ...options, compress: undefined });
    const alone = await written(name + ending, options);
    assert.deepEqual(
      Object.values(alone).map((one) => decompress(one)),
      Object.values(plain),
    );
    assert.deepEqual(await written(name + ending, { ...options, threads: 3 }), alone);
  }
});

test("the parts of a split need not all be compressed", async () => {
  const options = { split: { gz: 0.6, tfrecord: 0.4 }, threads: 2 };
  const files = await written("a.{split}", options);
  const plain = await written("{split}", options);
  assert.ok(onlyMember(files["a.gz"]).equals(plain.gz));
  assert.ok(files["a.tfrecord"].equals(plain.tfrecord));
});

test("up to 1 MiB, convert writes the bytes that createWriter does", async () => {
  const writer = createWriter(null, { compression: "gzip" });
  for await (const record of readRecords(INPUT, { limit: 400 })) await writer.write(record);
  const { "a.gz": converted } = await written("a.gz", { limit: 400 });
  assert.ok(converted.equals((await writer.close()).data));
});

test("output keeps up with an input that is slower than the threads", async () => {
  const record = frames([new Uint8Array(2 ** 20)]);
  let [given, pieces, furthestAhead] = [0, 0, 0];
  async function* slowly() {
    for (; given < 60; given++) {
      furthestAhead = Math.max(furthestAhead, given - pieces);
      yield await setTimeout(40, record);
    }
  }
  const output = new WritableStream({ write: () => void pieces++ });
  await convert(slowly(), output, { compress: "gzip", threads: 2 });
  assert.ok(furthestAhead < 30, `${furthestAhead} MiB were held`);
});

test("damage or an abort while threads compress leaves no output", async () => {
  const dir = folder();
  const output = join(dir, "a.gz");
  await assert.rejects(convert(file(flip(PLAIN, PLAIN.length - 9)), output, { threads: 2 }), {
    code: "CORRUPT",
    record: 2499,
  });
  const controller = new AbortController();
  const onProgress = ({ bytes }) => bytes > 4e6 && controller.abort(new Error("enough"));
  const { signal } = controller;
  await assert.rejects(convert(INPUT, output, { threads: 2, signal, onProgress }), /enough/);
  assert.deepEqual(readdirSync(dir), []);
});
