// Matrices and arrays that SciPy, scikit-learn and NumPy write go in, TensorFlow reads the records, and what comes out equals the original.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert } from "tensorwire/convert";
import { folder, REAL_DATA } from "../package/support.js";
import { python } from "./peer.js";

const PRELUDE = `
import gzip, os, shutil, numpy as np, scipy.io, scipy.sparse as sp
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
os.chdir(input["cwd"])
random = np.random.default_rng(1)
def load(name):
    if "libsvm" in name: return sp.csr_array(load_svmlight_file(name, zero_based=True)[0])
    return sp.csr_array(sp.load_npz(name) if name.endswith("npz") else scipy.io.mmread(name))
`;

const WRITE_MATRICES = `
def matrix(dtype, shape=(40, 40)):
    values = random.normal(size=300) * 5 + (1j * random.normal(size=300) if dtype[0] == "c" else 0)
    values = np.abs(values) if dtype[0] == "u" else values
    return sp.coo_array((values.astype(dtype), (random.integers(shape[0] - 2, size=300), random.integers(shape[1], size=300))), shape)
for i, dtype in enumerate("f4 f8 i1 i4 i8 u2 u8 ? c8 c16".split()):
    for form in ["csr", "csc", "coo"]:
        sp.save_npz(f"{form}-{i}.npz", matrix(dtype, (30, 50)).asformat(form), compressed=i % 2 == 0)
for dtype in ["f8", "i8", "c16"]:
    m = matrix(dtype)
    halves = {"general": m, "symmetric": m + m.T, "skew-symmetric": m - m.T, **({"hermitian": m + m.conj().T} if dtype == "c16" else {})}
    for symmetry, one in halves.items():
        scipy.io.mmwrite(f"{symmetry}-{dtype}.mtx", one, comment="a note", symmetry=symmetry)
        scipy.io.mmwrite(f"dense-{symmetry}-{dtype}.mtx", one.toarray(), symmetry=symmetry)
scipy.io.mmwrite("pattern.mtx", matrix("f8"), field="pattern")
with open("pattern.mtx", "rb") as plain, gzip.open("pattern.mtx.gz", "wb") as packed: shutil.copyfileobj(plain, packed)
for zero_based in [True, False]:
    dump_svmlight_file(matrix("f8").toarray(), random.integers(9, size=40) / 4, f"{zero_based}.libsvm", zero_based=zero_based, query_id=range(40), comment="a note")
output = None
`;

const COMPARE_MATRICES = `
import tensorflow as tf
def same(a, b, what):
    assert a.shape == b.shape and np.allclose(a, b, rtol=1e-6 if a.dtype in ("f4", "c8") else 1e-14, atol=0), what
for number, name in enumerate(input["names"]):
    original = load(name)
    original.sum_duplicates()
    dense = original.toarray()
    records = list(tf.data.TFRecordDataset(f"out/{number}"))
    rows = tf.io.parse_example(records, {"x": tf.io.FixedLenFeature([3], tf.string)})["x"]
    batch = tf.io.deserialize_many_sparse(rows, dense.dtype)
    same(dense, sp.coo_array((batch.values.numpy(), batch.indices.numpy().T), batch.dense_shape.numpy()).toarray(), name)
    if dense.dtype not in ("u8", "?", "c8", "c16"):
        assert (tf.io.serialize_many_sparse(batch) == rows).numpy().all(), name
    assert load(f"out/{number}.npz").dtype == dense.dtype, name
    for extension in ["npz", "mtx"]: same(dense, load(f"out/{number}.{extension}").toarray(), name)
    if "libsvm" not in name: continue
    for theirs, ours in zip(*(load_svmlight_file(one, zero_based=True, query_id=True) for one in [name, f"out/{number}.libsvm"])):
        assert (theirs != ours).sum() == 0, name
    spec = {"x": tf.io.SparseFeature("x_indices", "x_values", tf.float32, dense.shape[1])}
    parsed = tf.io.parse_example(list(tf.data.TFRecordDataset(f"out/{number}-features")), spec)["x"]
    assert (tf.sparse.to_dense(parsed).numpy() == dense.astype("f4")).all(), name
output = len(input["names"])
`;

async function roundTrip(cwd, names) {
  for (const [number, name] of names.entries()) {
    const out = join(cwd, "out", String(number));
    await convert(name, out);
    for (const extension of ["npz", "mtx", ...(name.includes("libsvm") ? ["libsvm"] : [])])
      await convert(out, `${out}.${extension}`);
    if (name.includes("libsvm")) await convert(name, `${out}-features`, { sparseAs: "features" });
  }
  assert.equal(python(PRELUDE + COMPARE_MATRICES, { cwd, names }), names.length);
}

const filesIn = (path) => readdirSync(path).map((name) => join(path, name));

test("sparse matrices of every format, dtype and symmetry", async () => {
  const cwd = folder();
  python(PRELUDE + WRITE_MATRICES, { cwd });
  assert.equal(filesIn(cwd).length, 54);
  await roundTrip(cwd, filesIn(cwd));
});

test("real matrices", { skip: !existsSync(REAL_DATA) && "no folder of real data" }, () =>
  roundTrip(folder(), [...filesIn(join(REAL_DATA, "mtx")), join(REAL_DATA, "agaricus.libsvm")]),
);

test("dense arrays of every dtype, order and byte order", async () => {
  const cwd = folder();
  const write = `
arrays = {"text": np.array(["é🦊", "", "abc", "d", "e"]), "flat": np.arange(5), "column": np.arange(5.0).reshape(5, 1).astype("f4")}
for i, dtype in enumerate("? i1 >i2 u4 i8 u8 f2 f4 >f8 c8 c16".split()):
    arrays[f"a{i}"] = np.abs(random.normal(size=[(5, 3), (5, 2, 3), (5, 2, 3, 4)][i % 3]) * 50).astype(dtype, order="CF"[i % 2])
np.savez("plain.npz", **arrays)
np.savez_compressed("packed.npz", **arrays)
for name, array in arrays.items(): np.save(name, array)
output = None`;
  python(PRELUDE + write, { cwd });
  const names = readdirSync(cwd);
  for (const name of names) {
    await convert(join(cwd, name), join(cwd, "out", `${name}.tfrecord`));
    await convert(join(cwd, "out", `${name}.tfrecord`), join(cwd, "out", name));
  }
  const compare = `
import tensorflow as tf
output = 0
for name in input["names"]:
    theirs, ours = (dict(np.load(one)) if name.endswith("npz") else {"x": np.load(one)} for one in [name, f"out/{name}"])
    assert theirs.keys() == ours.keys() and all(np.array_equal(theirs[key], ours[key]) for key in theirs), name
    output += len(theirs)
stored = tf.io.parse_example(list(tf.data.TFRecordDataset("out/a8.npy.tfrecord")), {"x": tf.io.FixedLenFeature([], tf.string)})["x"]
assert [one.numpy() for one in stored] == [tf.io.serialize_tensor(row.astype("f8")).numpy() for row in np.load("a8.npy")]`;
  assert.equal(python(PRELUDE + compare, { cwd, names }), 3 * 14);
});

test("pyarrow reads exported tensors in their shapes, and its own keep theirs", async () => {
  const cwd = folder();
  const write = `
import pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({"x": pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(12, dtype="f4").reshape(2, 2, 3))}), "in.parquet")
output = None`;
  python(PRELUDE + write, { cwd });
  await convert(join(cwd, "in.parquet"), join(cwd, "records"));
  await convert(join(cwd, "records"), join(cwd, "out.parquet"), {
    raw: "x=float16[2,3]",
    features: "x",
  });
  const read = `
import pyarrow.parquet as pq
x = pq.read_table("out.parquet")["x"].combine_chunks().to_numpy_ndarray()
output = [str(x.dtype), x[1].tolist()]`;
  assert.deepEqual(python(PRELUDE + read, { cwd }), [
    "float16",
    [
      [6, 7, 8],
      [9, 10, 11],
    ],
  ]);
});
