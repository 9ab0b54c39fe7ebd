// TensorFlow Datasets itself opens what --to tfds writes, and decodes every record.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert } from "tensorwire/convert";
import { png } from "../package/images.js";
import { file, folder, REAL_DATA } from "../package/support.js";
import { python } from "../tensorflow/peer.js";

/** `code` has `builder`, and `splits` with each split's records. */
async function opened(source, options, code) {
  const path = join(folder(), "made");
  await convert(source, path, { to: "tfds", ...options });
  const script = `
import numpy as np, tensorflow_datasets as tfds
builder = tfds.builder_from_directory(input[0])
splits = {name: list(tfds.as_numpy(builder.as_dataset(split=name))) for name in builder.info.splits}
assert all(len(splits[name]) == split.num_examples for name, split in builder.info.splits.items())
${code}`;
  return python(script, [path, source], process.env.TFDS_PYTHON);
}

test("a table", async () => {
  const rows = [
    { id: 1, text: "é", tags: ["a", "b"], x: [0.5, 1], m: { n: 3 } },
    { id: 2, text: "b", tags: [], x: [2, 3] },
  ];
  const table = file(rows.map((row) => `${JSON.stringify(row)}\n`).join(""), "t.jsonl");
  const code = `output = [[int(r["id"]), r["text"].decode(), [t.decode() for t in r["tags"]], r["x"].tolist(), r["m/n"].tolist()] for r in splits["a"] + splits["b"]]`;
  assert.deepEqual((await opened(table, { split: "a=0.5,b=0.5", shards: 2 }, code)).sort(), [
    [1, "é", ["a", "b"], [0.5, 1], [3]],
    [2, "b", [], [2, 3], []],
  ]);
});

test("a folder of images", async () => {
  const photos = folder({
    "train/cat/1.png": png(4, 2),
    "train/dog/1.png": png(3, 2),
    "val/dog/1.png": png(5, 2),
  });
  const code = `output = {name: sorted([builder.info.features["label"].int2str(r["label"]), *r["image"].shape] for r in split) for name, split in splits.items()}`;
  assert.deepEqual(await opened(photos, { from: "files" }, code), {
    train: [
      ["cat", 2, 4, 1],
      ["dog", 2, 3, 1],
    ],
    val: [["dog", 2, 5, 1]],
  });
});

const BRIDGE = join(REAL_DATA, "tfds-bridge");
const withBridge = { skip: !existsSync(BRIDGE) && "no folder of real data" };
const ORIGINAL = `
original = list(tfds.as_numpy(tfds.builder_from_directory(input[1]).as_dataset(split="train")))
same = lambda a, b: all(same(a[key], b[key]) for key in b) if isinstance(b, dict) else np.array_equal(a, b)`;

test("a filtered copy of robot episodes", withBridge, async () => {
  const code = `${ORIGINAL}
kept = [one for one in original if one["episode_metadata"]["episode_id"] > 2]
pairs = [pair for a, b in zip(splits["train"], kept) for pair in zip(a["steps"], b["steps"])]
output = [0 < len(kept) == len(splits["train"]) < 25, len(pairs) == 10 * len(kept), all(same(*pair) for pair in pairs)]`;
  assert.deepEqual(await opened(BRIDGE, { where: "episode_metadata/episode_id > 2" }, code), [
    true,
    true,
    true,
  ]);
});

test("their steps", withBridge, async () => {
  const code = `${ORIGINAL}
steps = [{**one, "steps": step, "step": i} for one in original for i, step in enumerate(one["steps"])]
output = sum(same(*pair) for pair in zip(splits["train"], steps))`;
  assert.equal(await opened(BRIDGE, { explode: "steps" }, code), 250);
});
