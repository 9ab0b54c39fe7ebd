// Puts each fuzzer's corpus through the WebAssembly build, where sizes have 32 bits. Any error but a
// TensorwireError fails it, and so does running out of memory. Usage: node replay.js FOLDER

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import { collect, frames, inChunks, text } from "../package/support.js";

const LIMITS = { maxImpliedElements: 2 ** 16 };
const SKIPPING = { ...LIMITS, onDamage() {} };

const piecesOf = (input) =>
  input
    .toString("latin1")
    .split("~~~~")
    .map((piece) => new Uint8Array(Buffer.from(piece, "latin1")));

/** Undefined if it is refused. */
async function attempt(call) {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof tw.TensorwireError) || error.code === "OUT_OF_MEMORY") throw error;
  }
}

async function file(input) {
  const records = await collect(tw.readRecords(input, SKIPPING));
  assert.deepEqual(await collect(tw.readRecords(inChunks(input, 61), SKIPPING)), records);
  const indexed = await tw.openRecords(input, SKIPPING);
  assert.equal(indexed.length, records.length);
  if (records.length > 0) assert.deepEqual(await indexed.get(records.length - 1), records.at(-1));
  await indexed.close();
}

/** A signalling NaN turns quiet on its way through a JavaScript number, so bits are not compared. */
const valuesOf = (example) =>
  Object.entries(example)
    .map(([name, values]) => [name, values?.constructor, values && [...values]])
    .sort(([a], [b]) => (a < b ? -1 : 1));

async function requireJson(data, options) {
  const chunks = await attempt(() => collect(tw.readJsonLines(data, { ...SKIPPING, ...options })));
  for (const line of (chunks ?? []).map(text).join("").split("\n").slice(0, -1)) JSON.parse(line);
}

async function records(input) {
  const pieces = piecesOf(input);
  const data = frames(pieces);
  await attempt(() => collect(tw.readBatches(data, SKIPPING)));
  await attempt(() => tw.inferSchema(data, SKIPPING));
  for (const options of [
    { tensors: true },
    { format: "proto-json" },
    { format: "rows" },
    { payload: "protobuf" },
  ])
    await requireJson(data, options);
  for (const piece of pieces) {
    tw.protobufFields(piece);
    await attempt(() => tw.findTensors(piece, LIMITS));
    const example = await attempt(() => tw.decodeExample(piece));
    if (!example) continue;
    const kinds = Object.entries(example).filter(([, values]) => Array.isArray(values));
    const options = { kinds: Object.fromEntries(kinds.map(([name]) => [name, "bytes"])) };
    assert.deepEqual(
      valuesOf(tw.decodeExample(tw.encodeExample(example, options))),
      valuesOf(example),
    );
  }
}

const REPLAYS = {
  frames: file,
  inflate: file,
  snappy: file,
  async array_record(input) {
    await file(input);
    const writer = tw.createWriter(null, { to: "array_record" });
    for (const piece of piecesOf(input)) await writer.write(piece);
    await file((await writer.close()).data);
  },
  example: records,
  async message(input) {
    const data = frames(piecesOf(input));
    await attempt(() => collect(tw.readScalars(data, SKIPPING)));
    for (const message of ["Event", "ExampleListWithContext"]) await requireJson(data, { message });
  },
  payload: records,
  matrix: (input) =>
    attempt(() =>
      convert(input.subarray(1), new WritableStream(), {
        ...LIMITS,
        from: ["mtx", "libsvm", "npz", "npy"][input[0] & 3],
      }),
    ),
  async profile(input) {
    const data = frames(piecesOf(input));
    const against = await attempt(() => tw.computeStats(data));
    if (!against) return;
    const { findings } = await tw.checkData(data, { against, maxDrift: 0 });
    const changes = ["missing", "unexpected", "newValue", "drift"];
    assert.deepEqual(
      findings.filter(({ check }) => changes.includes(check)),
      [],
    );
  },
  async tensor(input) {
    const tensor = await attempt(() => tw.parseTensor(input, undefined, LIMITS));
    if (tensor) assert.deepEqual(tw.parseTensor(tw.serializeTensor(tensor)).shape, tensor.shape);
  },
  async sparse(input) {
    const values = piecesOf(input);
    values.length -= values.length % 3;
    for (const shape of [[values.length / 3, 3], [3]]) {
      const sparse = await attempt(() =>
        tw.deserializeSparse({ dtype: "string", shape, values }, undefined, LIMITS),
      );
      const operations = [
        tw.findSparseFaults,
        tw.reorderSparse,
        tw.sparseToDense,
        tw.sparseToCsr,
        tw.serializeManySparse,
      ];
      for (const operation of sparse ? operations : [])
        await attempt(() => operation(sparse, LIMITS));
      if (sparse) await attempt(() => tw.sparseSlices(sparse).iterator().next());
    }
  },
  checkpoint: (input) =>
    attempt(() =>
      tw
        .sparseSlices(tw.sparseTensor([[0]], [1], [2]))
        .iterator()
        .restore(input),
    ),
  async key(input) {
    const [key, ...rest] = piecesOf(input);
    await attempt(() =>
      collect(tw.readJsonLines(frames(rest), { ...SKIPPING, select: text(key) })),
    );
    for (const batch of (await attempt(() => collect(tw.readBatches(frames(rest), SKIPPING)))) ??
      [])
      await attempt(() => tw.toJS(tw.StructuredTensor.from(batch).get(tw.parseKey(text(key)))));
  },
  async query(input) {
    const [where, ...rest] = piecesOf(input);
    await attempt(() => tw.countRecords(frames(rest), { ...SKIPPING, where: text(where) }));
    const edits = {
      unique: true,
      drop: ["day"],
      rename: { a: "b" },
      cast: { temperature: "bytes" },
    };
    await attempt(() => convert(frames(rest), new WritableStream(), { ...SKIPPING, ...edits }));
  },
  csv: (input) =>
    attempt(() =>
      convert(Buffer.concat([Buffer.from("b,a\n"), input.subarray(3)]), new WritableStream(), {
        from: "csv",
      }),
    ),
  json: (input) =>
    attempt(() =>
      convert(input.subarray(3), new WritableStream(), { from: "jsonl", fillNull: true }),
    ),
  schema(input) {
    const [ddl, ...rest] = piecesOf(input);
    return attempt(() => collect(tw.readRows(frames(rest), text(ddl), SKIPPING)));
  },
};

let replayed = 0;
// Arrow's corpus is recipes for arrays in memory, which only its fuzzer can follow.
for (const name of readdirSync(process.argv[2]).filter((name) => name !== "arrow")) {
  for (const entry of readdirSync(join(process.argv[2], name))) {
    const path = join(process.argv[2], name, entry);
    await REPLAYS[name](readFileSync(path)).catch((cause) => {
      throw new Error(`${path} fails`, { cause });
    });
    replayed++;
  }
}
assert.ok(replayed > 0);
console.log(`replayed ${replayed} inputs through the WebAssembly build`);
