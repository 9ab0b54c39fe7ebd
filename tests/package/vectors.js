// Answers recorded from TensorFlow. tests/fixtures/vectors/README.md gives their encoding.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TensorwireError } from "tensorwire";
import { ROOT } from "./support.js";

const RECORDED = join(ROOT, "tests/fixtures/vectors");

export const fromBase64 = (text) => new Uint8Array(Buffer.from(text, "base64"));

export function readVectors(name, folder = process.env.TENSORWIRE_VECTORS ?? RECORDED) {
  return readFileSync(join(folder, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The bits of a number that the format holds exactly. */
function halfBits(value, fractionBits) {
  const bias = 2 ** (14 - fractionBits) - 1;
  const infinity = (2 * bias + 1) << fractionBits;
  if (Number.isNaN(value)) return infinity | (1 << (fractionBits - 1));
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  if (!Number.isFinite(value)) return sign | infinity;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(value))), 1 - bias);
  return (
    sign |
    (((exponent + bias - 1) << fractionBits) + Math.abs(value) / 2 ** (exponent - fractionBits))
  );
}

const numbers = (Type) => (values) => Type.from(values.flat(), Number);
const VALUES = {
  int8: numbers(Int8Array),
  int16: numbers(Int16Array),
  int32: numbers(Int32Array),
  int64: (values) => BigInt64Array.from(values, BigInt),
  uint8: numbers(Uint8Array),
  uint16: numbers(Uint16Array),
  uint32: numbers(Uint32Array),
  uint64: (values) => BigUint64Array.from(values, BigInt),
  float16: (values) => Uint16Array.from(values, (value) => halfBits(Number(value), 10)),
  bfloat16: (values) => Uint16Array.from(values, (value) => halfBits(Number(value), 7)),
  float32: numbers(Float32Array),
  float64: numbers(Float64Array),
  complex64: numbers(Float32Array),
  complex128: numbers(Float64Array),
  bool: numbers(Uint8Array),
  string: (values) => values.map(fromBase64),
};

export const DTYPES = Object.keys(VALUES);

export const toTensor = ({ dtype, shape, values }) => ({
  dtype,
  shape,
  values: VALUES[dtype](values),
});

export function toSparse({ indices, values, dense_shape }) {
  return {
    indices: toTensor(indices),
    values: toTensor(values),
    denseShape: toTensor(dense_shape),
  };
}

/**
 * One test for each vector of a file. `run` takes its input, and `expect` turns its output into what
 * `run` must return. An error's reason must begin with `message(TensorFlow's)`, or match it if that
 * is a pattern. The answers in departures.jsonl go before TensorFlow's, and so do `departures`.
 */
export function testVectors(file, { run, expect, message = (error) => error, departures = {} }) {
  const vectors = readVectors(file);
  for (const one of readVectors("departures", RECORDED))
    if (one.file === file) departures[one.name] = one;
  for (const name of Object.keys(departures))
    assert.ok(
      vectors.some((vector) => vector.name === name),
      name,
    );
  for (const vector of vectors) {
    const departure = departures[vector.name];
    test(`${file} ${vector.name}${departure ? " (a departure)" : ""}`, () => {
      const { output, error } = departure ?? vector;
      if (error === undefined) return assert.deepEqual(run(vector.input), expect(output));
      const expected = departure ? error : message(error, vector);
      assert.throws(
        () => run(vector.input),
        (thrown) => {
          assert.ok(thrown instanceof TensorwireError, thrown);
          if (expected instanceof RegExp) assert.match(thrown.reason, expected);
          else assert.equal(thrown.reason.slice(0, expected.length), expected);
          return true;
        },
      );
    });
  }
}

export const mapValues = (object, convert) =>
  Object.setPrototypeOf(
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)])),
    null,
  );
