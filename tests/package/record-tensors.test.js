// Every reader of tensors gives one answer, and exports keep their shapes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import { decode } from "fast-png";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import { linesOf } from "./importing.js";
import { cli, example, file, floats, folder, frames, ints, ROOT, strings } from "./support.js";

const TFDS = `${join(ROOT, "tests/fixtures/shipped/tfds")}:train`;
const data = (...records) => frames(records.map(example));
const findingsOf = async (source, options) =>
  (await tw.checkData(source, options)).findings.map(
    ({ check, records }) => `${check} ${records.map(({ record }) => record)}`,
  );

async function tableOf(source, options, name = "out.arrow") {
  const path = join(folder(), name);
  await convert(source, path, options);
  return arrow.tableFromIPC(readFileSync(path));
}
const plain = (value) =>
  JSON.parse(JSON.stringify(value, (_, one) => (typeof one === "bigint" ? String(one) : one)));

test("parts that do not fit have one cause in check, findTensors and an export", async () => {
  const good = { x_indices: ints(0, 1), x_values: floats(1.5), x_dense_shape: ints(3, 4) };
  const records = [
    good,
    { ...good, x_dense_shape: ints(-1, 4) },
    { ...good, x_values: floats(1, 2) },
    { ...good, x_dense_shape: ints(3, 4, 5) },
  ];
  assert.deepEqual(await findingsOf(data(...records)), ["sparse 2", "sparse 3", "sparse 1"]);
  const cause = "its shape [-1,4] has a negative size";
  assert.equal(tw.findTensors(example(records[1]))[0].invalid, cause);
  await assert.rejects(tableOf(data(...records), { tensors: true }), {
    record: 1,
    reason: `feature "x" is an invalid tensor: ${cause}`,
  });
});

test("tensors of two dtypes are a finding, and a writer refuses the second", async () => {
  const [first, second] = ["float32", "int32"].map((dtype) => ({
    r: tw.sparseTensor([[2]], [5], [10], dtype),
  }));
  assert.deepEqual(await findingsOf(frames([first, second].map((one) => tw.encodeExample(one)))), [
    "kind 1",
  ]);
  const writer = tw.createWriter(null);
  await writer.write(first);
  await assert.rejects(
    writer.write(second),
    /first written as a tensor of float32, but here is one of int32/,
  );
});

test("boxes as TFDS stores them are checked", async () => {
  const boxes = [
    [0.1, 0.1, 0.5, 0.5],
    [0.8, 0.7, 0.2, 0.1],
    [10, 20, 200, 300],
    [0.1, 0.1, 1.6, 1.4],
  ];
  assert.deepEqual(
    await findingsOf(data(...boxes.map((box) => ({ "objects/bbox": floats(...box) })))),
    ["box 1", "box 2", "box 3"],
  );
});

test("what is declared reaches schema, stats and check, on any number of threads", async () => {
  const path = file(
    data(
      ...Array.from({ length: 20 }, (_, i) => ({
        t: strings(Uint16Array.of(0x3c00, i === 7 ? 0x7c00 : 0x4200).buffer),
      })),
    ),
  );
  for (const threads of [1, 2]) {
    const options = { raw: "t=float16[2,1]", threads, splitBytes: 100 };
    assert.deepEqual(await findingsOf(path, options), ["nan 7"]);
    const [{ tensor }] = (await tw.computeStats(path, options)).features;
    assert.deepEqual(
      [tensor.dtype, tensor.elements.max, tensor.elements.infinite],
      ["float16", 3, 1],
    );
    const [{ form, rank }] = (await tw.inferSchema(path, options)).tensors;
    assert.deepEqual([form, rank], ["declared", 2]);
  }
  assert.deepEqual(await findingsOf(path, { raw: "t=float16[3]", limit: 2 }), ["length 0,1"]);
  assert.match(cli(["check", path, "--raw", "tt=float16"]).stderr, /no record has "tt"/);
  assert.match(
    cli(["cat", path, "--raw", "t=float16[2]", "--select", "0, t, -1"]).stdout,
    /"values":3.0/,
  );
});

test("a uint64 is unsigned in statistics and in tables", async () => {
  const source = folder({
    "dataset_info.json": JSON.stringify({
      name: "d",
      splits: [{ name: "train", shardLengths: ["2"] }],
    }),
    "features.json": JSON.stringify({
      featuresDict: { features: { n: { tensor: { dtype: "uint64", shape: {} } } } },
    }),
    "d-train.tfrecord-00000-of-00001": data({ n: ints(5n - 2n ** 63n) }, { n: ints(1) }),
  });
  const [{ min, max }] = (await tw.computeStats(source)).features;
  assert.deepEqual([min, max], [1, 2n ** 63n + 5n]);
  assert.deepEqual([...(await tableOf(source, { shuffle: true })).getChild("n")].sort(), [
    1n,
    2n ** 63n + 5n,
  ]);
  assert.equal(cli(["convert", source, "-", "--to=csv"]).stdout, "n\n9223372036854775813\n1\n");
});

test("an export has numbers in their shapes, also after steps and edits", async () => {
  const table = await tableOf(TFDS, { tensors: true, rename: "raw=matrix", sample: 3 });
  const { metadata, type } = table.schema.fields.find(({ name }) => name === "matrix");
  assert.deepEqual(
    [String(type), metadata.get("ARROW:extension:metadata")],
    ["FixedSizeList[4]<Float64>", '{"shape":[2,2]}'],
  );
  assert.deepEqual(plain(table.getChild("steps/action").get(0)), [[0, 0.5]]);
  const paired = await tableOf(data({ i: ints(0, 2), v: floats(1.5), s: ints(3, 4) }, {}), {
    sparse: "x=i,v,s",
  });
  assert.deepEqual(plain([...paired.getChild("x")]), [
    { indices: [["0", "2"]], values: [1.5], dense_shape: ["3", "4"] },
    null,
  ]);
});

test("a fixed shape survives the way through Arrow and Parquet", async () => {
  const record = { x: floats(0, 1, 2, 3, 4, 5), "x/shape": ints(2, 3) };
  for (const name of ["t.arrow", "t.parquet"]) {
    const path = join(folder(), name);
    await convert(data(record), path, { tensors: true });
    assert.deepEqual(await linesOf(path), await linesOf(data(record)), name);
  }
});

test("a guessed dtype is not exported as if it were known", async () => {
  const source = data({ x: strings(Float32Array.of(1, 2).buffer), x_shape: ints(2) });
  await assert.rejects(
    tableOf(source, { tensors: true }),
    /dtype nothing states; give it with --raw/,
  );
});

test("raw pixels become PNG files", async () => {
  const pixels = Uint8Array.from({ length: 12 }, (_, i) => i);
  for (const [shape, expected] of [
    [[2, 2, 3], pixels],
    [[3, 2, 2], Uint8Array.of(0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11)],
  ]) {
    const out = join(folder(), "out");
    await convert(data({ data: strings(pixels), shape: ints(...shape) }), out, {
      to: "files",
      tensors: true,
    });
    const { width, channels, data: stored } = decode(readFileSync(join(out, "000000.png")));
    assert.deepEqual([width, channels, [...stored]], [2, 3, [...expected]]);
  }
});

test("tensors are made from what programs have at hand", () => {
  const sparse = tw.sparseTensor(
    [
      [0, 2],
      [1, 0],
    ],
    [1.5, 2.5],
    [2, 3],
  );
  assert.deepEqual(
    tw.deserializeSparse(tw.decodeExample(tw.encodeExample({ r: sparse })).r),
    sparse,
  );
  const csr = {
    rowPointers: Int32Array.of(0, 1, 2),
    columnIndices: tw.tensor([2, 0]),
    values: Float32Array.of(1.5, 2.5),
    denseShape: [2, 3],
  };
  assert.deepEqual(tw.csrToSparse(csr), sparse);
  assert.deepEqual(
    tw.tensor([1, 2, 3, 4], "int8", [-1, 2]),
    tw.tensor(
      [
        [1, 2],
        [3, 4],
      ],
      "int8",
    ),
  );
  assert.throws(
    () => tw.tensor([1, 2, 3], "int8", [2, 2]),
    /3 values do not fill the shape \[2,2\]/,
  );
});

test("equal counts draw a flat histogram", () => {
  const path = file(
    frames(Array.from({ length: 30_000 }, (_, i) => example({ label: ints(i >> 1) }))),
  );
  assert.match(cli(["stats", path]).stdout, / █{20}$/m);
});
