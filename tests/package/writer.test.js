import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createWriteStream, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync, inflateSync } from "node:zlib";
import {
  createWriter,
  decodeExample,
  encodeExample,
  encodeSequenceExample,
  findTensors,
  readExamples,
  sparseTensor,
  tensor,
} from "tensorwire";
import {
  ABC,
  bytes,
  collect,
  example,
  floats,
  folder,
  frames,
  hex,
  ints,
  ROOT,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

async function written(records, options, destination = null) {
  const writer = createWriter(destination, options);
  for (const record of records) await writer.write(record);
  return writer.close();
}

test("each kind of value is encoded by the stated rule", () => {
  for (const [value, feature] of [
    [1, ints(1)],
    [[-1, 2 ** 40, -(2 ** 53) + 1], ints(-1, 2 ** 40, -(2 ** 53) + 1)],
    [[true, false], ints(1, 0)],
    [[-6519408338692630574n, 2n ** 53n + 1n], ints(-6519408338692630574n, 2n ** 53n + 1n)],
    [Int16Array.of(-2), ints(-2)],
    [[1, 2.5], floats(1, 2.5)],
    [Float64Array.of(1), floats(1)],
    [Float32Array.of(), floats()],
    [0.620390625, hex("12060a04ecd11e3f")],
    [["é", "", hex("8394a4ff00")], strings("é", "", hex("8394a4ff00"))],
    [hex("02000000"), strings(hex("02000000"))],
    [null, ""],
  ]) {
    assert.deepEqual(
      encodeExample({ ["__proto__"]: value, gone: undefined }),
      example({ ["__proto__"]: feature }),
    );
  }
  assert.deepEqual(
    encodeExample({ a: 1, b: [] }, { kinds: { a: "float", b: "int64" } }),
    example({ a: floats(1), b: ints() }),
  );
  assert.deepEqual(
    encodeSequenceExample({ featureLists: { s: [1, [1.5], null] } }),
    sequenceExample({}, { s: steps(floats(1), floats(1.5), "") }),
  );
});

test("what cannot be stored exactly is refused", () => {
  for (const [value, message] of [
    [2 ** 53, /must be a BigInt/],
    [2n ** 63n, /range of int64/],
    [[1, "a"], /integer/],
    [[[1]], /not an array/],
    [new Date(0), /not a Date/],
    ["\ud800", /surrogate/],
  ]) {
    assert.throws(() => encodeExample({ a: value }), { feature: "a", message });
  }
});

test("tensors and sparse tensors come back", () => {
  const [dense, sparse] = [tensor([[1, 2]]), sparseTensor([[1]], ["x"], [3])];
  const found = findTensors(encodeExample({ dense, sparse }));
  assert.deepEqual([found[0].dense, found[1].sparse], [[dense], [sparse]]);
});

test("files are the same whatever the order of keys, on every run", async () => {
  const plain = frames([hex("0a180a0a0a016112051a030a01010a0a0a016212051a030a0102")]);
  for (const [compression, unpack] of [
    ["none", bytes],
    ["gzip", gunzipSync],
    ["zlib", inflateSync],
  ]) {
    const { data } = await written([{ a: [1], b: [2] }], { compression });
    assert.deepEqual(bytes(unpack(data)), plain);
    assert.deepEqual((await written([{ b: [2], a: [1] }], { compression })).data, data);
  }
});

test("a kind never drifts, and a refused record leaves no trace", async () => {
  const writer = createWriter(null);
  await writer.write({ n: 1, x: 0.5 });
  await assert.rejects(writer.write({ fresh: "a", n: 1.5 }), {
    code: "MISMATCH",
    record: 1,
    feature: "n",
    message: /first written as int64.*kinds/,
  });
  await assert.rejects(writer.write({ x: "a" }), { code: "MISMATCH" });
  await writer.write({ fresh: 1, x: 2 });
  assert.deepEqual(
    (await writer.close()).data,
    frames([example({ n: ints(1), x: floats(0.5) }), example({ fresh: ints(1), x: floats(2) })]),
  );
  await assert.rejects(writer.write({}), /closed/);
});

test("paths, links and both kinds of stream get the same bytes", async () => {
  const dir = folder({ target: "old" });
  symlinkSync("target", join(dir, "link"));
  const chunks = [];
  for (const destination of [
    join(dir, "a"),
    join(dir, "link"),
    createWriteStream(join(dir, "b")),
    new WritableStream({ write: (chunk) => void chunks.push(chunk) }),
  ]) {
    await written(
      ["aaaa", "bbbb", "cccc"].map((text) => bytes(text)),
      {},
      destination,
    );
  }
  assert.deepEqual(
    [bytes(...chunks), ...["a", "b", "target"].map((name) => bytes(readFileSync(join(dir, name))))],
    Array(4).fill(ABC),
  );
  assert.ok(lstatSync(join(dir, "link")).isSymbolicLink());
});

test("shards go by count or by size", async () => {
  const rows = [0, 1, 2, 3, 4].map((id) => ({ id }));
  for (const [shards, expected] of [
    [2, ["024", "13"]],
    [{ count: 2, expectedRecords: 5 }, ["012", "34"]],
    [{ records: 2 }, ["01", "23", "4"]],
    [{ bytes: 100 }, ["012", "34"]],
    [6, [..."01234", ""]],
  ]) {
    const dir = folder();
    const { files } = await written(rows, { shards, compression: "gzip" }, join(dir, "t"));
    assert.deepEqual(
      readdirSync(dir),
      expected.map((_, i) => `t-0000${i}-of-0000${expected.length}`),
    );
    for (const [i, path] of files.entries())
      assert.equal(
        (await collect(readExamples(path))).map(({ id }) => id[0]).join(""),
        expected[i],
      );
  }
});

test("a write waits for a slow stream", async () => {
  let release;
  const writer = createWriter(
    new WritableStream({ write: () => new Promise((resolve) => (release = resolve)) }),
  );
  const writing = writer.write(new Uint8Array(2e6)).then(() => "written");
  assert.equal(
    await Promise.race([writing, new Promise((resolve) => setTimeout(resolve, 20, "waiting"))]),
    "waiting",
  );
  release();
  assert.equal(await writing, "written");
});

test("an abort does not wait for a stream that has stalled", async () => {
  const controller = new AbortController();
  const closing = createWriter(new WritableStream({ write: () => new Promise(() => {}) }), {
    signal: controller.signal,
  }).close();
  setTimeout(() => controller.abort(), 5);
  await assert.rejects(closing, { name: "AbortError" });
  assert.throws(() => createWriter(null, { compresion: "gzip" }), /not "compresion"/);
});

test(
  "an abort, a kill and a full disk leave the earlier file as it was",
  { skip: process.platform === "win32" },
  () => {
    for (const [limit, ending, printed] of [
      ["unlimited", "await writer.abort()", ""],
      ["unlimited", 'process.kill(process.pid, "SIGKILL")', ""],
      ["100", "await writer.close()", "IO\n"],
    ]) {
      const dir = folder({ out: "earlier" });
      const code = `const writer = (await import("tensorwire")).createWriter(${JSON.stringify(join(dir, "out"))});
      try { await writer.write(new Uint8Array(2e6)); ${ending}; } catch (error) { console.log(error.code); }`;
      const { stdout } = spawnSync(
        "bash",
        [
          "-c",
          `trap "" XFSZ; ulimit -f ${limit}; exec "$0" --input-type=module -e "$1"`,
          process.execPath,
          code,
        ],
        { cwd: ROOT, encoding: "utf8" },
      );
      assert.deepEqual([stdout, readFileSync(join(dir, "out"), "utf8")], [printed, "earlier"]);
      assert.deepEqual(
        readdirSync(dir).filter((name) => !(ending.includes("KILL") && name.startsWith("."))),
        ["out"],
      );
    }
  },
);

test("decoding and encoding are inverses", () => {
  const original = example({ a: "", b: floats(), c: strings("x", ""), d: ints(-1) });
  assert.deepEqual(encodeExample(decodeExample(original)), original);
});
