import assert from "node:assert/strict";
import { test } from "node:test";
import { parseTensor, serializeTensor, tensor, toJS } from "tensorwire";
import { hex } from "./support.js";

test("a dtype is inferred as TensorFlow infers it", () => {
  for (const [nested, dtype, shape] of [
    [[[1, 2]], "int32", [1, 2]],
    [[1, 2 ** 31], "int64", [2]],
    [1n, "int64", []],
    [[1, 2.5], "float32", [2]],
    [[[], []], "float32", [2, 0]],
    [[true], "bool", [1]],
    [["a", hex("ff")], "string", [2]],
    [[Float64Array.of(1, 2)], "float64", [1, 2]],
  ]) {
    assert.deepEqual([tensor(nested).dtype, tensor(nested).shape], [dtype, shape]);
  }
});

test("values come back as they went in", () => {
  for (const [nested, dtype] of [
    [
      [
        [1.5, -0],
        [NaN, 65504],
      ],
      "float16",
    ],
    [[1, -2], "complex64"],
    [["é", hex("ff")]],
    [2n ** 64n - 1n, "uint64"],
  ]) {
    assert.deepEqual(toJS(parseTensor(serializeTensor(tensor(nested, dtype)))), nested);
  }
  assert.deepEqual(tensor([0.1], "float16").values, Uint16Array.of(0x2e66));
});

test("what a dtype cannot hold is refused, not rounded", () => {
  assert.throws(() => tensor([2 ** 53], "int64"), /must be a BigInt/);
  assert.throws(() => tensor([256], "uint8"), /within the range of uint8, not 256/);
  assert.throws(() => tensor([1.5], "int32"), /must be an integer, not 1.5/);
  assert.throws(() => tensor([[1], [2, 3]]), /rectangular/);
  assert.throws(() => tensor("\ud800"), /surrogate/);
});

test("a tensor whose parts disagree is refused", () => {
  const good = tensor([1, 2]);
  assert.throws(
    () => serializeTensor({ ...good, shape: [3] }),
    /has 2 values, but int32 of shape \[3\] takes 3/,
  );
  assert.throws(
    () => serializeTensor({ ...good, values: [1, 2] }),
    /must be a.* Int32Array for int32, not an array/,
  );
  assert.throws(() => serializeTensor({ ...good, dtype: "int" }), /dtype must be one of/);
  structuredClone(good, { transfer: [good.values.buffer] });
  assert.throws(() => serializeTensor(good), /detached/);
});

test("a few bytes cannot claim a huge tensor", () => {
  assert.throws(() => parseTensor(hex("0801 1209 1207 08808080808020")), {
    code: "LIMIT",
    message: /maxImpliedElements/,
  });
  assert.throws(() => parseTensor(hex("0803 120412020803"), undefined, { maxImpliedElements: 2 }), {
    code: "LIMIT",
  });
});
