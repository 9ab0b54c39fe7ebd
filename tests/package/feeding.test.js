// shuffle, shard and dropRemainder; and the example that trains a model.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as tw from "tensorwire";
import {
  collect,
  example,
  file,
  floats,
  frames,
  ints,
  ROOT,
  sample,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

const range = (begin, end) => Array.from({ length: end - begin }, (_, i) => begin + i);
const table = (begin, end) => frames(range(begin, end).map((id) => example({ id: ints(id) })));
const FILES = [table(0, 41), gzipSync(table(41, 42)), table(0, 0), table(42, 100)];
const SPECS = { id: { kind: "FixedLenFeature", shape: [], dtype: "int64" } };
const sorted = (ids) => ids.toSorted((a, b) => a - b);

const READERS = [
  [(...call) => tw.readRecords(...call), (record) => tw.decodeExample(record).id],
  [tw.readExamples, ({ id }) => id],
  [tw.readSequenceExamples, ({ context }) => context.id],
  [(source, options) => tw.readRows(source, "id BIGINT", options), ({ id }) => [id]],
  [tw.readBatches, ({ columns }) => columns.id.values],
  [(source, options) => tw.readParsedExamples(source, SPECS, options), ({ id }) => id.values],
  [
    (source, options) => tw.readParsedSequenceExamples(source, SPECS, {}, options),
    ({ context }) => context.id.values,
  ],
];
const idsOf = async (source, options, [read, ids] = READERS[1]) =>
  (await collect(read(source, options))).flatMap((item) => Array.from(ids(item), Number));

test("every reader gives one order for a seed, whatever its batches and threads", async () => {
  const paths = FILES.map((data) => file(data));
  const first = await idsOf(FILES, { shuffle: { seed: 0, buffer: 10_000 } });
  assert.deepEqual(sorted(first), range(0, 100));
  assert.ok(first.filter((id, i) => id === first[i - 1] + 1).length < 10);
  for (const reader of READERS)
    assert.deepEqual(
      await idsOf(paths, { shuffle: true, batchSize: 7, threads: 2, splitBytes: 100 }, reader),
      first,
    );
  assert.notDeepEqual(await idsOf(FILES, { shuffle: { seed: 1 } }), first);
  assert.deepEqual(
    await idsOf(FILES, { shuffle: true, where: "id >= 50", skip: 2, limit: 5 }),
    first.filter((id) => id >= 50).slice(2, 7),
  );
  assert.deepEqual(await idsOf(FILES, { shuffle: false }), range(0, 100));
});

test("the buffer draws by SplitMix64, as the manual's algorithm does", async () => {
  let state = 7n;
  const next = () => {
    let z = (state = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n));
    z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  };
  const [held, waiting, expected] = [[], range(0, 50), []];
  while (expected.length < 50) {
    held.push(...waiting.splice(0, 8 - held.length));
    const at = Number(next() % BigInt(held.length));
    expected.push(held[at]);
    held[at] = held.at(-1);
    held.pop();
  }
  assert.deepEqual(await idsOf(table(0, 50), { shuffle: { seed: 7, buffer: 8 } }), expected);
});

test("each order of three files is about as likely", async () => {
  const counts = new Map();
  for (let seed = 0; seed < 600; seed++) {
    const order = (
      await idsOf([table(0, 1), table(1, 2), table(2, 3)], { shuffle: { seed, buffer: 1 } })
    ).join();
    counts.set(order, (counts.get(order) ?? 0) + 1);
  }
  assert.equal(counts.size, 6);
  assert.ok([...counts.values()].every((count) => Math.abs(count - 100) < 35));
});

test("workers together get each record once, even with seeds of their own", async () => {
  for (const by of ["record", "file"]) {
    const shares = await Promise.all(
      range(0, 3).map((index) =>
        idsOf(
          FILES,
          { shard: { index, count: 3, by }, shuffle: { seed: index } },
          READERS[index + 3],
        ),
      ),
    );
    assert.deepEqual(sorted(shares.flat()), range(0, 100));
    assert.deepEqual(
      shares.map(({ length }) => length),
      by === "file" ? [99, 1, 0] : [34, 34, 32],
    );
  }
});

test("a fault in a shuffled read names its own file and record", async () => {
  const [bad, good] = [
    file(frames([example({ id: ints(1) }), "\xff"]), "bad"),
    file(table(0, 9), "good"),
  ];
  for (let seed = 0; seed < 4; seed++) {
    await assert.rejects(idsOf([bad, good], { shuffle: { seed } }), { file: bad, record: 1 });
    const damage = [];
    const ids = await idsOf([bad, good], {
      shuffle: { seed },
      onDamage: (one) => damage.push([one.file, one.record]),
    });
    assert.deepEqual([ids.length, damage], [10, [[bad, 1]]]);
  }
});

test("dropRemainder leaves only batches of the full size", async () => {
  for (const reader of READERS.slice(4)) {
    assert.deepEqual(
      await idsOf(FILES, { batchSize: 30, dropRemainder: true }, reader),
      range(0, 90),
    );
    assert.deepEqual(
      await idsOf(FILES, { batchSize: 50, dropRemainder: true }, reader),
      range(0, 100),
    );
    await assert.rejects(
      idsOf(FILES, { batchSize: 50, maxBatchBytes: 64, dropRemainder: true }, reader),
      { code: "LIMIT" },
    );
  }
});

test("a wrong option is refused", async () => {
  for (const [options, message] of [
    [{ shuffle: 1000 }, /shuffle must be true, false or/],
    [{ shuffle: { bufferSize: 5 } }, /each key of shuffle/],
    [{ shard: { index: 2, count: 2 } }, /shard.index must be an integer from 0 to 1/],
    [{ shard: { index: 0, count: 5, by: "file" } }, /5 workers cannot each have files/],
    [{ dropRemainder: true }, /dropRemainder needs a batchSize/],
    [{ drop_remainder: true }, /spelled "dropRemainder"/],
  ])
    await assert.rejects(idsOf(FILES, options, READERS[4]), { message });
});

test("toJS gives an Example's values as arrays, whatever its names", () => {
  const record = sequenceExample(
    { toJS: ints(2n ** 60n), denseShape: floats(0.5), dtype: strings("é", [255]), none: "" },
    { at: steps(ints(1), "") },
  );
  const context = {
    toJS: [2n ** 60n],
    denseShape: [0.5],
    dtype: ["é", Uint8Array.of(255)],
    none: null,
  };
  assert.deepEqual({ ...tw.toJS(tw.decodeExample(record)) }, context);
  assert.deepEqual(structuredClone(tw.toJS(tw.decodeSequenceExample(record))), {
    context,
    featureLists: { at: [[1n], null] },
  });
  assert.deepEqual({ ...tw.toJS(tw.decodeExample(example({}))) }, {});
});

test("the example's model comes near the line of least squares", async () => {
  const printed = execFileSync(process.execPath, ["examples/train.js"], {
    cwd: ROOT,
    encoding: "utf8",
    stdio: "pipe",
  });
  const predicted = /day 100: (.*)/.exec(printed)[1].split(",").map(Number);
  const rows = await collect(tw.readExamples(sample("weather")));
  // That line goes through the means, and the mean day is 99.5.
  predicted.forEach((value, i) => {
    const mean = rows.reduce((sum, { temperature }) => sum + temperature[i], 0) / rows.length;
    assert.ok(Math.abs(value - mean) < 0.5, `${value} for ${mean}`);
  });
});
