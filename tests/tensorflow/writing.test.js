import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  createWriter,
  serializeManySparse,
  serializeTensor,
  sparseTensor,
  tensor,
} from "tensorwire";
import { cli, example, file, folder, frames, ints, sample } from "../package/support.js";
import { DTYPES } from "../package/vectors.js";
import { python } from "./peer.js";

test("TensorFlow reads what we write in each compression, tensors included", async () => {
  const files = [];
  for (const compression of ["none", "gzip", "zlib"]) {
    const writer = createWriter(join(folder(), "out"), { compression, shards: { records: 400 } });
    for (let id = 0; id < 1000; id++) {
      await writer.write({
        id,
        x: [0.5, id],
        text: "é".repeat(id),
        dense: tensor([[id]]),
        sparse: sparseTensor([[0, 1]], [`v${id}`], [1, 2]),
      });
    }
    files.push([(await writer.close()).files, compression.toUpperCase().replace("NONE", "")]);
  }
  const found = python(
    `
import tensorflow as tf
F = tf.io.FixedLenFeature
spec = {"id": F([], tf.int64), "x": F([2], tf.float32), "text": F([], tf.string), "dense": F([], tf.string), "sparse": F([3], tf.string)}
output = []
for paths, compression in input:
    batch = tf.io.parse_example(next(iter(tf.data.TFRecordDataset(paths, compression).batch(5000))), spec)
    output.append([batch["id"].numpy().tolist() == list(range(1000)), batch["x"][7].numpy().tolist(), batch["text"][2].numpy().decode(),
        tf.io.parse_tensor(batch["dense"][9], tf.int32).numpy().tolist(),
        [v.decode() for v in tf.sparse.to_dense(tf.io.deserialize_many_sparse(batch["sparse"], tf.string))[999, 0].numpy()]])`,
    files,
  );
  assert.deepEqual(found, Array(3).fill([true, [0.5, 7], "éé", [[9]], ["", "v999"]]));
});

test("a variant has TensorFlow's bytes, for every dtype", () => {
  const one = (dtype) =>
    dtype === "string"
      ? "1"
      : dtype.startsWith("complex")
        ? [-1, 0]
        : dtype.startsWith("u") || dtype === "bool"
          ? 1
          : -1;
  const ours = DTYPES.map((dtype) =>
    serializeTensor(
      serializeManySparse(sparseTensor([[1, 2]], [one(dtype)], [2, 3], dtype), {
        outType: "variant",
      }),
    ),
  );
  const theirs = python(
    `
import tensorflow as tf
def one(dtype):
    return tf.constant(["1"]) if dtype == "string" else tf.cast([1 if dtype[0] == "u" else -1], dtype)
output = [tf.io.serialize_tensor(tf.io.serialize_many_sparse(tf.SparseTensor([[1, 2]], one(d), [2, 3]), out_type=tf.variant)).numpy().hex() for d in input]`,
    DTYPES,
  );
  assert.deepEqual(
    ours.map((bytes) => Buffer.from(bytes).toString("hex")),
    theirs,
  );
});

test("the Python spec that we print parses its file, whatever the names", () => {
  const awkward = '");raise SystemExit(1)#\\é😀';
  const paths = [
    sample("weather"),
    sample("walks"),
    file(frames([example({ [awkward]: ints(1) })])),
  ];
  const found = python(
    `
output = []
for path, code in input:
    exec(code)
    parsed = parse(next(iter(tf.data.TFRecordDataset(path).batch(1000))))
    output.append(sorted(parsed[1] if isinstance(parsed, tuple) else parsed))`,
    paths.map((path) => [path, cli(["schema", "--spec", "python", path]).stdout]),
  );
  assert.deepEqual(found, [
    ["day", "rain_mm", "sky", "station", "temperature"],
    ["move", "position"],
    [awkward],
  ]);
});

test("TensorFlow reads a stream that threads compressed in parts", () => {
  const input = file(frames(Array.from({ length: 4000 }, (_, id) => `${id},`.repeat(300))));
  const files = ["gzip", "zlib"].map((compression) => {
    const output = join(folder(), "out");
    const { status } = cli(["convert", input, output, "--compress", compression, "--threads=2"]);
    assert.equal(status, 0);
    return [output, compression.toUpperCase()];
  });
  const found = python(
    `
import tensorflow as tf
expected = [b"%d," % id * 300 for id in range(4000)]
output = [list(tf.data.TFRecordDataset(*file).as_numpy_iterator()) == expected for file in input]`,
    files,
  );
  assert.deepEqual(found, [true, true]);
});
