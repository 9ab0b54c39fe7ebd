// What we write, read by those who will get it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { png } from "../package/images.js";
import {
  CLI,
  cli,
  example,
  floats,
  folder,
  frames,
  ints,
  sample,
  strings,
} from "../package/support.js";
import { python } from "./peer.js";

const { TABLES_PYTHON } = process.env;

const RECORDS = frames([
  example({
    image: strings(png(3, 2)),
    id: ints(2n ** 53n + 1n),
    t: strings('é,"'),
    v: floats(0.5, NaN),
    x: floats(-0.25),
  }),
  example({ image: strings(png(5, 4)), id: ints(1), t: strings("b"), v: floats(), x: floats(2) }),
]);

test("pandas and DuckDB read our tables", () => {
  const cwd = folder({ in: RECORDS });
  for (const name of ["a.parquet", "a.feather", "a.csv"]) cli(["convert", "in", name], { cwd });
  cli(["convert", "in", "b.parquet", "--schema=x DOUBLE, id LONG, t STRING"], { cwd });
  const found = python(
    `
import os, duckdb, pandas as pd
os.chdir(input)
frames = [pd.read_parquet("a.parquet"), pd.read_feather("a.feather"), pd.read_csv("a.csv")]
frames += [duckdb.sql(f"from '{name}'").df() for name in ("a.parquet", "b.parquet", "a.csv")]
output = [[[str(n) for n in frame.id], list(frame.t), [float(x) for x in frame.x]] for frame in frames]`,
    cwd,
    TABLES_PYTHON,
  );
  assert.deepEqual(
    found,
    Array(6).fill([
      ["9007199254740993", "1"],
      ['é,"', "b"],
      [-0.25, 2],
    ]),
  );
});

test("Hugging Face's datasets loads our folder", () => {
  const cwd = folder({ in: RECORDS });
  cli(["convert", "in", "out", "--to=files"], { cwd });
  const found = python(
    `
import os
os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HOME=input + "/cache")
import datasets
rows = datasets.load_dataset("imagefolder", data_dir=input + "/out")["train"]
output = [[row["image"].size, str(row["id"]), row["t"], str(row["v"])] for row in rows]`,
    cwd,
    TABLES_PYTHON,
  );
  assert.deepEqual(found, [
    [[3, 2], "9007199254740993", 'é,"', "[0.5, nan]"],
    [[5, 4], "1", "b", "[]"],
  ]);
});

test("and the steps of episodes, as shards of Parquet", () => {
  const episode = example({
    "steps/action": floats(1, 2, 3, 4),
    "steps/image": strings(png(3, 2), png(5, 4)),
  });
  const cwd = folder({ in: frames([episode]) });
  const flags = ["--explode=steps", "--raw=steps/action=float32[-1,2]", "--tensors", "--shards=2"];
  cli(["convert", "in", "out/train.parquet", ...flags], { cwd });
  const code = `
import os
os.environ.update(HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_HOME=input + "/cache")
import datasets
rows = datasets.load_dataset("parquet", data_dir=input + "/out")["train"].cast_column("steps/image", datasets.Image())
output = [[row["step"], row["steps/action"], row["steps/image"].size] for row in rows]`;
  assert.deepEqual(python(code, cwd, TABLES_PYTHON), [
    [0, [1, 2], [3, 2]],
    [1, [3, 4], [5, 4]],
  ]);
});

test("pyarrow reads an Arrow stream from a pipe", () => {
  const code = `import subprocess, pyarrow as pa
with subprocess.Popen(input, stdout=subprocess.PIPE) as process:
    output = pa.ipc.open_stream(process.stdout).read_all()["day"].to_pylist()`;
  const command = [CLI, "convert", sample("weather"), "-", "--to", "arrow"];
  assert.deepEqual(python(code, command), [...Array(200).keys()]);
});

test("TensorFlow decodes the images and boxes of a COCO set", () => {
  const annotations = JSON.stringify({
    images: [{ id: 5, file_name: "a.png", width: 40, height: 20 }],
    annotations: [
      { id: 1, image_id: 5, category_id: 18, bbox: [10, 5, 20, 15], area: 300, iscrowd: 0 },
    ],
    categories: [{ id: 18, name: "dog" }],
  });
  const cwd = folder({
    "c.json": annotations,
    "pictures/a.png": png(40, 20, (x, y) => (x >= 10 && x < 30 && y >= 5 ? 255 : 0)),
  });
  cli(["convert", "--from=coco", "c.json", "out", "--images=pictures"], { cwd });
  const found = python(
    `
import tensorflow as tf
sides = ["image/object/bbox/" + side for side in ("ymin", "xmin", "ymax", "xmax")]
specs = {side: tf.io.VarLenFeature(tf.float32) for side in sides}
specs |= {"image/encoded": tf.io.FixedLenFeature([], tf.string), "image/object/class/label": tf.io.VarLenFeature(tf.int64)}
(record,) = tf.data.TFRecordDataset(input + "/out")
parsed = tf.io.parse_single_example(record, specs)
image = tf.io.decode_image(parsed["image/encoded"]).numpy()
top, left, bottom, right = (round(float(parsed[side].values[0]) * size) for side, size in zip(sides, image.shape[:2] * 2))
output = [image.shape, int(image[top:bottom, left:right].sum()), int(image.sum()), int(parsed["image/object/class/label"].values[0])]`,
    cwd,
  );
  assert.deepEqual(found, [[20, 40, 1], 300 * 255, 300 * 255, 18]);
});
