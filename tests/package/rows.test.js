import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createWriter,
  decodeRow,
  decodeRows,
  encodeRow,
  encodeRows,
  inferRowSchema,
  readRows,
} from "tensorwire";
import {
  bytes,
  collect,
  example,
  floats,
  hex,
  ints,
  record,
  sample,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

const SEQUENCE = { recordType: "SequenceExample" };
const [BEEF, OTHER] = [hex("deadbeef"), hex("80177f")];

/** Each field is [name, type, value, how it is stored, and what is read back if that differs]. */
function check(fields, options, wrap) {
  const schema = fields.map(([name, type]) => `${name} ${type}`).join(", ");
  const encoded = encodeRow(
    Object.fromEntries(fields.map(([name, , value]) => [name, value])),
    schema,
    options,
  );
  assert.deepEqual(
    encoded,
    wrap(Object.fromEntries(fields.map(([name, , , stored]) => [name, stored]).sort())),
  );
  assert.deepEqual(
    decodeRow(encoded, schema),
    record(Object.fromEntries(fields.map(([name, , value, , back]) => [name, back ?? value]))),
  );
}

test("every type is stored as the Spark connector stores it, and read back", () => {
  check(
    [
      ["IntegerLabel", "INT", 1, ints(1)],
      ["BooleanLabel", "BOOLEAN", true, ints(1)],
      ["LongLabel", "BIGINT", 23n, ints(23)],
      ["FloatLabel", "FLOAT", 10, floats(10)],
      ["DoubleLabel", "DOUBLE", 14, floats(14)],
      ["DecimalLabel", "DECIMAL(10,0)", "6.5", floats(6.5), 6.5],
      [
        "DoubleArrayLabel",
        "ARRAY<DOUBLE>",
        [1.1, 111.1, 11111.1],
        floats(1.1, 111.1, 11111.1),
        [1.1, 111.1, 11111.1].map(Math.fround),
      ],
      ["DecimalArrayLabel", "ARRAY<DECIMAL>", [4, 8], floats(4, 8)],
      ["StrLabel", "STRING", "r1", strings("r1")],
      ["StrArrayLabel", "ARRAY<STRING>", ["r2", "r3"], strings("r2", "r3")],
      ["DenseVectorLabel", "VECTOR", [5.6, 7], floats(5.6, 7), [Math.fround(5.6), 7]],
      [
        "SparseVectorLabel",
        "VECTOR",
        { size: 3, indices: [1, 2], values: [2, 1.5] },
        floats(0, 2, 1.5),
        [0, 2, 1.5],
      ],
      ["BinaryLabel", "BINARY", BEEF, strings(BEEF)],
      ["BinaryArrayLabel", "ARRAY<BINARY>", [BEEF, OTHER], strings(BEEF, OTHER)],
      ["BooleanArrayLabel", "ARRAY<BOOLEAN>", [false, true], ints(0, 1)],
    ],
    {},
    example,
  );
});

test("arrays of arrays are feature lists, and the rest is context", () => {
  const words = [["r1"], ["r2", "r3"], ["r4"]];
  const list = (name, type, value, kind, back) => [
    name,
    `array<array<${type}>>`,
    value,
    steps(...value.map((step) => kind(...step))),
    back,
  ];
  check(
    [
      ["IntegerLabel", "integer", 10, ints(10)],
      ["StringArrayLabel", "array<string>", ["r1", "r2", "r3"], strings("r1", "r2", "r3")],
      list(
        "Longs",
        "long",
        [
          [3n, 5n],
          [-8n, 0n],
        ],
        ints,
      ),
      list(
        "Floats",
        "float",
        [
          [1.5, -6.5],
          [-8.2, 0],
        ],
        floats,
        [
          [1.5, -6.5],
          [Math.fround(-8.2), 0],
        ],
      ),
      list("Doubles", "double", [[3], [6, 9]], floats),
      list("Decimals", "decimal", [[2, 4], [6]], floats),
      list("Strings", "string", words, strings),
      list(
        "Binaries",
        "binary",
        words.map((step) => step.map((word) => bytes(word))),
        strings,
      ),
    ],
    SEQUENCE,
    ({ IntegerLabel, StringArrayLabel, ...lists }) =>
      sequenceExample({ IntegerLabel, StringArrayLabel }, lists),
  );
});

test("a null is left out if it may be, and otherwise named; so is a type that cannot be stored", () => {
  const floatArray = { type: "array", elementType: "float", containsNull: true };
  const struct = (...fields) => ({
    type: "struct",
    fields: fields.map(([name, type, nullable = true]) => ({ name, type, nullable })),
  });
  const kept = { FloatArrayLabel: floats(2.5, 5) };
  for (const [options, expected] of [
    [{}, example(kept)],
    [SEQUENCE, sequenceExample(kept, {})],
  ]) {
    assert.deepEqual(
      encodeRow(
        [null, [2.5, 5]],
        JSON.stringify(struct(["NullLabel", floatArray], ["FloatArrayLabel", floatArray])),
        options,
      ),
      expected,
    );
    assert.throws(() => encodeRow([null], struct(["NonNullLabel", floatArray, false]), options), {
      message: "NonNullLabel does not allow null values",
    });
    assert.throws(
      () => encodeRow(["2017/07/01 18:00"], struct(["TimestampLabel", "timestamp"]), options),
      /unsupported data type timestamp: "TimestampLabel"/,
    );
  }
});

test("a value that does not fit names its record and field", () => {
  const schema = "n INT, v VECTOR, a ARRAY<LONG>";
  for (const [row, feature] of [
    [{ n: 2 ** 31 }, "n"],
    [{ a: [1, null] }, "a"],
    [{ a: [2 ** 53] }, "a"],
    [{ v: { size: 1, indices: [1], values: [1] } }, "v"],
    [{ typo: 1 }, "typo"],
  ]) {
    assert.throws(() => encodeRows([{}, row], schema), { record: 1, feature });
  }
  for (const n of [ints(2 ** 31), ints(1, 2), floats(1)])
    assert.throws(() => decodeRows([example({}), example({ n })], schema), {
      code: "MISMATCH",
      record: 1,
      feature: "n",
    });
});

test("an inferred schema reads a file, and writes it again", async () => {
  for (const [name, options] of [
    ["weather", {}],
    ["walks", SEQUENCE],
    ["shapes", {}],
  ]) {
    const schema = await inferRowSchema(sample(name));
    const rows = await collect(readRows(sample(name), schema));
    const writer = createWriter(null, { schema, ...options });
    for (const row of rows) await writer.write(row);
    assert.deepEqual(await collect(readRows((await writer.close()).data, schema)), rows);
  }
  const { fields } = await inferRowSchema(sample("weather"));
  assert.deepEqual(
    fields.map(({ type }) => type.type ?? type),
    ["long", "float", "string", "string", "array"],
  );
});
