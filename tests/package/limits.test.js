// Each limit at its default, just within and far past, in a process with a cap on memory and time.

/* global tw, fs, support, moduleBytes */
import assert from "node:assert/strict";
import { test } from "node:test";
import { inChild } from "./child.js";
import { ABC, bytes, collect, example, field, frames, header, ints, varint } from "./support.js";

test("a record of 512 MiB is read", () =>
  inChild(2800, async () => {
    const sizes = [];
    for await (const record of tw.readRecords(support.fileOfZeros(2 ** 29, 1)))
      sizes.push(record.length);
    assert.deepEqual(sizes, [2 ** 29]);
  }));

test("a larger record is refused from its header, or skipped without being held", () =>
  inChild(200, async () => {
    const refusal = { code: "LIMIT", record: 3, message: /maxRecordBytes of 536870912/ };
    for (const length of [2 ** 29 + 1, 2 ** 32 + 4, 2n ** 64n - 1n])
      await assert.rejects(tw.countRecords(bytes(ABC, header(length))), refusal);
    const path = support.fileOfZeros(2 ** 28, 1);
    fs.appendFileSync(path, ABC);
    assert.equal(await tw.countRecords(path, { maxRecordBytes: 1000, onDamage() {} }), 3);
  }));

test("2^26 implied elements are made, and more are refused before they are", () => {
  inChild(400, () => {
    const repeated = bytes([8, 4], field(2, field(2, [8], varint(2 ** 26 + 1))), field(7, [9]));
    assert.deepEqual(
      [
        tw.parseTensor(repeated).values[2 ** 26],
        tw.sparseToDense(tw.sparseTensor([[0]], [true], [2 ** 26])).shape,
      ],
      [9, [2 ** 26]],
    );
  });
  inChild(150, () => {
    for (const size of [2 ** 26 + 9, 2 ** 32 + 1, 2 ** 50]) {
      const sparse = tw.sparseTensor([[0, 0]], [1], [size, 1]);
      const padded = {
        a: { kind: "FixedLenFeature", dtype: "int64", shape: [size], defaultValue: 0 },
      };
      for (const call of [
        () => tw.parseTensor(bytes([8, 4], field(2, field(2, [8], varint(size))), field(7, [9]))),
        () => tw.sparseToDense(sparse),
        () => tw.sparseToCsr(sparse),
        () => tw.serializeManySparse(sparse),
        () => tw.toJS({ dtype: "int32", shape: [size, 0], values: new Int32Array(0) }),
        () => tw.encodeRow([{ size, indices: [0], values: [1] }], "v VECTOR"),
      ])
        assert.throws(
          call,
          { code: "LIMIT", message: /maxImpliedElements of 67108864/ },
          `${call}`,
        );
      assert.throws(() => tw.parseExample([example({})], padded), tw.TensorwireError);
    }
  });
});

test("100,000 names are read, and a file with millions stops at the next", () =>
  inChild(1400, async () => {
    const named = (from) =>
      example(
        Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`n${from + i}`, ints(i)])),
      );
    async function* file(records) {
      for (let i = 0; i < records; i++) yield frames([named(1000 * i)]);
    }
    assert.equal((await tw.inferSchema(file(100))).features.length, 100_000);
    const rows = async (items) => {
      let count = 0;
      for await (const item of items) count += item.columns ? item.length : 1;
      return count;
    };
    assert.equal(await rows(tw.readBatches(file(100))), 100);
    const refusal = { code: "LIMIT", record: 100, message: /maxFeatureNames of 100000/ };
    await assert.rejects(tw.inferSchema(file(1e5)), refusal);
    for (const read of [tw.readBatches, tw.readExamples, tw.readJsonLines])
      await assert.rejects(rows(read(file(1e5))), refusal);
  }));

test("64 levels nest, and 100,000 overflow no stack", () =>
  inChild(300, async () => {
    const message = (levels) => {
      const heads = [[8, 1]];
      for (let size = 2; heads.length < levels; size += heads.at(-1).length)
        heads.push([0x1a, ...varint(size)]);
      return frames([heads.reverse().flat()]);
    };
    const value = (levels) => Array.from({ length: levels }).reduce((inner) => ({ a: inner }), 1);
    const refusal = { code: "LIMIT", message: /maxDepth of 64/ };
    const print = (levels, maxDepth) =>
      collect(tw.readJsonLines(message(levels), { payload: "protobuf", maxDepth }));
    assert.equal(support.text((await print(64))[0]).match(/{/g).length, 64);
    assert.equal(support.text((await print(1000, 1000))[0]).match(/{/g).length, 1000);
    assert.deepEqual(tw.StructuredTensor.from(value(64)).toJS(), value(64));
    assert.deepEqual(
      tw.StructuredTensor.from(value(1000), undefined, { maxDepth: 1000 }).get("a").fieldNames,
      ["a"],
    );
    for (const levels of [66, 100_000]) {
      await assert.rejects(print(levels), refusal);
      assert.throws(() => tw.StructuredTensor.from(value(levels)), refusal);
    }
  }));

test("a file above 4 GiB is read, indexed, split and read at random", () =>
  inChild(500, async () => {
    const path = support.fileOfZeros(2 ** 24, 260);
    const size = fs.statSync(path).size;
    fs.appendFileSync(path, support.flip(ABC, 32));
    const damage = [];
    const records = await tw.openRecords(path, {
      onDamage: ({ record, begin }) => damage.push([record, begin]),
    });
    assert.deepEqual([records.length, damage], [262, [[261, size + 20]]]);
    assert.deepEqual(
      [support.text(await records.get(261)), (await records.get(258)).length],
      ["cccc", 2 ** 24],
    );
    const last = (await tw.planSplits(path, { splitBytes: 2 ** 32 })).at(-1);
    assert.deepEqual([last.begin, last.record], [256 * (2 ** 24 + 16), 256]);
    await assert.rejects(tw.countRecords(last), { record: 261, offset: size + 20 });
  }));

test("100 MB of noise, or of headers that lead nowhere, is passed in one sweep and not held", () =>
  inChild(300, async () => {
    const noise = new Uint8Array(
      Uint32Array.from({ length: 250_000 }, support.randomIntegers(1).bind(null, 2 ** 32)).buffer,
    );
    for (const block of [
      noise,
      new Uint8Array(1e6),
      bytes(...Array(1000).fill(bytes(header(1e6), noise.subarray(0, 988)))),
    ]) {
      async function* file() {
        yield ABC;
        for (let i = 0; i < 100; i++) yield block;
        yield* [new Uint8Array(1e6), ABC];
      }
      assert.equal((await tw.verify(file())).records, 6);
    }
  }));

test(
  "a million calls, with failures and abandoned reads, leave memory and handles flat",
  { skip: process.platform !== "linux" },
  () =>
    inChild(700, async () => {
      const record = example({ a: ints(1, 2) });
      const path = support.file(frames(Array(3000).fill(record)));
      const sparse = tw.sparseTensor([[0, 1]], [1], [2, 2]);
      const proto = tw.serializeTensor(sparse.indices);
      const refused = (call) => () => assert.throws(call, tw.TensorwireError);
      const quick = [
        ...Array(8).fill(() => tw.decodeExample(record)),
        ...Array(5).fill(() => tw.getPowerBucket(9, 2)),
        () => tw.parseTensor(proto),
        () => tw.parseKey("1:, a"),
        () => tw.protobufFields(record),
        () => tw.validateSparse(sparse),
        refused(() => tw.decodeExample(proto.subarray(0, 9))),
        refused(() => tw.parseTensor(record)),
      ];
      const slow = [
        () => tw.encodeExample({ a: [1], b: "x" }),
        () => tw.deserializeManySparse(tw.serializeManySparse(sparse)),
        () => tw.readBatches(path)[Symbol.asyncIterator]().next(),
        () => tw.readExamples(path)[Symbol.asyncIterator]().next(),
        () => tw.openRecords(path, { maxRecordBytes: 1 }).catch(String),
        () => tw.openRecords(ABC).then((records) => records.get(1)),
        () => tw.createWriter(null).write(record),
        () => tw.inferSchema(ABC.subarray(0, 50)).catch(String),
      ];
      const handles = () => fs.readdirSync("/proc/self/fd").length;
      const sizes = [];
      const before = handles();
      for (let round = 0; round < 20; round++) {
        for (let i = 0; i < 50_000; i++)
          i % 100 ? quick[i % quick.length]() : await slow[(i / 100) % slow.length]();
        for (let i = 0; i < 3; i++)
          await new Promise((done) => setTimeout(done, 5, globalThis.gc()));
        sizes.push(moduleBytes());
      }
      assert.equal(handles(), before);
      assert.ok(sizes.at(-1) <= sizes[3], sizes.join());
    }),
);

test("abandoned reads do not use up the handles while they wait to be collected", () =>
  inChild(
    900,
    async () => {
      const path = support.file(frames(Array(3000).fill("x")));
      const reads = Array.from({ length: 600 }, () => tw.readRecords(path)[Symbol.asyncIterator]());
      for (const read of reads) await read.next();
      assert.equal((await collect(reads[0])).length, 2999);
      fs.renameSync(support.file(ABC), path);
      await assert.rejects(collect(reads[1]), /the file has changed/);
    },
    { shell: "ulimit -n 400" },
  ));

test("interleaved readers do not disturb each other", async () => {
  const { readBatches, readExamples, readRecords } = await import("tensorwire");
  const files = [1, 2, 3].map((k) =>
    frames(
      Array.from({ length: 3000 }, (_, i) =>
        example({ [`n${k}`]: ints(...Array(i % (99 * k)).fill(k)) }),
      ),
    ),
  );
  const reads = files.flatMap((data) => [
    () => readRecords(data),
    () => readExamples(data),
    () => readBatches(data, { batchSize: 7 }),
  ]);
  const alone = [];
  for (const read of reads) alone.push(await collect(read()));
  assert.deepEqual(await Promise.all(reads.map((read) => collect(read()))), alone);
});

test("running out of memory is an error, after which new work and work under way go on", () =>
  inChild(
    700,
    async () => {
      const underWay = tw.readRecords(support.inChunks(ABC, 20))[Symbol.asyncIterator]();
      await underWay.next();
      const large = support.fileOfZeros(2 ** 27, 1);
      for (let i = 0; i < 3; i++) {
        assert.throws(() => tw.sparseToDense(tw.sparseTensor([[0]], [1.5], [2 ** 26])), {
          code: "OUT_OF_MEMORY",
        });
        await assert.rejects(tw.countRecords(large), { code: "OUT_OF_MEMORY" });
        assert.deepEqual([...tw.decodeExample(example({ a: ints(i) })).a], [BigInt(i)]);
      }
      assert.deepEqual((await collect(underWay)).map(support.text), ["bbbb", "cccc"]);
    },
    { flags: ["--wasm-max-mem-pages=1024"] },
  ));
