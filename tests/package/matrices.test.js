// Sparse matrices and arrays in and out. tests/tensorflow/matrices.test.js holds them to SciPy, NumPy and TensorFlow.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import { npy } from "./arrays.js";
import { inChild } from "./child.js";
import { imported } from "./importing.js";
import {
  cli,
  collect,
  example,
  flip,
  floats,
  folder,
  frames,
  ints,
  shell,
  text,
} from "./support.js";

const BANNER = "%%MatrixMarket matrix coordinate real general\n";
const MTX = `${BANNER}3 4 3\n1 3 1.5\n2 1 2.5\n2 4 3.5\n`;
const DENSE = [
  [0, 0, 1.5, 0],
  [2.5, 0, 0, 3.5],
  [0, 0, 0, 0],
];

async function matrixIn(source, options) {
  const rows = (await collect(tw.readExamples(source, options))).map(({ x }) => x);
  return tw.toJS(tw.sparseToDense(tw.deserializeManySparse(rows)));
}

test("a row is a record, in whichever format and however many shards", async () => {
  const cwd = folder({
    "m.mtx": MTX,
    "m.MTX.gz": gzipSync(MTX.replaceAll("\n", "\r\n")),
    "m.svm": "1 2:1.5\n0 3:3.5 0:2.5\n1\n",
  });
  const script = `tw convert m.mtx t --shards 2 && tw convert t@2 m.npz && tw convert m.svm m.libsvm.gz &&
    cat m.mtx | tw convert - piped --from mtx && tw convert m.npz - --to mtx`;
  assert.equal(shell(script, cwd).stdout, MTX);
  for (const name of ["m.mtx", "m.MTX.gz", "m.svm", "t@2", "m.npz", "m.libsvm.gz", "piped"])
    assert.deepEqual(await matrixIn(join(cwd, name)), DENSE, name);
  assert.equal(
    cli(["convert", "t@2", "-", "--to=mtx", "--limit=1"], { cwd }).stdout,
    `${BANNER}1 4 1\n1 3 1.5\n`,
  );
  assert.deepEqual((await matrixIn(join(cwd, "m.svm"), { width: 5 }))[1], [2.5, 0, 0, 3.5, 0]);
});

test("carriage returns alone may end the lines", async () => {
  for (const [name, content] of [
    ["a.mtx", MTX],
    ["a.svm", "# ratings\n1 2:1.5\n0 3:3.5\n"],
  ]) {
    const { lines } = await imported({ [name]: content });
    assert.ok(lines.length > 1);
    assert.deepEqual((await imported({ [name]: content.replaceAll("\n", "\r") })).lines, lines);
  }
});

test("the steps and edits of convert apply to matrices", async () => {
  const cwd = folder({ "a.libsvm": "1 qid:1 1:2\n0 qid:1 2:3\n1 qid:2 0:4\n" });
  const run = (...args) => cli(["convert", "a.libsvm", ...args], { cwd });
  assert.equal(
    run("-", "--to=libsvm", "-w", "label = 1", "--drop=qid").stdout,
    "1 1:2.0\n1 0:4.0\n",
  );
  assert.match(run("m.mtx").stderr, /leaves out "label", "qid"/);
  run("{split}.mtx", "--split=a=0.67,b=0.33", "--sparse-as=features", "--features=x");
  assert.deepEqual(
    ["a", "b"].map((part) => text(readFileSync(join(cwd, `${part}.mtx`))).split("\n")[1]),
    ["2 3 2", "1 3 1"],
  );
  run("y.npy", "--features=label");
  assert.equal(cli(["cat", "y.npy"], { cwd }).stdout, '{"x":[1]}\n{"x":[0]}\n{"x":[1]}\n');
});

test("arrays keep their shapes through edits, and a cast makes a list of wide numbers", async () => {
  const cube = { "a.npy": npy("<i4", [1, 2, 2], Int32Array.of(1, 2, 3, 4)) };
  for (const [options, line] of [
    [{ features: ["x"] }, '{"x":[1,2,3,4],"x/shape":[2,2]}'],
    [{ rename: "x=y" }, '{"y":[1,2,3,4],"y/shape":[2,2]}'],
    [{ drop: ["x/shape"] }, '{"x":[1,2,3,4]}'],
  ])
    assert.deepEqual((await imported(cube, options)).lines, [line]);
  const cwd = folder(cube);
  cli(["convert", "a.npy", "b.npy", "--raw=x=uint8[2,2]"], { cwd });
  assert.match(readFileSync(join(cwd, "b.npy"), "latin1"), /'\|u1'.*\(1, 2, 2,? ?\)/);

  const wide = (...values) => ({ "a.npy": npy("<f8", [1, 2], Float64Array.from(values)) });
  assert.deepEqual((await imported(wide(1 / 3, 2), { cast: "x=float" })).lines, [
    '{"x":[0.33333334,2.0]}',
  ]);
  assert.deepEqual((await imported(wide(2 ** 40 + 1, 2), { cast: "x=int64" })).lines, [
    '{"x":[1099511627777,2]}',
  ]);
  assert.match((await imported(wide(1, 2.5), { cast: "x=int64" })).error, /2.5 is not a whole/);
});

test("features that may be arrays or a sparse tensor are exported as the user says", () => {
  const cwd = folder({
    in: frames([example({ u_indices: ints(3, 1, 1), u_values: floats(1, 2, 5) })]),
  });
  const run = (...args) => cli(["convert", "in", ...args], { cwd });
  assert.match(run("a.npz").stderr, /"u" may be a sparse tensor, or arrays/);
  run("a.npz", "--features=u_indices,u_values");
  assert.equal(
    cli(["cat", "a.npz"], { cwd }).stdout,
    '{"u_indices":[3,1,1],"u_values":[1.0,2.0,5.0]}\n',
  );
  run("m.npz", "--features=u");
  assert.match(cli(["cat", "m.npz", "--tensors"], { cwd }).stdout, /"values":\[7.0,1.0\]/);
});

test("a value must survive its dtype, unless it is left out", () => {
  const cwd = folder({
    in: frames([example({ x: floats(0.5, 1e6) })]),
    "a.svm": "1257.302210933933 1:2\n",
  });
  assert.match(
    cli(["convert", "in", "x.npy", "--raw=x=float16[2]"], { cwd }).stderr,
    /1000000.0 would change as a float16/,
  );
  const run = (...args) => cli(["convert", "a.svm", "-", ...args], { cwd });
  assert.match(run("--to=libsvm").stderr, /"label" would change/);
  assert.equal(run("--to=mtx").stdout, `${BANNER}1 2 1\n1 2 2.0\n`);
});

test("bad input gets its file, line and cause, and no output", async () => {
  const cwd = folder({ "m.mtx": MTX });
  await convert(join(cwd, "m.mtx"), join(cwd, "m.npz"));
  const npz = readFileSync(join(cwd, "m.npz"));
  for (const [files, message, options] of [
    [{ "a.mtx": MTX.replace("2 4", "2 5") }, /^a.mtx: line 5: "5" is not a column from 1 to 4/],
    [{ "a.mtx": MTX.slice(0, -8) }, /^a.mtx: it is cut short: it has 2 of its 3 entries/],
    [{ "a.libsvm": "1 1:1\n1 2\n" }, /^a.libsvm: line 2: "2" is not an index and a number/],
    [{ "a.libsvm": "1 4:1" }, /outside the width of 4/, { width: 4 }],
    [{ "a.mtx": MTX }, /--width is for libsvm/, { width: 4 }],
    [{ "a.npy": npy("|O", [1], "pickled") }, /^a.npy: .* pickle/],
    [{ "a.npz": npz.subarray(0, 300) }, /^a.npz: it is not a whole ZIP file/],
    [
      { "a.npz": flip(npz, npz.indexOf(Buffer.from(Float64Array.of(2.5).buffer))) },
      /^a.npz: its member data.npy is damaged/,
    ],
  ])
    assert.match((await imported(files, options)).error, message);
  const mixed = {
    "d/a.mtx": MTX,
    "d/b.mtx": "%%MatrixMarket matrix array integer general\n1 1\n1",
  };
  assert.match(
    (await imported(mixed, {}, "d")).error,
    /b.mtx: it holds int64, but d\/a.mtx holds float64/,
  );
});

test("an export that cannot hold the records says why, and leaves nothing", () => {
  const cwd = folder({
    in: frames([example({ a: ints(1), b: floats(1) }), example({ a: ints(2), b: floats(1, 2) })]),
  });
  for (const [args, message] of [
    [["o.npz"], /"b" has no one shape/],
    [["o.npy"], /choose one feature with --features, of "a", "b"/],
    [["o.libsvm", "-f", "b"], /in: record 0.*"label"/],
    [["o.npy.gz", "-f", "a"], /leave out the .gz/],
  ])
    assert.match(cli(["convert", "in", ...args], { cwd }).stderr, message);
  assert.deepEqual(readdirSync(cwd), ["in"]);
});

test("Fortran order gives the same records as C order, across blocks", async () => {
  const [rows, columns] = [70_000, 3];
  const fortran = Int32Array.from(
    { length: rows * columns },
    (_, i) => (i % rows) * columns + Math.floor(i / rows),
  );
  const plain = Int32Array.from(fortran.keys());
  const [ours, theirs] = [
    await imported({ "a.npy": npy("<i4", [rows, columns], fortran, true) }),
    await imported({ "a.npy": npy("<i4", [rows, columns], plain) }),
  ];
  assert.equal(ours.lines.at(-1), '{"x":[209997,209998,209999]}');
  assert.ok(ours.bytes.equals(theirs.bytes));
});

test("memory follows the entries and never the shape, and libsvm streams", () => {
  inChild(250, async () => {
    const banner = "%%MatrixMarket matrix coordinate real general\n";
    const cwd = folder({
      "wide.mtx": `${banner}2 ${2 ** 40} 1\n2 ${2 ** 40} 1\n`,
      "tall.mtx": `${banner}${2 ** 40} 1 0\n`,
      "long.svm": "",
    });
    await convert(`${cwd}/wide.mtx`, `${cwd}/wide.npz`);
    const [, { x }] = await collect(tw.readExamples(`${cwd}/wide.npz`));
    assert.deepEqual(tw.toJS(tw.deserializeSparse(x).indices), [[2n ** 40n - 1n]]);
    await assert.rejects(tw.countRecords(`${cwd}/tall.mtx`), { code: "LIMIT" });
    const block = `1${Array.from({ length: 100 }, (_, i) => ` ${i}:1`).join("")}\n`.repeat(1000);
    for (let i = 0; i < 100; i++)
      (await import("node:fs")).appendFileSync(`${cwd}/long.svm`, block);
    assert.equal(await tw.countRecords(`${cwd}/long.svm`), 100_000);
  });
});
