// reuseBuffers: the same batches, each valid until the next is asked for.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeExample, readBatches, readParsedExamples } from "tensorwire";
import { collect, example, file, floats, frames, ints, strings } from "./support.js";

// Batches that grow and shrink, with a feature that only some have.
const PATH = file(
  frames(
    Array.from({ length: 600 }, (_, id) =>
      example({
        id: ints(id),
        text: strings("x".repeat((id * id) % 401)),
        ...(id % 170 === 0 && { rare: floats(id) }),
      }),
    ),
  ),
);
const SPECS = {
  id: { kind: "FixedLenFeature", shape: [], dtype: "int64" },
  text: { kind: "FixedLenFeature", shape: [], dtype: "string" },
  rare: { kind: "VarLenFeature", dtype: "float32" },
};
const READERS = [
  [(options) => readBatches(PATH, options), (batch) => batch.columns.id.values],
  [(options) => readParsedExamples(PATH, SPECS, options), (batch) => batch.id.values],
];

test("batches are those of a read without it, in far fewer buffers", async () => {
  for (const [read, idsOf] of READERS) {
    const expected = await collect(read({ batchSize: 10 }));
    assert.equal(new Set(expected.map((batch) => idsOf(batch).buffer)).size, 60);
    const buffers = new Set();
    for await (const batch of read({ batchSize: 10, reuseBuffers: true })) {
      assert.deepEqual(batch, expected.shift());
      buffers.add(idsOf(batch).buffer);
    }
    assert.equal(expected.length, 0);
    assert.ok(buffers.size < 10, `${buffers.size} buffers`);
  }
});

test("other reads and calls leave a batch alone, and the last one stays", async () => {
  for (const [read, idsOf] of READERS) {
    let last;
    let first = 0n;
    for await (const batch of read({ batchSize: 200, reuseBuffers: true })) {
      await collect(read({ batchSize: 200, skip: 7, reuseBuffers: true }));
      decodeExample(example({ large: strings(new Uint8Array(2 ** 22)) }));
      assert.equal(idsOf((last = batch))[0], first);
      first += 200n;
    }
    await collect(read({ batchSize: 200, skip: 7, reuseBuffers: true }));
    assert.equal(idsOf(last).at(-1), 599n);
  }
});

test("a batch may be transferred, and threads overwrite nothing", async () => {
  for (const options of [{}, { threads: 2, splitBytes: 30_000 }]) {
    const ids = [];
    for await (const batch of readBatches(PATH, { ...options, batchSize: 9, reuseBuffers: true })) {
      const { values } = batch.columns.id;
      ids.push(...structuredClone(values, { transfer: [values.buffer] }));
    }
    assert.deepEqual(ids.map(Number), [...Array(600).keys()]);
  }
});

test("it must be true or false", async () => {
  await assert.rejects(collect(readBatches(PATH, { reuseBuffers: "yes" })), {
    code: "INVALID_ARGUMENT",
    message: /reuseBuffers must be true or false/,
  });
});
