// Takes a right call of every function, and spoils each part of its arguments in each way.

import assert from "node:assert/strict";
import { setMaxListeners } from "node:events";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import * as tw from "tensorwire";
import * as twArrow from "tensorwire/arrow";
import * as twConvert from "tensorwire/convert";
import { collect, example, file, folder, frames, ints, sequenceExample, steps } from "./support.js";
import { FIRST_EVENT } from "./events.js";

process.chdir(folder()); // A spoiled destination is a path.

const RECORD = example({ a: ints(1) });
const SEQUENCE = sequenceExample({ a: ints(1) }, { s: steps(ints(2)) });
const DATA = frames([RECORD]);
const LIMITS = { maxRecordBytes: 99, maxImpliedElements: 99, maxFeatureNames: 9, maxDepth: 9 };
const READ = {
  ...LIMITS,
  skip: 0,
  limit: 9,
  compression: "none",
  onDamage() {},
  onProgress() {},
  onWarning() {},
  where: "a = 1",
  signal: new AbortController().signal,
  maxRetries: 1,
};
setMaxListeners(0, READ.signal); // Writers that are never closed listen to it.
const DECODE = { ...READ, features: ["a"], payload: "Example", threads: 1 };
const DENSE = tw.tensor([[1, 0]]);
const SPARSE = tw.sparseTensor([[0, 1]], [1.5], [2, 2]);
const TRIPLES = tw.serializeManySparse(SPARSE);
const STRUCT = {
  type: "struct",
  fields: [{ name: "a", type: { type: "array", elementType: "long" }, nullable: true }],
};
const SPECS = {
  a: { kind: "FixedLenFeature", dtype: "int64", shape: [1], defaultValue: [0] },
  b: {
    kind: "SparseFeature",
    dtype: "int64",
    indexKey: ["i"],
    valueKey: "v",
    size: [3],
    alreadySorted: false,
  },
  c: {
    kind: "RaggedFeature",
    dtype: "int64",
    valueKey: "w",
    partitions: [{ kind: "UniformRowLength", length: 1 }],
    rowSplitsDtype: "int64",
  },
};
const LISTS = {
  s: { kind: "FixedLenSequenceFeature", dtype: "int64", shape: [], allowMissing: true },
};
const SCHEMA = await tw.inferSchema(DATA);
const COUNTS = [{ value: "1", count: 1 }];
const STATISTICS = {
  version: 1,
  records: 1,
  featureLists: [],
  features: [
    {
      name: "a",
      kind: "int64",
      present: 1,
      kindless: 0,
      values: 1,
      baseline: { categorical: true, frequencies: COUNTS, cumulative: COUNTS },
    },
  ],
};
const [BATCH] = await collect(tw.readBatches(frames([SEQUENCE])));
const TABLE = twArrow.toArrow(BATCH);
const SPEC = { shape: [], fields: { a: { dtype: "int64", shape: [null] } } };
const STRUCTURED = tw.StructuredTensor.from([{ a: [1] }]);
const READER = pathToFileURL(file("export default async function* () {}", "reader.mjs"));

const CALLS = {
  init: [undefined],
  readRecords: [[DATA], READ],
  countRecordsByFile: [DATA, READ],
  convert: [
    DATA,
    "part-{split}",
    {
      ...DECODE,
      from: "tfrecord",
      to: "tfrecord",
      skipDamage: false,
      unique: true,
      uniqueBy: ["a"],
      shuffle: false,
      sample: 1,
      split: { one: 1 },
      splitBy: "a",
      drop: ["b"],
      allow: ["unknown-features"],
      overwrite: true,
      rename: { a: "c" },
      cast: { c: "float" },
      seed: 1,
      compress: "none",
      shardBytes: "1kB",
    },
  ],
  diff: [DATA, frames([example({ a: ints(1, 2) })]), { ...DECODE, show: 1, unordered: false }],
  repair: [DATA, "repaired", { compress: "none", maxRetries: 1 }],
  countRecords: [{ file: file(DATA), begin: 0, end: DATA.length, record: 0 }, READ],
  readExamples: [DATA, DECODE],
  readSequenceExamples: [DATA, DECODE],
  readBatches: [DATA, { ...DECODE, batchSize: 2, maxBatchBytes: 99 }],
  readJsonLines: [DATA, { format: "json", select: [tw.slice(0, 1), "a"], abbreviate: true }],
  readScalars: [frames([FIRST_EVENT]), { ...READ, where: "step > 0" }],
  decodeRaw: [new Uint8Array(8), "int16", [2, -1]],
  readInThreads: [DATA, READER, { splitBytes: 9 }],
  planSplits: [file(DATA), { splitBytes: 9 }],
  exampleParser: [{ x: { kind: "VarLenFeature", dtype: "int64" } }],
  sequenceExampleParser: [{}, { x: { kind: "VarLenFeature", dtype: "int64" } }],
  openRecords: [DATA, { ...READ, where: undefined, background: false }],
  verify: [DATA, DECODE],
  inferSchema: [DATA, DECODE],
  computeStats: [DATA, { ...DECODE, by: "a", top: 3 }],
  checkData: [
    DATA,
    {
      ...DECODE,
      against: STATISTICS,
      require: ["a > 0"],
      ignore: ["nan:a", "overlap"],
      maxDrift: 0.2,
      unique: true,
      uniqueBy: ["a"],
    },
  ],
  checkBatch: [BATCH],
  valuesAt: [BATCH.columns.a, 0],
  decodeExample: [RECORD, LIMITS],
  decodeSequenceExample: [SEQUENCE, LIMITS],
  protobufFields: [RECORD],
  encodeExample: [{ a: [1], b: "x", t: DENSE, s: SPARSE }, { kinds: { a: "float" } }],
  encodeSequenceExample: [{ context: { a: 1 }, featureLists: { s: [[1.5]] } }, LIMITS],
  createWriter: [
    null,
    { compression: "gzip", schema: STRUCT, recordType: "Example", signal: READ.signal },
  ],
  createAtomicFile: ["out"],
  encodeRow: [{ a: [1] }, STRUCT, { recordType: "Example" }],
  encodeRows: [[[{ size: 2, indices: [0], values: [1] }, "x"]], "v VECTOR, s STRING", LIMITS],
  decodeRow: [RECORD, STRUCT, LIMITS],
  decodeRows: [[RECORD], "a LONG", LIMITS],
  readRows: [DATA, "a LONG", READ],
  inferRowSchema: [DATA, DECODE],
  rowFields: [STRUCT],
  parseExample: [[RECORD], SPECS, LIMITS],
  parseSequenceExample: [[SEQUENCE], { a: SPECS.a }, LISTS, LIMITS],
  readParsedExamples: [DATA, { a: SPECS.a }, { batchSize: 1 }],
  readParsedSequenceExamples: [DATA, {}, LISTS, { batchSize: 1 }],
  suggestSpecs: [SCHEMA],
  parsingSnippet: [SCHEMA, "js"],
  tensor: [[[1], [2]], "int32"],
  sparseTensor: [[[0, 1]], [1], [2, 2], "int32"],
  toJS: [{ values: DENSE, rowSplits: [tw.tensor([0, 1])] }, { strings: "text" }],
  serializeTensor: [{ dtype: "variant", shape: [1], values: [tw.tensor(["x"])] }],
  parseTensor: [TRIPLES.values[0], "int64", LIMITS],
  serializeSparse: [SPARSE, { outType: "variant" }],
  serializeManySparse: [SPARSE, { outType: "string" }],
  deserializeSparse: [TRIPLES, "float32", LIMITS],
  deserializeManySparse: [TRIPLES, "float32", LIMITS],
  sparseSlices: [SPARSE, { nodeName: "n" }],
  validateSparse: [SPARSE],
  findSparseFaults: [SPARSE],
  reorderSparse: [SPARSE],
  sliceSparse: [SPARSE, [0, 0], [1, 1]],
  sparseToDense: [SPARSE, { defaultValue: 1 }],
  denseToSparse: [DENSE],
  sparseToCsr: [SPARSE, LIMITS],
  csrToSparse: [tw.sparseToCsr(SPARSE)],
  findTensors: [TRIPLES.values, LIMITS],
  validateSparseMatrixShardingConfig: [
    [
      [0, 0, 0.5],
      [0, 0, 1],
    ],
  ],
  validateScalarQuantityShardingConfig: [
    tw.tensor([
      [0, 0.5],
      [0, 1],
    ]),
  ],
  findConfigValueForKey: [[[-1, 0.5]], [3]],
  getLinearBucket: [5, 2],
  getPowerBucket: [5, 2],
  slice: [0, 1, 1],
  parseKey: [":, a"],
  batchSpec: [SPEC, 2],
  toArrow: [[BATCH], "a LONG"],
  fromArrow: [TABLE],
  arrowKinds: [TABLE.schema],
  writeArrow: [TABLE, null, { kinds: {} }],
};
const FUNCTIONS = { ...tw, ...twArrow, ...twConvert };

const METHODS = {
  "StructuredTensor.from": [
    (...parts) => tw.StructuredTensor.from(...parts).toJS(),
    { a: [1] },
    SPEC,
    LIMITS,
  ],
  "StructuredTensor.from a batch": [
    (batch) => tw.StructuredTensor.from(batch).get(0).toJS(),
    BATCH,
  ],
  "StructuredTensor.get": [(...key) => STRUCTURED.get(...key), tw.slice(0, 1), "a"],
  "StructuredTensor.fieldValue": [(name) => STRUCTURED.fieldValue(name), "a"],
  "StructuredTensor.toJS": [(options) => STRUCTURED.toJS(options), { strings: "text" }],
  "slices.iterator": [(prefix) => tw.sparseSlices(SPARSE).iterator(prefix), "Parent"],
  "slices.restore": [
    (saved) => tw.sparseSlices(SPARSE).iterator().restore(saved),
    tw.sparseSlices(SPARSE).iterator().save(),
  ],
  "records.get": [async (index) => (await tw.openRecords(DATA)).get(index), 0],
  "writer.write": [
    (record) => ((writer) => writer.write(record).then(writer.close))(tw.createWriter(null)),
    { a: [1] },
  ],
  "writer.write of a batch": [
    (batch) => ((writer) => writer.write(batch).then(writer.close))(tw.createWriter(null)),
    BATCH,
  ],
  "convert to and from a table": [
    (options) =>
      twConvert
        .convert(DATA, "table.csv", options)
        .then(() => twConvert.convert("table.csv", "back", options)),
    {
      schema: "a LONG",
      delimiter: ",",
      headerLine: 1,
      decimalComma: false,
      encoding: "utf-8",
      format: "json",
    },
  ],
  shards: [
    (shards) => tw.createWriter("part", { shards }).abort(),
    { count: 2, expectedRecords: 3 },
  ],
  "readBatches with a schema": [(schema) => tw.readBatches(DATA, { schema }), STRUCT],
};

function detached(Type) {
  const array = new Type(2);
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

const SPOILERS = [
  undefined,
  null,
  true,
  -1,
  1.5,
  NaN,
  2 ** 53,
  7n,
  "",
  "x",
  "\ud800",
  Symbol("s"),
  () => 1,
  {},
  Object.create(null),
  [],
  [null],
  [[]],
  Array(2),
  new Date(0),
  new Map(),
  new Uint8Array(3),
  new Int32Array([9, -9]),
  new BigInt64Array(5),
  detached(Uint8Array),
  detached(BigInt64Array),
  detached(Uint8Array).buffer,
  new DataView(new ArrayBuffer(2)),
];

/** Each copy of the value with one part of it replaced, and the way to that part. */
function* spoiled(value, path) {
  const isPlain =
    Array.isArray(value) ||
    (value && [Object.prototype, null].includes(Object.getPrototypeOf(value)));
  for (const key of isPlain ? Object.keys(value) : []) {
    const copy = (part) =>
      Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: part });
    for (const spoiler of SPOILERS)
      yield [copy(spoiler), `${path}.${key} = ${inspect(spoiler, { breakLength: Infinity })}`];
    for (const [part, way] of spoiled(value[key], `${path}.${key}`)) yield [copy(part), way];
  }
}

async function run(call, parts) {
  const result = await call(...parts);
  if (result?.[Symbol.asyncIterator] || result?.next || result?.cardinality) await collect(result);
}

test("every exported function has a call here", () => {
  const functions = Object.keys(FUNCTIONS).filter((name) => /^[a-z]/.test(name));
  assert.deepEqual(Object.keys(CALLS).sort(), functions.sort());
});

for (const [name, [call, ...parts]] of [
  ...Object.entries(CALLS).map(([name, parts]) => [name, [FUNCTIONS[name], ...parts]]),
  ...Object.entries(METHODS),
]) {
  test(`a wrong call of ${name} is explained, or does no harm`, async () => {
    await run(call, parts);
    const faults = new Map();
    for (const [wrong, way] of spoiled(parts, "arguments")) {
      await run(call, wrong).catch((error) => {
        if (!(error instanceof tw.TensorwireError) || error.code === "OUT_OF_MEMORY")
          faults.set(way.split(" ")[0], `${way}: ${error}`);
      });
    }
    assert.deepEqual([...faults.values()], []);
  });
}

test("use after close, and an option in another spelling, are explained", async () => {
  const [records, writer] = [await tw.openRecords(DATA), tw.createWriter(null)];
  await Promise.all([records.close(), records.close(), writer.close(), writer.close()]);
  await assert.rejects(records.get(0), { code: "INVALID_ARGUMENT", message: /closed/ });
  await assert.rejects(writer.write(RECORD), { code: "INVALID_ARGUMENT", message: /closed/ });
  await assert.rejects(collect(tw.readBatches(DATA, { batch_size: 2 })), {
    message: 'there is no option "batch_size"; it is spelled "batchSize"',
  });
});
