import assert from "node:assert/strict";
import { test } from "node:test";
import {
  findConfigValueForKey,
  getLinearBucket,
  getPowerBucket,
  tensor,
  validateScalarQuantityShardingConfig as forQuantities,
  validateSparseMatrixShardingConfig as forMatrices,
} from "tensorwire";

const refuses = (validate, config, message) =>
  assert.throws(() => validate(config), { code: "INVALID_ARGUMENT", message });

test("a scalar config must be a fraction", () => {
  for (const validate of [forMatrices, forQuantities]) {
    for (const value of [0.7, 1, tensor(0.7)]) assert.doesNotThrow(() => validate(value));
    for (const value of [-0.5, 0, 1.2])
      refuses(validate, value, `Expected config to be in range (0, 1] but instead found ${value}`);
    refuses(validate, [0.5], /either scalar or matrix but instead found tensor of rank 1/);
  }
});

test("for matrices a row is two thresholds and a fraction", () => {
  for (const config of [
    [[30, 20, 1]],
    [
      [60, 50, 0.41],
      [30, 20, 0.7],
    ],
  ])
    assert.doesNotThrow(() => forMatrices(config));
  refuses(forMatrices, [[60]], /dim\(1\) = 3 but instead found 1/);
  refuses(forMatrices, [[60, 50]], /dim\(1\) = 3 but instead found 2/);
  refuses(
    forMatrices,
    [
      [60, 40, 0.41],
      [30, 20, 10.7],
    ],
    /^Last column.* 10.7 in row 1/,
  );
  refuses(
    forMatrices,
    [
      [60, 40, 0.41],
      [30, 20, -0.7],
    ],
    /^Last column.* -0.7 in row 1/,
  );
  refuses(
    forMatrices,
    [
      [60, -40, 0.41],
      [30, 20, 0.7],
    ],
    /^Second column.* -40 in row 0/,
  );
});

test("for quantities a row is one threshold and a fraction", () => {
  assert.doesNotThrow(() =>
    forQuantities([
      [60, 0.41],
      [30, 0.7],
    ]),
  );
  refuses(forQuantities, [[60]], /dim\(1\) = 2 but instead found 1/);
  refuses(forQuantities, [[30, 20, 1]], /dim\(1\) = 2 but instead found 3/);
  refuses(forQuantities, [[60, 50]], /^Last column.* 50 in row 0/);
  refuses(
    forQuantities,
    [
      [60, 0.41],
      [30, 10.7],
    ],
    /^Last column.* 10.7 in row 1/,
  );
  refuses(
    forQuantities,
    [
      [60, 0.41],
      [30, -0.7],
    ],
    /^Last column.* -0.7 in row 1/,
  );
  refuses(
    forQuantities,
    [
      [-40, 0.41],
      [20, 0.7],
    ],
    /^First column.* -40 in row 0/,
  );
});

test("a key finds the first row that it reaches", () => {
  const pairs = [
    [70, 40],
    [60, 50],
    [60, 60],
    [60, 40],
    [50, 60],
    [20, 30],
    [30, 10],
  ];
  for (const [config, keys, fractions] of [
    [
      [
        [60, 50, 0.41],
        [30, 20, 0.1],
        [0, 0, 0.7],
      ],
      pairs,
      [0.1, 0.41, 0.41, 0.1, 0.1, 0.7, 0.7],
    ],
    [[[0, 0, 0.7]], pairs, Array(7).fill(0.7)],
    [
      [
        [60, 50, 0.41],
        [0, 0, 0.7],
      ],
      pairs,
      [0.7, 0.41, 0.41, 0.7, 0.7, 0.7, 0.7],
    ],
    [
      [
        [60, 0.41],
        [50, 0.14],
        [0, 0.7],
      ],
      [70, 60, 55, 50n, 20, 30],
      [0.41, 0.41, 0.14, 0.14, 0.7, 0.7],
    ],
  ]) {
    assert.deepEqual(
      keys.map((key) => findConfigValueForKey(config, key)),
      fractions.map(Math.fround),
    );
  }
});

test("a bucket is named by its first number", () => {
  for (const [value, size, first] of [
    [11, 5, 11],
    [12, 5, 11],
    [4n, 5n, 1n],
  ])
    assert.equal(getLinearBucket(value, size), first);
  for (const [value, size, first] of [
    [11, 5, 6],
    [12, 5, 6],
    [1335, 11, 1332],
    [5n, 4n, 5n],
    [4n, 1n, 1n],
    [82, 3, 82],
    [101, 10, 101],
  ]) {
    assert.equal(getPowerBucket(value, size), first);
  }
});
