// Folders as they ship: companions, and the metadata of TensorFlow Datasets.

import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { computeStats, countRecords, inferSchema, verify } from "tensorwire";
import { ABC, cli, example, flip, folder, frames, hex, ints, ROOT } from "./support.js";

const SHIPPED = join(ROOT, "tests/fixtures/shipped");
const EXPECTED = JSON.parse(readFileSync(join(SHIPPED, "expected.json"), "utf8"));
const TFDS = join(SHIPPED, "tfds");
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function copyOfTfds() {
  const path = folder();
  cpSync(TFDS, path, { recursive: true });
  return path;
}

test("companions are passed over with one note, unless they are TFRecord or were named", async () => {
  const cwd = folder({
    "t-00000-of-00002.gz": gzipSync(ABC),
    "t-00001-of-00002.gz": gzipSync(ABC),
    "t-00000-of-00002.gz.example_info.json": '{"shape": [1, 2]}',
    "t.idx": new Uint8Array(64),
    "README.MD": "# Data\n\nOf tests.",
    "spec.pb": hex("0a03"),
    "empty.txt": "",
    "records.csv": ABC,
  });
  const warnings = [];
  assert.equal(await countRecords(cwd, { onWarning: (warning) => warnings.push(warning) }), 9);
  assert.deepEqual(
    warnings.map(({ code, files }) => [code, files.length]),
    [["NOTE", 5]],
  );
  for (const name of ["t@2", "t*"]) assert.equal(cli(["count", name], { cwd }).stdout, "6\n");
  assert.equal(cli(["convert", ".", join(folder(), "out")], { cwd }).status, 0);
  for (const name of ["README.MD", "*.json"])
    assert.match(cli(["count", name], { cwd }).stderr, /^error: .*(not a TFRecord file|missing)/m);
  writeFileSync(join(cwd, "records.csv"), flip(ABC, 13));
  await assert.rejects(countRecords(cwd), { code: "CORRUPT" });
  await assert.rejects(countRecords(folder({ a: ABC, "b.conf": "name: value\nother: 2\n" })), {
    code: "NOT_TFRECORD",
  });
});

test("a folder of tables may have a README", () => {
  const cwd = folder({ "d/README.md": "# Data", "d/a.csv": "n\n1\n", "d/b.csv": "n\n2\n" });
  for (const flags of [[], ["--from=csv"]]) {
    const { stdout, stderr } = cli(["convert", "d", "-", "--to=jsonl", ...flags], { cwd });
    assert.deepEqual(
      [stdout, stderr],
      ['{"n":[1]}\n{"n":[2]}\n', "note: skipped 1 file that is not CSV: README.md\n"],
    );
  }
});

test("a file of another format is named, and not called damaged", () => {
  const index = join(SHIPPED, "checkpoint.index");
  assert.deepEqual(cli(["verify", index]), {
    status: 1,
    stderr: "",
    stdout: `${index}: not a TFRecord file: it appears to be the index of a TensorFlow checkpoint\nnot TFRecord: 1 file of another format, 0 intact records in 1 file\n`,
  });
});

test("tensors and class names are what TFDS itself reads", () => {
  const records = linesOf(cli(["cat", "--tensors", `${TFDS}:train`]));
  assert.equal(records.length, EXPECTED.tfds.length);
  for (const [i, record] of records.entries()) {
    for (const [name, expected] of Object.entries(EXPECTED.tfds[i])) {
      const [{ dtype, shape, values, names }] = record[name];
      assert.deepEqual({ dtype, shape, values, ...(names && { names }) }, expected, name);
    }
    assert.deepEqual(record["steps/camera"][0].imageShape, [2, 3, 3]);
  }
});

test("the metadata of TFDS before version 4.5 is read too", () => {
  const kind = (name, content) => ({ type: `tensorflow_datasets.core.features.${name}`, content });
  const features = kind("features_dict.FeaturesDict", {
    label: kind("class_label_feature.ClassLabel", { num_classes: 2 }),
    v: kind("sequence_feature.Sequence", {
      length: null,
      feature: kind("tensor_feature.Tensor", { shape: [2], dtype: "int32" }),
    }),
  });
  const cwd = folder({
    "dataset_info.json": `\ufeff${JSON.stringify({ name: "d", splits: [{ name: "train", numShards: "1" }] })}`,
    "features.json": JSON.stringify(features),
    "label.labels.txt": "cat\r\ndog\r\n",
    "d-train.tfrecord-00000-of-00001": frames([example({ label: ints(1), v: ints(1, 2, 3, 4) })]),
  });
  assert.deepEqual(linesOf(cli(["cat", "--tensors", ".:train"], { cwd })), [
    {
      label: [{ dtype: "int64", shape: [], values: 1, names: "dog" }],
      v: [
        {
          dtype: "int32",
          shape: [2, 2],
          values: [
            [1, 2],
            [3, 4],
          ],
        },
      ],
    },
  ]);
  writeFileSync(join(cwd, "features.json"), "{ cut");
  const { stdout, stderr } = cli(["cat", "--tensors", ".:train"], { cwd });
  assert.equal(stdout, '{"label":[1],"v":[1,2,3,4]}\n');
  assert.match(
    stderr,
    /^warning: features.json: it is not valid JSON.* no shapes or class names are taken/,
  );
});

test("statistics and the schema have class names and shapes", async () => {
  const { features, groups } = await computeStats(`${TFDS}:train`, { by: "label" });
  const expected = [...new Set(EXPECTED.tfds.map(({ label }) => label.names))].sort();
  assert.deepEqual(groups.map(({ name }) => name).sort(), expected);
  assert.deepEqual(
    features
      .find(({ name }) => name === "label")
      .top.map(({ name }) => name)
      .sort(),
    expected,
  );
  assert.match(cli(["stats", `${TFDS}:train`]).stdout, /^label .*2 \(ünd\) ×1/m);
  const { tfds } = (await inferSchema(TFDS)).features.find(({ name }) => name === "steps/action");
  assert.deepEqual(tfds, { dtype: "float32", shape: [-1, 2] });
});

test("splits are named, and verify holds each shard to its length", async () => {
  const path = copyOfTfds();
  assert.match(cli(["count", path]).stderr, /has the splits train, test; name one as .*:train/);
  assert.deepEqual(
    [await countRecords(`${path}:train`), await countRecords(`${path}/:Test`)],
    [3, 1],
  );
  await assert.rejects(countRecords(`${path}:val`), /there are train, test/);
  await assert.rejects(countRecords(`${folder({ a: ABC })}:train`), /no dataset_info.json of TFDS/);

  const shard = (split) => join(path, `toy-${split}.tfrecord-00000-of-00001`);
  cpSync(shard("test"), shard("train"));
  rmSync(shard("test"));
  const notes = [];
  const { ok, shards } = await verify(path, { onWarning: ({ message }) => notes.push(message) });
  assert.deepEqual(
    [ok, shards.map(({ message }) => message)],
    [false, [`${shard("train")} has 1 record, and dataset_info.json says 3`]],
  );
  assert.match(notes[1], /has no file of its split test/);
  await assert.rejects(countRecords(`${path}:test`), /none of its files is there/);
});
