// The .idx files of DALI and the `tfrecord` package: each frame's offset and size.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ABC, cli, flip, folder, frames } from "./support.js";

const DATA = frames(["a", "", "x".repeat(2 ** 20), "abc"]);
const INDEX = "0 17\n17 16\n33 1048592\n1048625 19\n";

test("index writes a file beside each input, in uncompressed bytes", () => {
  const cwd = folder({ a: DATA, "b.gz": gzipSync(DATA), empty: "" });
  for (const _ of ["first", "again"]) assert.equal(cli(["index", "."], { cwd }).status, 0, _);
  const written = ["a", "b.gz", "empty"].map((name) =>
    readFileSync(join(cwd, `${name}.idx`), "utf8"),
  );
  assert.deepEqual(written, [INDEX, INDEX, ""]);
  assert.equal(cli(["verify", "."], { cwd }).status, 0);
});

test("damage leaves no index at all, and a pipe gets none", () => {
  const cwd = folder({ a: DATA, b: flip(ABC, 33) });
  const { status, stderr } = cli(["index", "a", "b"], { cwd });
  assert.match(stderr, /b: record 1/);
  assert.deepEqual([status, readdirSync(cwd)], [1, ["a", "b"]]);
  assert.match(cli(["index", "-"], { cwd, input: ABC }).stderr, /only whole files on the disk/);
});

test("verify finds an index that does not describe its file", () => {
  const verified = (index, ...flags) =>
    cli(["verify", "a", ...flags], { cwd: folder({ a: DATA, "a.idx": index }) });
  assert.equal(verified(`${INDEX.replaceAll("\n", "\r\n").replace(" ", "\t")}\r\n`).status, 0);
  assert.match(
    verified(INDEX.replace("17 16", "17 15")).stdout,
    /a.idx: its line for record 1 should be "17 16"/,
  );
  assert.match(verified("0 17\n").stdout, /it ends after 1 record, .*\ndamaged: 1 fault, 4 intact/);
  const { status, stdout } = verified(`${INDEX}1048644 16\n`, "--json");
  const indexes = [{ file: "a.idx", reason: "it goes on after the file's 4 records" }];
  assert.deepEqual([status, JSON.parse(stdout).indexes], [1, indexes]);
});
