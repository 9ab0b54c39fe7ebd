import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  csrToSparse,
  denseToSparse,
  deserializeManySparse,
  deserializeSparse,
  findTensors,
  inferSchema,
  parseTensor,
  readRecords,
  reorderSparse,
  serializeManySparse,
  serializeSparse,
  serializeTensor,
  sliceSparse,
  sparseSlices,
  sparseTensor,
  sparseToCsr,
  sparseToDense,
  tensor,
  toJS,
  validateSparse,
} from "tensorwire";
import { collect, randomIntegers, sample } from "./support.js";
import { DTYPES } from "./vectors.js";

const VALUES = [0, 10, 13, 14, 32, 33];
const IN_5X6 = [
  [0, 0],
  [1, 0],
  [1, 3],
  [1, 4],
  [3, 2],
  [3, 3],
];
const IN_3X4 = [
  [0, 0],
  [1, 0],
  [1, 2],
  [1, 3],
  [2, 2],
  [2, 3],
];
const [LARGE, SMALL] = [sparseTensor(IN_5X6, VALUES, [5, 6]), sparseTensor(IN_3X4, VALUES, [3, 4])];

const stack = (a, b) => ({
  dtype: a.dtype,
  shape: [2, ...a.shape],
  values: [...a.values, ...b.values],
});
const batched = (members, shape) =>
  sparseTensor(
    members.flatMap(([position, indices]) => indices.map((index) => [...position, ...index])),
    members.flatMap(() => VALUES),
    shape,
  );

for (const [outType, deserialize] of [
  ["string", deserializeSparse],
  ["string", deserializeManySparse],
  ["variant", deserializeSparse],
]) {
  describe(`${outType} through ${deserialize.name}`, () => {
    const serialize = (sparse) => serializeSparse(sparse, { outType });
    const pair = (a, b) => stack(serialize(a), serialize(b));

    test("one tensor comes back the same", () =>
      assert.deepEqual(deserialize(serialize(LARGE), "int32"), LARGE));

    test("a batch gains a dimension, and takes the largest shape", () => {
      assert.deepEqual(
        deserialize(pair(LARGE, LARGE), "int32"),
        batched(
          [
            [[0], IN_5X6],
            [[1], IN_5X6],
          ],
          [2, 5, 6],
        ),
      );
      assert.deepEqual(
        deserialize(pair(LARGE, SMALL), "int32"),
        batched(
          [
            [[0], IN_5X6],
            [[1], IN_3X4],
          ],
          [2, 5, 6],
        ),
      );
    });

    test("batches nest", () => {
      const members = [
        [0, 0],
        [0, 1],
        [1, 0],
        [1, 1],
      ].map((position) => [position, IN_5X6]);
      assert.deepEqual(
        deserialize(stack(pair(LARGE, LARGE), pair(LARGE, LARGE)), "int32"),
        batched(members, [2, 2, 5, 6]),
      );
    });

    test("many gives a triple for each row", () => {
      const words = sparseTensor(
        [
          [0, 0],
          [0, 1],
          [2, 0],
        ],
        ["a", "b", "c"],
        [4, 5],
      );
      const rows = serializeManySparse(words, { outType });
      assert.deepEqual([rows.shape, deserialize(rows, "string")], [[4, 3], words]);
    });

    test("rank 0 works alone and in a batch", () => {
      const scalar = sparseTensor([[]], [37], []);
      assert.deepEqual(deserialize(serialize(scalar), "int32"), scalar);
      assert.deepEqual(
        deserialize(pair(scalar, scalar), "int32"),
        sparseTensor([[0], [1]], [37, 37], [2]),
      );
    });

    test("another dtype, another rank and a non-proto are refused", () => {
      assert.throws(() => deserialize(pair(LARGE, SMALL), "int64"), {
        message: "Requested SparseTensor of type int64 but SparseTensor[0].values.dtype() == int32",
      });
      assert.throws(
        () => deserialize(pair(LARGE, sparseTensor([[0, 0, 0]], [0], [3, 4, 5])), "int32"),
        {
          message:
            "Inconsistent shape across SparseTensors: rank prior to SparseTensor[1] was: 2 but rank of SparseTensor[1] is: 3",
        },
      );
      assert.throws(
        () => deserialize(stack(serializeSparse(LARGE), tensor(["a", "b", "c"])), "int32"),
        { message: "Could not parse serialized proto" },
      );
    });
  });
}

test("unordered indices are named, with the cure", () => {
  const unordered = sparseTensor(
    [
      [0, 1],
      [1, 2],
      [1, 0],
    ],
    [1, 2, 3],
    [2, 3],
  );
  for (const use of [serializeManySparse, validateSparse, sparseToCsr]) {
    assert.throws(() => use(unordered), /indices\[2\] = \[1,0\] is out of order.*reorderSparse/s);
  }
  assert.deepEqual(
    reorderSparse(unordered),
    sparseTensor(
      [
        [0, 1],
        [1, 0],
        [1, 2],
      ],
      [1, 3, 2],
      [2, 3],
    ),
  );
  assert.deepEqual(toJS(sparseToDense(unordered, { defaultValue: -1 })), [
    [-1, 1, -1],
    [3, -1, 2],
  ]);
  assert.deepEqual(sliceSparse(unordered, [1, 1], [5, 5]), sparseTensor([[0, 1]], [2], [1, 2]));
});

test("random sparse tensors of every dtype survive every round trip", () => {
  const random = randomIntegers(4);
  for (let i = 0; i < 160; i++) {
    const dtype = DTYPES[i % DTYPES.length];
    const shape = Array.from({ length: 2 + random(3) }, () => 1 + random(4));
    const element = (n) =>
      dtype === "string"
        ? "x".repeat(n)
        : dtype === "bool"
          ? n > 0
          : dtype.startsWith("complex")
            ? [0, n]
            : n;
    const nested = (sizes) =>
      sizes.length
        ? Array.from({ length: sizes[0] }, () => nested(sizes.slice(1)))
        : element(random(3) ? 0 : random(99));
    const dense = tensor(nested(shape), dtype);
    const sparse = denseToSparse(dense);
    assert.deepEqual(sparseToDense(sparse), dense);
    assert.deepEqual(tensor(toJS(dense), dtype), dense);
    for (const outType of ["string", "variant"]) {
      assert.deepEqual(
        deserializeSparse(parseTensor(serializeTensor(serializeManySparse(sparse, { outType })))),
        sparse,
      );
    }
    assert.deepEqual(
      [...sparseSlices(sparse)].flatMap((slice) => serializeSparse(slice).values),
      serializeManySparse(sparse).values,
    );
    if (shape.length === 2) assert.deepEqual(csrToSparse(sparseToCsr(sparse)), sparse);
  }
});

test("what would take endless memory is refused", () => {
  const vast = sparseTensor([[0, 0]], [1], [2 ** 40, 2]);
  for (const use of [serializeManySparse, sparseToDense, sparseToCsr])
    assert.throws(() => use(vast), { code: "LIMIT", message: /maxImpliedElements/ });
  assert.throws(() => toJS({ dtype: "int8", shape: [2 ** 40, 0], values: new Int8Array(0) }), {
    code: "LIMIT",
  });
  assert.equal(sparseSlices(vast).cardinality, 2 ** 40);
});

test("the tensors that TensorFlow stored in a file are found", async () => {
  const [record] = await collect(readRecords(sample("sparse"), { limit: 1 }));
  const describe = ({ name, form }) => `${name} ${form}`;
  const expected = [
    "counts sparseInTensor",
    "kernel tensor",
    "ripple sparseTriple",
    "words sparseSiblings",
  ];
  const found = findTensors(record);
  assert.deepEqual(found.map(describe), expected);
  assert.deepEqual((await inferSchema(sample("sparse"))).tensors.map(describe), expected);
  assert.deepEqual(
    [toJS(found[2].sparse[0].denseShape), found[1].dense[0].shape],
    [
      [48n, 64n],
      [2, 3],
    ],
  );
  assert.deepEqual(findTensors(serializeManySparse(LARGE).values)[0].sparse, [
    ...sparseSlices(LARGE),
  ]);
});
