import assert from "node:assert/strict";
import { test } from "node:test";
import { sparseSlices, sparseTensor } from "tensorwire";
import { hex, runModule } from "./support.js";

for (const [rank, rows, dtype, values] of [
  [2, 2, "int32", [888, 999]],
  [3, 2, "float64", [888, 999]],
  [4, 3, "string", ["a", "b"]],
  [5, 3, "int32", [888, 999]],
]) {
  const inner = (value) => Array(rank - 1).fill(value);
  const dataset = () =>
    sparseSlices(
      sparseTensor(
        [
          [0, ...inner(0)],
          [1, ...inner(1)],
        ],
        values,
        [rows, ...inner(2)],
        dtype,
      ),
      { nodeName: "sparse_tensor_slice_dataset" },
    );
  const expected = [
    ...values.map((value, i) => sparseTensor([inner(i)], [value], inner(2), dtype)),
    sparseTensor([], [], inner(2), dtype),
  ].slice(0, rows);

  test(`rank ${rank} has a slice for each row, and describes itself`, () => {
    const slices = dataset();
    assert.deepEqual([...slices], expected);
    assert.deepEqual(
      [
        slices.cardinality,
        slices.dtypes,
        slices.shapes,
        slices.typeString,
        slices.nodeName,
        slices.iterator("Iterator").prefix,
      ],
      [
        rows,
        ["int64", dtype, "int64"],
        [[null, rank - 1], [null], [rank - 1]],
        "SparseTensorSliceDataset",
        "sparse_tensor_slice_dataset",
        "Iterator::SparseTensorSlice",
      ],
    );
  });

  test(`rank ${rank} resumes from a checkpoint at every point`, () => {
    const iterator = dataset()[Symbol.iterator]();
    for (let row = 0; row <= rows; row++, iterator.next()) {
      const resumed = dataset()[Symbol.iterator]();
      resumed.restore(iterator.save());
      assert.deepEqual([...resumed], expected.slice(row));
    }
  });
}

const FIVE_ROWS = [
  [
    [0, 0],
    [1, 0],
    [1, 1],
    [3, 0],
  ],
  [1, 2, 3, 4],
  [5, 2],
];
const remaining = (checkpoint, parts = FIVE_ROWS) => {
  const iterator = sparseSlices(sparseTensor(...parts)).iterator();
  iterator.restore(checkpoint);
  return [...iterator].map((slice) => [...slice.values.values]);
};

test("a checkpoint restores in another process, for that tensor alone", () => {
  const saved = runModule(`
    import { sparseSlices, sparseTensor } from "tensorwire";
    const iterator = sparseSlices(sparseTensor(...${JSON.stringify(FIVE_ROWS)})).iterator();
    iterator.next();
    console.log(Buffer.from(iterator.save()).toString("hex"));`);
  assert.deepEqual(remaining(hex(saved)), [[2, 3], [], [4], []]);
  assert.throws(
    () => remaining(hex(saved), FIVE_ROWS.with(1, [1, 2, 3, 5])),
    /saved for a different tensor/,
  );
  assert.throws(() => remaining(hex(saved).with(3, 2)), /has version 2/);
});

test("a version 1 checkpoint still restores", () => {
  // Frozen: users have stored checkpoints like this one, which was saved after two slices.
  assert.deepEqual(remaining(hex("545753017b843a40271c0b88020000000000000066c10df6")), [
    [],
    [4],
    [],
  ]);
});
