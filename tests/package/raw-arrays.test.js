import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeRaw, findTensors, serializeTensor, tensor, toJS } from "tensorwire";
import { cli, example, file, floats, frames, hex, ints, strings } from "./support.js";

const FLOATS = new Uint8Array(Float32Array.of(1, 2.5, -3, 4, 5, 6).buffer);
const ROWS = [
  [1, 2.5, -3],
  [4, 5, 6],
];
const cat = (records, ...flags) => cli(["cat", file(frames(records)), ...flags]);

test("decodeRaw reads little-endian elements into a shape", () => {
  assert.deepEqual(toJS(decodeRaw(FLOATS, "float32", [-1, 3])), ROWS);
  assert.deepEqual(decodeRaw(hex("00 0100 feff").subarray(1), "int16"), {
    dtype: "int16",
    shape: [2],
    values: Int16Array.of(1, -2),
  });
  for (const [dtype, shape] of [
    ["float32", [5]],
    ["float32", [-1, 4]],
    ["complex128", undefined],
    ["string", [1]],
    ["uint8", [-1, -1]],
    ["uint8", [-2]],
  ])
    assert.throws(
      () => decodeRaw(FLOATS, dtype, shape),
      { name: "TensorwireError" },
      `${dtype} ${shape}`,
    );
});

test("a shape in siblings is found, and a dtype that was guessed says so", () => {
  const found = (features) =>
    findTensors(example(features)).map(({ name, form, dtypeGuessed, dense }) => [
      name,
      form,
      dtypeGuessed,
      dense[0].dtype,
      dense[0].shape,
    ]);
  assert.deepEqual(found({ "x/encoded": strings(FLOATS), "x/shape": ints(2, 3) }), [
    ["x/encoded", "raw", true, "float32", [2, 3]],
  ]);
  assert.deepEqual(found({ x: strings(FLOATS), x_shape: ints(6), x_dtype: strings("uint32") }), [
    ["x", "raw", undefined, "uint32", [6]],
  ]);
  assert.deepEqual(
    found({ image_raw: strings(FLOATS), height: ints(2), width: ints(4), depth: ints(3) }),
    [["image_raw", "raw", true, "uint8", [2, 4, 3]]],
  );
  assert.deepEqual(found({ x: strings(FLOATS), x_shape: ints(5) }), []);
  assert.deepEqual(
    JSON.parse(cat([example({ x: strings(FLOATS), x_shape: ints(2, 3) })], "--tensors").stdout).x,
    [{ dtype: "float32", dtypeGuessed: true, shape: [2, 3], values: ROWS }],
  );
});

test("--raw says it outright", () => {
  const records = [example({ x: strings(FLOATS), x_shape: ints(6), y: strings(hex("01ff")) })];
  for (const flags of [
    ["--raw=x=float32[2,3]", "--raw=y=int8"],
    ["--raw", "x = Float32(-1, 3), y=int8[2,]"],
  ]) {
    const { x, y } = JSON.parse(cat(records, ...flags).stdout);
    assert.deepEqual(
      [x, y],
      [
        [{ dtype: "float32", shape: [2, 3], values: ROWS }],
        [{ dtype: "int8", shape: [2], values: [1, -1] }],
      ],
    );
  }
  assert.deepEqual(JSON.parse(cat([FLOATS], "--raw=float32[2,3]").stdout)[0].values, ROWS);
  assert.match(cat(records, "--raw=x=float32[7]").stderr, /^error: .*record 0 .*"x".*24 bytes/);
  assert.match(cat(records, "--raw=xx=float32").stderr, /^error: no record has "xx"/);
  for (const layout of ["x=float[2]", "x=float32[2", "x=int8,x=int8", "x=int8[1,,2]"])
    assert.equal(cat(records, `--raw=${layout}`).status, 2, layout);
});

test("sparse tensors are found in parts that are serialized one by one, or have a dot in their names", () => {
  const serialized = (values, dtype) => strings(serializeTensor(tensor(values, dtype)));
  for (const features of [
    {
      p_indices: serialized(
        [
          [0, 0],
          [1, 1],
        ],
        "int64",
      ),
      p_values: serialized([1, 2], "float32"),
      p_dense_shape: serialized([2, 2], "int64"),
    },
    { "p.indices": ints(0, 0, 1, 1), "p.values": floats(1, 2), "p.dense_shape": ints(2, 2) },
    { ix0: ints(0, 1), ix1: ints(0, 1), val: floats(1, 2) },
  ]) {
    const [
      {
        sparse: [{ indices, values, denseShape }],
      },
      ...others
    ] = findTensors(example(features));
    assert.deepEqual(
      [[indices, values, denseShape].map((part) => toJS(part)), others],
      [
        [
          [
            [0n, 0n],
            [1n, 1n],
          ],
          [1, 2],
          [2n, 2n],
        ],
        [],
      ],
    );
  }
});
