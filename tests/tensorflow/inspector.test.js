// The inspector's code must rebuild what TensorFlow wrote, and what it makes must be TensorFlow's bytes.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT, runModule } from "../package/support.js";
import {
  button,
  download,
  feature,
  newPage,
  openBuilder,
  openFiles,
  paste,
  rows,
  shows,
  submit,
} from "../web/inspector.js";
import { python } from "./peer.js";

const DESCRIBE = `
import tensorflow as tf
def describe(t):
    values = [v.decode() if isinstance(v, bytes) else v for v in t.values.numpy().tolist()]
    return [t.indices.numpy().tolist(), values, t.dense_shape.numpy().tolist(), t.dtype.name]
`;

const WRITE = `${DESCRIBE}
import os
os.chdir(input)
F = tf.train.Feature
strings = lambda v: F(bytes_list={"value": list(v)})
ints = lambda v: F(int64_list={"value": list(v)})
floats = lambda v: F(float_list={"value": list(v)})
triple = lambda t: tf.io.serialize_sparse(t).numpy()
pack = lambda t: tf.io.serialize_tensor(t).numpy()
def matrix(i):
    return tf.SparseTensor([[0, i], [2, 1]], [1.5 + i, -2.0], [3, 4 + i])
def features(i):
    m = matrix(i)
    words = tf.SparseTensor([[i], [5]], ["a b", "é"], [6])
    down, across = m.indices.numpy().T
    return {
        'odd "name': strings([*triple(words), *triple(tf.sparse.reset_shape(words, [9]))]),
        "triple": strings(triple(m)),
        "inside": strings([pack(triple(m))]),
        "batch": strings([pack(tf.io.serialize_many_sparse(m))]),
        "variant": strings([pack(tf.io.serialize_sparse(m, out_type=tf.variant))]),
        "flat_indices": ints(m.indices.numpy().ravel()), "flat_values": floats(m.values), "flat_shape": ints(m.dense_shape),
        "open_indices0": ints(down), "open_indices1": ints(across), "open_values": ints([7, 8]),
        "p_indices": strings([pack(m.indices)]), "p_values": strings([pack(m.values)]), "p_dense_shape": strings([pack(m.dense_shape)]),
        "word": ints([4, 9 + i]), "weight": floats([0.25, 0.5]),
    }
with tf.io.TFRecordWriter("data.gz", "GZIP") as out:
    for i in range(4):
        out.write(tf.train.Example(features={"feature": features(i) if i != 2 else {"id": ints([i])}}).SerializeToString())
with tf.io.TFRecordWriter("lists") as out:
    lists = {"s_indices": {"feature": [ints([1, 3]), ints([0]), ints([])]}, "s_values": {"feature": [floats([1, 2]), floats([3]), floats([])]}}
    out.write(tf.train.SequenceExample(feature_lists={"feature_list": lists}).SerializeToString())
with tf.io.TFRecordWriter("bare") as out:
    out.write(pack(triple(matrix(1))))
m = matrix(1)
stacked = tf.SparseTensor([[0, 0, 1], [0, 2, 1], [2, 0, 3], [2, 2, 1]], [2.5, -2.0, 4.5, -2.0], [3, 3, 7])
output = {
    "matrix": describe(m),
    "stacked": describe(stacked),
    "second": describe(tf.SparseTensor([[1], [5]], ["a b", "é"], [9])),
    "open": describe(tf.SparseTensor(m.indices, tf.constant([7, 8], tf.int64), [3, 2])),
    "paired": describe(tf.SparseTensor([[4], [10]], [0.25, 0.5], [11])),
    "lists": describe(tf.SparseTensor([[0, 1], [0, 3], [1, 0]], [1.0, 2.0, 3.0], [3, 4])),
    "printed": str(tf.io.serialize_sparse(m)),
}
`;

test("the Code tab's Python and JavaScript rebuild the tensor on the screen", async (t) => {
  const cwd = folder();
  const expected = python(WRITE, cwd);
  const cases = [];
  const take = async (page, name, wanted) => {
    await button(page, "Code").click();
    if (name) await page.getByLabel("Code for").selectOption({ label: `the tensor ${name}` });
    const codes = [];
    for (const [language, mark] of [
      ["Python", /print\(tensor\)$/],
      ["JavaScript", /console.log\(tensor\);$/],
    ]) {
      await button(page, language).click();
      await shows(page.locator("pre.card"), mark);
      codes.push(await page.locator("pre.card").innerText());
    }
    cases.push({ name, codes, wanted: expected[wanted] });
    await button(page, "Records").click();
  };

  const page = await openFiles(t, join(cwd, "data.gz"));
  await submit(page, "Go to record", "1");
  await shows(page.locator(".detail h2"), /^Record 1 /);
  for (const name of ["triple", "inside", "batch", "variant", "flat", "p"])
    await take(page, name, "matrix");
  await take(page, "open", "open");
  await button(feature(page, 'odd "name'), "Next tensor").click();
  await take(page, 'odd "name', "second");
  for (const name of ["triple", "flat"]) {
    await feature(page, name).getByLabel("Stack into a batch").check();
    await take(page, name, "stacked");
  }
  await page.getByText("Pair features").click();
  await page.getByLabel("values", { exact: true }).selectOption("weight");
  await page.getByLabel("indices 0").selectOption("word");
  await button(page, "Pair").click();
  await take(page, "weight", "paired");
  await take(await openFiles(t, join(cwd, "lists")), "s", "lists");
  await take(await openFiles(t, join(cwd, "bare")), undefined, "matrix");
  const pasted = await newPage(t);
  await paste(pasted, expected.printed);
  await take(pasted, "pasted", "matrix");

  const run = `${DESCRIBE}
import contextlib, io, os
os.chdir(input["cwd"])
output = []
for code in input["codes"]:
    scope = {}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, scope)
    output.append(describe(scope["tensor"]))`;
  const fromPython = python(run, { cwd, codes: cases.map(({ codes }) => codes[0]) });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/tensorwire"));
  const report = `
    import { writeFileSync } from "node:fs";
    const parts = [tensor.indices, tensor.values, tensor.denseShape].map((part) => tw.toJS(part));
    writeFileSync("out.json", JSON.stringify([...parts, tensor.values.dtype], (_, v) => (typeof v === "bigint" ? Number(v) : v)));`;
  cases.forEach(({ name, codes, wanted }, i) => {
    assert.deepEqual(fromPython[i], wanted, `${name} in Python`);
    runModule(codes[1] + report, [], { cwd });
    assert.deepEqual(
      JSON.parse(readFileSync(join(cwd, "out.json"))),
      wanted,
      `${name} in JavaScript`,
    );
  });
});

test("what the page builds, mends, slices and converts has TensorFlow's bytes", async (t) => {
  const cwd = folder();
  const page = await openBuilder(t);
  const made = {};
  const take = async (name, from, label) =>
    (made[name] = Buffer.from((await download(from, label)).data).toString("base64"));
  const type = async (dtype, entries, shown) => {
    await page.getByLabel("dtype").selectOption(dtype);
    await page.getByLabel("Entries, one to a line").fill(entries);
    await shows(rows(page, "Entries").first(), shown);
    await take(dtype, page, "Download TFRecord");
  };
  await type("string", '0, 1 = é\n2, 2 = "a\\nb"', /é/);
  await type("int64", "1, 1 = -9223372036854775807", /-9223372036854775807/);
  await type("float32", "2, 3 = 0.1\n0, 1 = 1.5\n1, 2 = -2", /0\.1/);
  await button(page, "Reorder").click();
  await shows(rows(page, "Entries").first(), /1\.5/);
  await submit(page, "Range to take", "1:3, 2:");
  await shows(page.locator(".tensor .facts"), /2 × 2/);
  await take("sliced", page, "Save as TFRecord");
  await button(page, "Example").click();
  await page.getByLabel("Features, as JSON").fill('{"id": 7, "name": "föx", "x": [0.1, 2]}');
  await shows(page.locator(".outcome:not([disabled])"), /föx/);
  await take("example", page, "Download TFRecord");

  const write = `import os, scipy.sparse as sp, numpy as np
sp.save_npz(os.path.join(input, "m.npz"), sp.csr_matrix(np.array([[0, 1.5, 0], [2, 0, 3]], "float32")))
output = None`;
  python(write, cwd);
  await take("matrix", await openFiles(t, join(cwd, "m.npz")), "TFRecord");
  await take("table", await openFiles(t, { "t.csv": "id;name\n7;föx\n" }), "TFRecord");

  const expected = python(
    `import base64, os, tensorflow as tf
F, S = tf.train.Feature, tf.SparseTensor
def file(*records):
    path = os.path.join(input, "expected")
    with tf.io.TFRecordWriter(path) as out:
        for one in records:
            out.write(tf.train.Example(features={"feature": one}).SerializeToString(deterministic=True))
    return base64.b64encode(open(path, "rb").read()).decode()
x = lambda t: {"x": F(bytes_list={"value": list(tf.io.serialize_sparse(t).numpy())})}
unordered = S([[2, 3], [0, 1], [1, 2]], [0.1, 1.5, -2], [3, 4])
row = {"id": F(int64_list={"value": [7]}), "name": F(bytes_list={"value": ["föx".encode()]})}
output = {
    "string": file(x(S([[0, 1], [2, 2]], ["é", "a\\nb"], [3, 4]))),
    "int64": file(x(S([[1, 1]], tf.constant([1 - 2**63], tf.int64), [3, 4]))),
    "float32": file(x(unordered)),
    "sliced": file(x(tf.sparse.slice(tf.sparse.reorder(unordered), [1, 2], [2, 2]))),
    "example": file({**row, "x": F(float_list={"value": [0.1, 2]})}),
    "matrix": file(x(S([[1]], [1.5], [3])), x(S([[0], [2]], [2.0, 3.0], [3]))),
    "table": file(row),
}`,
    cwd,
  );
  assert.deepEqual(made, expected);
});
