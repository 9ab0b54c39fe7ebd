// From names to files: folders, globs and shard sets, in the library as in the command.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { countRecords, countRecordsByFile, planSplits, verify } from "tensorwire";
import { ABC, cli, folder, runModule, sample } from "./support.js";

const each = (...names) => folder(Object.fromEntries(names.map((name) => [name, ABC])));
const filesOf = async (cwd, name) =>
  (await countRecordsByFile(join(cwd, name))).map(({ file }) => file.slice(cwd.length + 1));
const GAP = [0, 1, 3].map((i) => `t-0000${i}-of-00004`);

test("a string source is anything that the command takes, and a path that exists wins", async () => {
  const cwd = each(
    "d/t-00000-of-00002",
    "d/t-00001-of-00002",
    "e/[ab]",
    "e/a",
    "f/t@1",
    "f/t-00000-of-00001",
  );
  for (const name of ["d", "d/t@2", "d/t-*"])
    assert.equal(await countRecords(join(cwd, name)), 6, name);
  assert.deepEqual(
    [await filesOf(cwd, "e/[ab]"), await filesOf(cwd, "f/t@1")],
    [["e/[ab]"], ["f/t@1"]],
  );
  const [split] = await planSplits(join(cwd, "e/a"));
  assert.equal(await countRecords(JSON.stringify(split)), 3);
  const code = 'import { countRecords } from "tensorwire"; console.log(await countRecords("-"))';
  assert.equal(runModule(code, [], { input: ABC }), "3");
  await assert.rejects(countRecords(join(cwd, "*.none")), {
    code: "IO",
    message: /no file matches/,
  });
});

test("a glob reads the folders that it matches, and no hidden name unless it asks for one", async () => {
  const cwd = each(
    ...["d/2024-01/a", "d/2024-02", "d/2025", "p (1)/a", "q/copy (2)/a", "q/_id=1/a"],
    ...["out/a", "out/in/b", "out/_temporary/0/c", "out/.d", "out/_val", "out/e._COPYING_"],
  );
  for (const [pattern, files] of [
    ["d/2024-*", ["d/2024-01/a", "d/2024-02"]],
    ["out/**", ["out/a", "out/in/b"]],
    ["out/*", ["out/a", "out/in/b"]],
    ["out/_v*", ["out/_val"]],
    ["out/_temporary/*", ["out/_temporary/0/c"]],
    ["p (1)/*", ["p (1)/a"]],
    ["*/copy (2)/*", ["q/copy (2)/a"]],
    ["d/(2025|2024-02)", ["d/2024-02", "d/2025"]],
    ["q", ["q/_id=1/a", "q/copy (2)/a"]],
  ])
    assert.deepEqual(await filesOf(cwd, pattern), files, pattern);
});

test("on Windows a backslash in a glob separates folders", () => {
  const code = `import { countRecords } from "tensorwire";
    await countRecords(${JSON.stringify(join(each("a"), "*"))});
    Object.defineProperty(process, "platform", { value: "win32" });
    console.log(await countRecords(${JSON.stringify(`${each("data/a", "data/b")}\\data\\*`)}))`;
  assert.equal(runModule(code), "6");
});

test("a link that repeats a file is an error, as is one that loops", async () => {
  const cwd = each("v1/a");
  symlinkSync("v1", join(cwd, "latest"));
  assert.match(cli(["count", "."], { cwd }).stderr, /^error: latest\/a and v1\/a are one file/);
  symlinkSync("..", join(cwd, "v1/up"));
  await assert.rejects(countRecords(cwd), /up: it links back to/);
});

test("verify fails on a missing shard, and has it in its report", async () => {
  const cwd = each(...GAP);
  for (const inputs of [["."], ["t@4"], ["t-*"], GAP]) {
    const { status, stdout } = cli(["verify", "--json", ...inputs], { cwd });
    const { ok, records, shards } = JSON.parse(stdout);
    assert.deepEqual([status, ok, records, shards[0].files], [1, false, 9, ["t-00002-of-00004"]]);
  }
  assert.equal(
    cli(["verify", "."], { cwd }).stdout,
    "1 shard missing: t-00002-of-00004\ndamaged: 1 fault, 9 intact records in 3 files\n",
  );
  assert.equal((await verify(each(GAP[0]))).shards[0].files.length, 3);
});

test("shards that were only left out are a warning, and no fault", () => {
  const cwd = each(...GAP, "t-00002-of-00004");
  assert.deepEqual(cli(["verify", ...GAP], { cwd }), {
    status: 0,
    stdout: "ok: 9 intact records in 3 files\n",
    stderr: "warning: 1 shard not among the inputs: t-00002-of-00004\n",
  });
});

test("shards that are named as files of a browser are a choice, with a warning", async () => {
  const heard = [];
  await countRecords(
    GAP.map((name) => new File([ABC], name)),
    { onWarning: ({ files }) => heard.push(files) },
  );
  assert.deepEqual(heard, [["t-00002-of-00004"]]);
});

test("two sets of one stem stop a read of the folder, and fail verify", () => {
  const cwd = folder();
  const run = (...args) => cli(args, { cwd });
  for (const count of [4, 2])
    run("convert", sample("weather"), "t", `--shards=${count}`, "--allow=doubled-files");
  assert.match(run("count", ".").stderr, /^error: t@2 and t@4 have one stem/);
  assert.deepEqual([run("verify", ".").status, run("verify", "t@2").status], [1, 0]);
  assert.equal(run("count", "t@2", "t@4").stdout, "400\n");
});

test("a single file or a compressed set beside shards of its stem is doubled data too", () => {
  for (const [first, second] of [
    [["t", "--shards=2"], ["t"]],
    [["t"], ["t", "--shards=2"]],
    [
      ["t", "--shards=2"],
      ["t.gz", "--shards=2"],
    ],
  ]) {
    const cwd = folder();
    cli(["convert", sample("weather"), ...first], { cwd });
    assert.match(
      cli(["convert", sample("weather"), ...second, "--allow=doubled-files"], { cwd }).stderr,
      /^warning: .* would stay beside/,
    );
    assert.equal(cli(["verify", "."], { cwd }).status, 1);
  }
});

test("repair does not say that nothing was lost where a shard is missing", () => {
  assert.equal(
    cli(["repair", "t@4", "out", "--allow=missing-shards"], { cwd: each(...GAP) }).stdout,
    "1 shard missing: t-00002-of-00004\nsaved 9 records to out; nothing was lost from the files that are there\n",
  );
});

test("a shard set with two endings is an error that names both, and each can be read", () => {
  const names = ["t-00000-of-00002", "t-00001-of-00002"];
  const cwd = folder(
    Object.fromEntries(
      names.flatMap((name) => [
        [name, ABC],
        [`${name}.gz`, gzipSync(ABC)],
      ]),
    ),
  );
  const { status, stdout, stderr } = cli(["count", "t@2"], { cwd });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /2 extensions, none and "\.gz".*as 't-\*-of-00002' or t@2\.gz/);
  for (const name of ["t-*-of-00002", "t@2.gz"])
    assert.deepEqual(cli(["count", name], { cwd }), { status: 0, stdout: "6\n", stderr: "" });
  assert.equal(cli(["verify", "."], { cwd }).status, 1);
});

test("count lists each file", () => {
  const cwd = folder({ a: ABC, b: "" });
  assert.equal(cli(["count", ".", "--by-file"], { cwd }).stdout, "3  a\n0  b\n3  total\n");
});
