import assert from "node:assert/strict";
import { test } from "node:test";
import {
  batchSpec,
  ELLIPSIS,
  parseKey,
  readBatches,
  slice,
  StructuredTensor,
  toJS,
} from "tensorwire";
import { cli, collect, FOUR_STATES, frames, sample } from "./support.js";

const struct = (f1, f2, f3, [a, b], f5) => ({
  f1,
  f2,
  f3: { f3_1: f3 },
  f4: [
    { f4_1: f1, f4_2: a },
    { f4_1: f1 + 1, f4_2: b },
  ],
  f5: f5.map((row) => row.map((f5_1) => ({ f5_1 }))),
});
const [LOW, HIGH] = [
  [
    [1, 2],
    [3, 4],
  ],
  [
    [6, 7],
    [8, 9],
  ],
];
const [ONE, TWO] = [struct(1, LOW, 1, "ab", LOW), struct(5, HIGH, 9, "AB", HIGH)];
const VECTOR = [ONE, ONE, ONE, ONE, ONE, TWO];
const int32 = (...shape) => ({ shape, dtype: "int32" });
const SPEC = {
  shape: [],
  fields: {
    f1: int32(),
    f2: int32(2, 2),
    f3: { shape: [], fields: { f3_1: int32() } },
    f4: { shape: [2], fields: { f4_1: int32(2), f4_2: { shape: [2], dtype: "string" } } },
    f5: { shape: [2, 2], fields: { f5_1: int32(2, 2) } },
  },
};

/** Each key must give its value when the struct is ragged, and when a spec has made it dense. */
function check(value, spec, cases, denseOnly = {}) {
  for (const [made, all] of [
    [StructuredTensor.from(value), cases],
    [StructuredTensor.from(value, spec), { ...cases, ...denseOnly }],
  ]) {
    for (const [text, expected] of Object.entries(all)) {
      assert.deepEqual(toJS(made.get(...parseKey(text))), expected, text);
      assert.deepEqual(toJS(made.get(parseKey(text))), expected, text);
    }
  }
}

test("keys into a scalar struct", () => {
  check(ONE, SPEC, {
    ...ONE,
    "f2, 1": [3, 4],
    "f3, f3_1": 1,
    "f4, 1": ONE.f4[1],
    "f4, 1, f4_2": "b",
    "f5, 0, 1": { f5_1: 2 },
    "f5, 0, 1, f5_1": 2,
    "f2, 1:": [[3, 4]],
    "f4, :1": [ONE.f4[0]],
    "f4, 1:, f4_2": ["b"],
    "f4, :, f4_2": ["a", "b"],
    "f5, :, :, f5_1": LOW,
    ":": ONE,
  });
});

test("keys into a vector of structs", () => {
  check(
    VECTOR,
    batchSpec(SPEC, 6),
    {
      2: ONE,
      5: TWO,
      "-2": ONE,
      "-1": TWO,
      "2, f1": 1,
      "-1, f1": 5,
      "5:": [TWO],
      "3:, f1": [1, 1, 5],
      "::2, f1": [1, 1, 1],
      "1::2, f1": [1, 1, 5],
      "4:, f5, :, :, f5_1": [LOW, HIGH],
    },
    { "4:, f5, 0, 1, f5_1": [2, 7] },
  );
});

test("keys into a matrix of structs", () => {
  check(
    [
      [ONE, TWO],
      [TWO, TWO],
    ],
    batchSpec(batchSpec(SPEC, 2), 2),
    {
      0: [ONE, TWO],
      "0, -1": TWO,
      "::-1, :1": [[TWO], [ONE]],
      ":, :, f1": [
        [1, 5],
        [5, 5],
      ],
      "0, :, f4, :, f4_2": [
        ["a", "b"],
        ["A", "B"],
      ],
    },
    { ":, 0": [ONE, TWO], ":, 0, f2, 1, 1": [4, 9] },
  );
});

test("wrong keys have TensorFlow's messages", () => {
  const notString = "Key for indexing a StructuredTensor must be a string";
  for (const [value, key, message] of [
    [ONE, [slice(null, 2)], `${notString} or a full slice (':')`],
    [ONE, ["f4", ELLIPSIS], "Slicing not supported for Ellipsis"],
    [ONE, ["f4", null], "Slicing not supported for tf.newaxis"],
    [ONE, ["f4", slice(), 0], notString],
    [VECTOR, [slice(), 1], notString],
  ]) {
    assert.throws(() => StructuredTensor.from(value).get(...key), { message });
  }
});

test("a value must fit its spec and the limit on depth", () => {
  assert.throws(
    () => StructuredTensor.from({ ...ONE, f2: [[1], [2]] }, SPEC),
    /\('f2',\): dimension 1 should have size 2/,
  );
  const cycle = {};
  cycle.self = cycle;
  assert.throws(() => StructuredTensor.from(cycle), { code: "LIMIT" });
});

test("a batch is a struct, and a field or a run of rows shares its values", async () => {
  const [batch] = await collect(readBatches(sample("weather")));
  const { values } = StructuredTensor.from(batch)
    .get(slice(10, 20))
    .fieldValue("temperature").values;
  assert.equal(values.buffer, batch.columns.temperature.values.buffer);
  assert.deepEqual(values, batch.columns.temperature.values.subarray(40, 80));
  const [states] = await collect(readBatches(frames(FOUR_STATES)));
  assert.deepEqual(
    StructuredTensor.from(states)
      .get(slice(null, null, -1))
      .toJS(),
    [{ a: [7n] }, { a: [] }, { a: null }, { a: null }],
  );
});

test("cat --select works across files", () => {
  const select = (key) => cli(["cat", sample("weather"), sample("weather"), "--select", key]);
  assert.equal(select('198:203:2, "day", 0').stdout, "198\n0\n2\n");
  assert.equal(select("-2:, day").stdout, "[198]\n[199]\n");
  assert.equal(select(":2, rain_mm").stdout, "[1.0]\nnull\n");
  assert.match(select("3, day, 1").stderr, /record 3 .*out of bounds/);
  assert.deepEqual([select("day").status, select("400").status], [2, 2]);
});
