import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  decodeExample,
  inferSchema,
  protobufFields,
  readBatches,
  readExamples,
  readSequenceExamples,
  valuesAt,
} from "tensorwire";
import {
  bytes,
  collect,
  example,
  field,
  floats,
  FOUR_STATES,
  frames,
  hex,
  ints,
  randomIntegers,
  REAL_FILES,
  record,
  sequenceExample,
  steps,
  strings,
  untilError,
  varint,
  withRealFiles,
} from "./support.js";

const SEQUENCE = sequenceExample({ id: ints(1) }, { s: steps(floats(0.5), "", floats()) });
const STEPS = [Float32Array.of(0.5), null, Float32Array.of()];
const rowsOf = (batch, name) =>
  Array.from({ length: batch.length }, (_, i) => valuesAt(batch.columns[name], i));

test("absent, kindless, empty and full stay apart", async () => {
  const [empty, seven] = [BigInt64Array.of(), BigInt64Array.of(7n)];
  assert.deepEqual(
    await collect(readExamples(frames(FOUR_STATES))),
    [{}, { a: null }, { a: empty }, { a: seven }].map(record),
  );
  const [batch] = await collect(readBatches(frames(FOUR_STATES)));
  assert.deepEqual(rowsOf(batch, "a"), [null, null, empty, seven]);
  assert.deepEqual(
    [batch.columns.a.validity[0] & 15, [...batch.columns.a.offsets]],
    [0b1100, [0, 0, 0, 0, 1]],
  );
  const [{ kind, present, absent, kindless, empty: empties, range }] = (
    await inferSchema(frames(FOUR_STATES))
  ).features;
  assert.deepEqual(
    [kind, present, absent, kindless, empties, range],
    ["int64", 3, 1, 1, 1, { min: 7n, max: 7n }],
  );
});

test("nothing carries over from one record to the next", async () => {
  const rows = await collect(
    readExamples(
      frames([
        example({ foo: ints(1), bar: ints(2), t: strings("cat", "", "dog") }),
        example({ foo: ints(3), baz: ints(4), t: strings("cat") }),
      ]),
    ),
  );
  assert.deepEqual(rows, [
    record({
      foo: BigInt64Array.of(1n),
      bar: BigInt64Array.of(2n),
      t: [bytes("cat"), bytes(""), bytes("dog")],
    }),
    record({ foo: BigInt64Array.of(3n), baz: BigInt64Array.of(4n), t: [bytes("cat")] }),
  ]);
});

test("large integers, binary values and awkward names are exact", async () => {
  const big = [-6519408338692630574n, 2n ** 53n + 1n];
  const data = example({
    ["__proto__"]: ints(...big),
    constructor: strings(hex("8394a4ff00")),
    "\ufeffmarked": "",
  });
  const expected = record({
    ["__proto__"]: BigInt64Array.from(big),
    constructor: [hex("8394a4ff00")],
    "\ufeffmarked": null,
  });
  assert.deepEqual(decodeExample(data), expected);
  const [batch] = await collect(readBatches(frames([data])));
  for (const name of Object.keys(expected))
    assert.deepEqual(valuesAt(batch.columns[name], 0), expected[name]);
});

test("the tuned path and Protobuf-lite give the values that were written", async () => {
  const random = randomIntegers(3);
  const lists = Array.from({ length: 500 }, () => {
    const bits = 1 + random(64);
    return Array.from({ length: random(80) }, () =>
      BigInt.asIntN(64, (BigInt(random(2 ** 32)) * 0x100000001n) >> BigInt(64 - random(bits + 1))),
    );
  });
  const unpacked = (values) => field(3, ...values.map((value) => [8, ...varint(value)]));
  for (const encode of [(values) => ints(...values), unpacked]) {
    const [batch] = await collect(
      readBatches(frames(lists.map((values) => example({ a: encode(values) })))),
    );
    assert.deepEqual(
      rowsOf(batch, "a"),
      lists.map((values) => BigInt64Array.from(values)),
    );
  }
});

test("batches run across files, and outlive later reads and a trip to another thread", async () => {
  const shard = frames(
    Array.from({ length: 5 }, (_, i) => example({ n: ints(i), none: floats(), other: ints(0) })),
  );
  const batches = await collect(
    readBatches([shard, hex(""), shard], { batchSize: 4, features: ["n", "none"] }),
  );
  decodeExample(example({ large: strings(new Uint8Array(40e6)) })); // Makes the module's memory grow.
  assert.deepEqual(
    structuredClone(batches).map((batch) => [...batch.columns.n.values]),
    [
      [0n, 1n, 2n, 3n],
      [4n, 0n, 1n, 2n],
      [3n, 4n],
    ],
  );
  assert.deepEqual(
    [Object.keys(batches[0].columns), batches[0].columns.none.kind],
    [["n", "none"], "float"],
  );
});

test("a batch is capped by bytes", async () => {
  const data = frames(Array(6).fill(example({ a: strings("x".repeat(1000)) })));
  assert.deepEqual(
    (await collect(readBatches(data, { maxBatchBytes: 2500 }))).map((batch) => batch.length),
    [3, 3],
  );
});

test("two kinds under one name are in the schema, and an error in columns", async () => {
  const data = frames([
    example({ a: ints(1) }),
    example({ a: ints(2) }),
    example({ a: floats(3) }),
  ]);
  assert.deepEqual((await inferSchema(data)).features[0].kinds, [
    { kind: "float", count: 1, file: undefined, record: 2 },
    { kind: "int64", count: 2, file: undefined, record: 0 },
  ]);
  const [batches, error] = await untilError(readBatches(data));
  assert.deepEqual(
    [batches[0].length, error.code, error.record, error.feature],
    [2, "MISMATCH", 2, "a"],
  );
  assert.equal((await collect(readExamples(data))).length, 3);
});

test("feature lists are recognised, and never dropped unasked", async () => {
  const data = frames([SEQUENCE]);
  const context = record({ id: BigInt64Array.of(1n) });
  assert.equal((await inferSchema(data)).payload, "SequenceExample");
  assert.deepEqual(await collect(readSequenceExamples(data)), [
    { context, featureLists: record({ s: STEPS }) },
  ]);
  assert.deepEqual(valuesAt((await collect(readBatches(data)))[0].featureLists.s, 0), STEPS);
  await assert.rejects(collect(readExamples(data)), /SequenceExample.*readSequenceExamples/);
  assert.deepEqual(await collect(readExamples(data, { payload: "Example" })), [context]);
});

test("other messages that parse as Examples are not called Examples", async () => {
  const event = bytes(hex("09 000000000000f83f"), field(3, "brain.Event:2"));
  const rankingList = field(1, example({ relevance: ints(1) }));
  for (const payload of [event, rankingList]) {
    assert.equal((await inferSchema(frames([payload]))).payload, "protobuf");
    await assert.rejects(
      collect(readExamples(frames([payload]))),
      /not an Example|readSequenceExamples/,
    );
  }
});

test("a malformed record is an error with its place, or damage to skip", async () => {
  const data = frames([FOUR_STATES[3], hex("ff"), FOUR_STATES[3]]);
  const [before, error] = await untilError(readExamples(data));
  assert.deepEqual(
    [before.length, error.code, error.record, error.offset],
    [1, "MALFORMED", 1, 30],
  );
  const lost = [];
  const [batch] = await collect(
    readBatches(data, { onDamage: ({ begin, end }) => lost.push([begin, end]) }),
  );
  assert.deepEqual([batch.length, lost], [2, [[30, 47]]]);
});

test(
  "real files have TensorFlow's record count, compression and payload",
  withRealFiles,
  async () => {
    const rows = readFileSync(join(REAL_FILES, "SOURCES.tsv"), "utf8").trim().split("\n").slice(1);
    assert.ok(rows.length > 0);
    for (const [name, , , , , , compression, records, payload] of rows.map((row) =>
      row.split("\t"),
    )) {
      const schema = await inferSchema(join(REAL_FILES, name));
      const found = schema.payload.endsWith("Example") ? schema.payload : "other";
      assert.deepEqual(
        [name, schema.compression, schema.records, found],
        [name, compression, Number(records), payload],
      );
    }
  },
);

test("any message's fields are listed with their places", () => {
  assert.deepEqual(protobufFields(hex("089601 1202 6869 1d 0000803f 2202 0801")), [
    { number: 1, begin: 0, end: 3, wireType: "varint", value: 150n },
    { number: 2, begin: 3, end: 7, wireType: "delimited", value: bytes("hi"), content: "text" },
    { number: 3, begin: 7, end: 12, wireType: "fixed32", value: 0x3f800000n },
    {
      number: 4,
      begin: 12,
      end: 16,
      wireType: "delimited",
      value: hex("0801"),
      content: "protobuf",
    },
  ]);
  assert.equal(protobufFields(hex("1205 00")), null);
});
