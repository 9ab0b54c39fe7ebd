import assert from "node:assert/strict";
import { test } from "node:test";
import {
  inferSchema,
  parseExample,
  parsingSnippet,
  readParsedExamples,
  readParsedSequenceExamples,
  suggestSpecs,
  toJS,
} from "tensorwire";
import { collect, example, file, frames, ints, runModule, sample, untilError } from "./support.js";

const SCALAR = { kind: "FixedLenFeature", shape: [], dtype: "int64" };

test("streaming gives the records before a misfit, then names its file, record and feature", async () => {
  const good = example({ a: ints(1) });
  const second = file(frames([good, example({ a: ints(1, 2) }), good]));
  const [batches, error] = await untilError(
    readParsedExamples([frames([good]), second], { a: SCALAR }),
  );
  assert.deepEqual(
    [batches.map(({ a }) => toJS(a)), error.file, error.record, error.offset, error.feature],
    [[[1n, 1n]], second, 1, 30, "a"],
  );
});

test("a SparseFeature is sorted stably", () => {
  const values = [...Array(40).keys()];
  const { s } = parseExample(
    example({ i: ints(...values.map(() => 1), 0), v: ints(...values, 99) }),
    {
      s: { kind: "SparseFeature", indexKey: "i", valueKey: "v", size: 2, dtype: "int64" },
    },
  );
  assert.deepEqual(toJS(s.values).map(Number), [99, ...values]);
});

test("padding and empty rows are held to the limit", () => {
  const rows = {
    a: { kind: "RaggedFeature", dtype: "int64", partitions: [{ kind: "ValueRowIds", key: "p" }] },
  };
  assert.throws(() => parseExample([example({ a: ints(1), p: ints(2n ** 62n) })], rows), {
    code: "LIMIT",
  });
  const padded = { a: { ...SCALAR, kind: "FixedLenSequenceFeature", allowMissing: true } };
  assert.throws(
    () =>
      parseExample([example({ a: ints(1, 2, 3) }), example({})], padded, { maxImpliedElements: 2 }),
    { code: "LIMIT" },
  );
});

test("a misspelt argument of a spec is refused", () => {
  assert.throws(
    () => parseExample([], { a: { ...SCALAR, default_value: 0 } }),
    /spec of "a".*defaultValue, but not "default_value"/,
  );
});

test("suggested specs parse their file", async () => {
  const { features, featureLists } = suggestSpecs(await inferSchema(sample("walks")));
  const [batch] = await collect(
    readParsedSequenceExamples(sample("walks"), features, featureLists),
  );
  assert.deepEqual(
    [batch.featureLists.position.shape, batch.lengths.move.shape],
    [[30, 8, 2], [30]],
  );
});

test("the printed code runs, whatever the names", async () => {
  const names = ['"});throw 1;//\n', "__proto__", "é\\😀"];
  const data = example(Object.fromEntries(names.map((name) => [name, ints(1)])));
  const code = parsingSnippet(await inferSchema(frames([data]), { payload: "Example" }), "js");
  assert.deepEqual(
    JSON.parse(
      runModule(
        `${code}; console.log(JSON.stringify(Object.keys(parse([Uint8Array.of(${data})]))))`,
      ),
    ),
    names,
  );
});
