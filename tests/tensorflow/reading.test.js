import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inferSchema } from "tensorwire";
import { cli, REAL_FILES, sample, withRealFiles } from "../package/support.js";
import { python } from "./peer.js";

// Protobuf's own parser reads our proto-json, and the message must equal the one TensorFlow read.
const COMPARE = `
import base64, tensorflow as tf
from google.protobuf import json_format
def same(payload, record, line):
    if not payload.endswith("Example"):
        return record == base64.b64decode(json.loads(line))
    message = getattr(tf.train, payload)
    ours, theirs = json_format.Parse(line, message()), message.FromString(record)
    for field in message.DESCRIPTOR.fields:
        for example in (ours, theirs):
            getattr(example, field.name).SetInParent()
    return ours.SerializeToString(deterministic=True) == theirs.SerializeToString(deterministic=True)
output = []
for path, compression, payload, lines in input:
    records = tf.data.TFRecordDataset(path, compression.upper().replace("NONE", "")).as_numpy_iterator()
    if not all(same(payload, *pair) for pair in zip(records, lines, strict=True)):
        output.append(path)`;

async function differing(paths) {
  const files = [];
  for (const path of paths) {
    const { compression, payload } = await inferSchema(path);
    files.push([
      path,
      compression,
      payload,
      cli(["cat", "--format", "proto-json", path]).stdout.trimEnd().split("\n"),
    ]);
  }
  return python(COMPARE, files);
}

test("the samples have TensorFlow's values", async () => {
  assert.deepEqual(await differing(["weather", "shapes", "walks", "sparse"].map(sample)), []);
});

test("real files have TensorFlow's values", withRealFiles, async () => {
  const names = readdirSync(REAL_FILES).filter((name) => name !== "SOURCES.tsv");
  assert.deepEqual(await differing(names.map((name) => join(REAL_FILES, name))), []);
});
