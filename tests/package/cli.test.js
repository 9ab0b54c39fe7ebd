import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  ABC,
  CLI,
  cli,
  example,
  file,
  flip,
  floats,
  folder,
  FOUR_STATES,
  frames,
  hex,
  ints,
  sample,
  strings,
} from "./support.js";

const fine = (stdout) => ({ status: 0, stdout, stderr: "" });

test("cat prints exact JSON Lines", () => {
  const path = file(
    frames([
      example({
        n: ints(2n ** 53n + 1n),
        x: floats(0.620390625, 1, NaN),
        b: strings("é", hex("02000000")),
        k: "",
      }),
    ]),
  );
  assert.deepEqual(
    cli(["cat", path]),
    fine(
      '{"b":["é",{"base64":"AgAAAA=="}],"k":null,"n":[9007199254740993],"x":[0.62039065,1.0,"NaN"]}\n',
    ),
  );
});

test("cat takes a window of records and a selection of features", () => {
  assert.deepEqual(
    cli(["cat", sample("weather"), "--skip", "5", "--limit", "2", "--features", "day"]),
    fine('{"day":[5]}\n{"day":[6]}\n'),
  );
});

test("cat prints the records before a fault and then fails, or skips it with a warning", () => {
  const options = { cwd: folder({ x: flip(ABC, 32) }) };
  const fault = "x: record 1 at offset 20: the payload CRC does not match";
  assert.deepEqual(cli(["cat", "x"], options), {
    status: 1,
    stdout: '"aaaa"\n',
    stderr: `error: ${fault}\n`,
  });
  assert.deepEqual(cli(["cat", "x", "--skip-damage"], options), {
    status: 0,
    stdout: '"aaaa"\n"cccc"\n',
    stderr: `warning: ${fault} (20 bytes lost)\n`,
  });
});

test("inputs are files, folders, globs, shard sets and standard input", () => {
  const cwd = folder({
    "d/t-00000-of-00002.gz": gzipSync(ABC),
    "d/t-00001-of-00002.gz": "",
    "d/in/[x]": ABC,
    "d/_SUCCESS": "done",
    "d/.t.crc": "crc",
  });
  for (const [input, count] of [
    ["d", 6],
    ["d/*.gz", 3],
    ["d/t@2", 3],
    ["d/t@2.gz", 3],
    ["d/in/[x]", 3],
    ["-", 3],
  ]) {
    assert.deepEqual(
      cli(["count", input], { cwd, input: gzipSync(ABC) }),
      fine(`${count}\n`),
      input,
    );
  }
});

test("a missing shard is named", () => {
  const cwd = folder(Object.fromEntries([0, 1, 3].map((i) => [`t-0000${i}-of-00004`, ABC])));
  for (const input of [".", "t@4", "t-*"]) {
    assert.deepEqual(cli(["count", input, "--allow=missing-shards"], { cwd }), {
      status: 0,
      stdout: "9\n",
      stderr: "warning: 1 shard missing: t-00002-of-00004\n",
    });
  }
  assert.deepEqual(cli(["count", "t-00001-of-00004"], { cwd }), fine("3\n"));
});

test("verify lists each fault and exits 1", () => {
  assert.deepEqual(cli(["verify", file(ABC)]), fine("ok: 3 intact records in 1 file\n"));
  const path = file(flip(ABC, 13).subarray(0, 54));
  const { status, stdout } = cli(["verify", path]);
  assert.equal(status, 1);
  assert.match(
    stdout,
    /record 0 at offset 0: the payload CRC.*\n.*record 2 at offset 40: truncated.*\ndamaged: 2 faults, 1 intact record/,
  );
  assert.equal(JSON.parse(cli(["verify", "--json", path]).stdout).damage.length, 2);
});

test("schema reports as a table or as JSON with every digit", () => {
  const path = file(gzipSync(frames([...FOUR_STATES, example({ a: ints(2n ** 63n - 1n) })])));
  const { stdout } = cli(["schema", "--json", path]);
  const { records, compression, payload, features } = JSON.parse(stdout);
  assert.deepEqual(
    [records, compression, payload, features[0].name, features[0].kind],
    [5, "gzip", "Example", "a", "int64"],
  );
  assert.match(stdout, /"max": 9223372036854775807/);
  assert.match(
    cli(["schema", path]).stdout,
    /\na +int64 +4 +1 +1 +1 +0 to 1 ▄█ +7 to 9223372036854775807/,
  );
});

test("names cannot send commands to the terminal", () => {
  const path = file(frames([example({ "\x1b[2J\u009b": ints(1) })]));
  for (const args of [["cat"], ["schema"], ["schema", "--json"]]) {
    assert.match(cli([...args, path, "--payload", "example"]).stdout, /\\u001b\[2J\\u009b/);
  }
});

test("a wrong call exits 2", () => {
  for (const args of [
    [],
    ["frobnicate"],
    ["cat"],
    ["cat", "nowhere"],
    ["cat", "*.nothing"],
    ["cat", sample("weather"), "--limit", "x"],
  ]) {
    const { status, stdout, stderr } = cli(args);
    assert.deepEqual([status, stdout, stderr.length > 0], [2, "", true], args.join(" "));
  }
});

test("a limit's error names its flag", () => {
  assert.match(
    cli(["count", file(ABC), "--max-record-bytes", "3"]).stderr,
    /over the limit --max-record-bytes of 3/,
  );
});

test("a closed pipe ends quietly", () => {
  const path = file(frames(Array(50_000).fill(FOUR_STATES[3])));
  const script = 'set -o pipefail; "$0" "$1" cat "$2" | head -1';
  const { status, stdout, stderr } = spawnSync(
    "bash",
    ["-c", script, process.execPath, CLI, path],
    { encoding: "utf8" },
  );
  assert.deepEqual({ status, stdout, stderr }, fine('{"a":[7]}\n'));
});

test(
  "a terminal gets cut values and a progress bar",
  { skip: process.platform !== "linux" },
  () => {
    const onTerminal = (command) =>
      execFileSync("script", ["-qec", command, "/dev/null"], { encoding: "utf8" });
    const path = file(frames([example({ a: ints(...Array(100).keys()) })]));
    assert.match(onTerminal(`node '${CLI}' cat '${path}'`), /15,"… 84 more"\]/);
    assert.match(
      onTerminal(`(sleep 1; cat '${path}') | node '${CLI}' count -`),
      /\d+ B, [01] record/,
    );
  },
);
