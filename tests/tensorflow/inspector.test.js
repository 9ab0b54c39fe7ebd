// The inspector's Code tab: its Python and its JavaScript must rebuild what TensorFlow wrote.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folder, ROOT, runModule } from "../package/support.js";
import { button, feature, newPage, openFiles, paste, shows, submit } from "../web/inspector.js";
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
