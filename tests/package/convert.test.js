import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  ABC,
  bytes,
  cli,
  example,
  flip,
  floats,
  folder,
  FOUR_STATES,
  frames,
  hex,
  ints,
  REAL_FILES,
  sample,
  strings,
  withRealFiles,
} from "./support.js";

const SILENT = { status: 0, stdout: "", stderr: "" };

function roundTrip(path, format, ...flags) {
  const cwd = folder();
  for (const args of [
    [path, `out.${format}`, ...flags],
    [`out.${format}`, "back"],
  ])
    assert.match(cli(["convert", ...args], { cwd }).stderr, /^wrote/);
  assert.deepEqual(cli(["diff", path, "back"], { cwd }), SILENT, `${path} through ${format}`);
  return readFileSync(join(cwd, `out.${format}`), "utf8");
}

/** What a file becomes, as `cat` prints it; or the error. */
function imported(name, content, ...flags) {
  const cwd = folder({ [name]: content });
  const { status, stderr } = cli(["convert", name, "out", ...flags], { cwd });
  if (status === 0) return cli(["cat", "out"], { cwd }).stdout.trim();
  assert.deepEqual(readdirSync(cwd), [name]);
  return stderr.trim();
}

const AWKWARD = join(
  folder({
    x: frames([
      example({
        ["__proto__"]: ints(-6519408338692630574n),
        b: strings(hex("8394a4ff00")),
        f: floats(1, NaN),
        t: strings('=1+1;"é"\n'),
      }),
      example({
        ["__proto__"]: ints(2n ** 53n + 1n),
        b: strings(hex("02000000")),
        f: floats(),
        t: strings(""),
      }),
      example({ b: strings(""), t: strings("#N/A") }),
      example({}),
    ]),
  }),
  "x",
);

for (const format of ["jsonl", "csv", "tsv.gz", "arrow", "arrows", "parquet"]) {
  test(`values, nulls and empty lists survive ${format}`, () =>
    [AWKWARD, sample("walks")].forEach((path) => roundTrip(path, format)));
}

test("proto-json keeps every state and every kind apart", () => {
  roundTrip(
    join(
      folder({
        x: frames([
          ...FOUR_STATES,
          example({ a: strings() }),
          example({ a: floats(-0, Infinity) }),
        ]),
      }),
      "x",
    ),
    "jsonl",
    "--format",
    "proto-json",
  );
});

test("real files survive proto-json", withRealFiles, () => {
  const rows = readFileSync(join(REAL_FILES, "SOURCES.tsv"), "utf8")
    .trim()
    .split("\n")
    .map((row) => row.split("\t"));
  for (const [name] of rows.filter((row) => row[8].endsWith("Example")))
    roundTrip(join(REAL_FILES, name), "jsonl", "--format", "proto-json");
});

test("exported text is not a formula", () => assert.match(roundTrip(AWKWARD, "csv"), /,"'=1\+1;/));

test("CSV as people save it gives the same values", () => {
  const expected =
    '{"id":[9007199254740993],"x":[1.0],"zip":["01234"]}\n{"id":[2],"x":[2.5],"zip":["99"]}';
  const clean = "id,x,zip\n9007199254740993,1,01234\n2,2.5,99\n";
  for (const [content, ...flags] of [
    [clean],
    [`\ufeff${clean.replaceAll("\n", "\r\n")}`],
    [clean.replaceAll(",", ";")],
    [clean.replaceAll(",", ", ")],
    [`\n${clean.replaceAll("\n", "\n,,\n\n")}`],
    [clean.replaceAll(",", ";").replace(".", ","), "--decimal-comma"],
    [`Sales\n${clean}`, "--header-line", "2"],
    [Buffer.from(clean, "utf16le"), "--encoding", "utf-16"],
  ]) {
    assert.equal(imported("a.csv", content, ...flags), expected);
  }
  assert.equal(
    imported("a.csv", "a,b\n1,2\n", "--schema", "a STRING, b FLOAT"),
    '{"a":["1"],"b":[2.0]}',
  );
});

test("CSV that is ambiguous or wrong names its line and cause", () => {
  assert.match(imported("a.csv", "a;b\n1;2\n3;1,5\n"), /a.csv: line 3: "1,5".*--decimal-comma/);
  assert.match(imported("a.csv", "Sales\na,b\n1,2\n3,4\n"), /line 2: .*--header-line/);
  assert.match(imported("a.csv", Buffer.from("a\né\n", "latin1")), /--encoding/);
  assert.match(
    imported("a.csv", "a\n1\nx\n", "--schema", "a INT"),
    /line 3: "x" in "a" is not int64/,
  );
});

test("what may not be meant gets a warning", () => {
  const cwd = folder({
    "a.csv": "n,zip,x\n1,11,0.5\n2,22,0.123456789\nTotal,033,1\n",
    digits: frames([example({ t: strings("3") })]),
  });
  const { stderr } = cli(
    ["convert", "a.csv", "out", "--schema", "typo INT", "--allow=unknown-features"],
    { cwd },
  );
  assert.match(
    stderr,
    /^warning: a.csv: line 4: "Total" .* "n" is text.*\nnote: a.csv: line 3: 0.123456789 .* is rounded.*\nwarning: no record has "typo"\nwrote/,
  );
  assert.match(cli(["convert", "digits", "b.csv"], { cwd }).stderr, /--schema with `t` STRING/);
  assert.equal(cli(["diff", "out", "digits", "--features", "typo"], { cwd }).status, 2);
});

test("a given schema is held to", () => {
  assert.match(
    imported("a.csv", "a,b\n1,\n", "--schema", "b INT NOT NULL"),
    /line 2: Field b does not allow null/,
  );
  assert.match(imported("a.csv", "a\n3000000000\n", "--schema", "a INT"), /line 2: .*out of range/);
  assert.match(
    imported("a.jsonl", '{"a":[1,2]}', "--schema", "a INT"),
    /line 1: .*one value, not 2/,
  );
  assert.match(
    imported("a.csv", "a;b\n1.234;x\n0.5;y\n", "--decimal-comma"),
    /line 3: .*does not fit --decimal-comma/,
  );
});

test("other payloads come back from proto-json", () => {
  assert.equal(imported("a.jsonl", '"/wA="', "--format", "proto-json"), '{"base64":"/wA="}');
});

test("JSON as people save it gives the same values", () => {
  const [a, b] = ['{"id": 9007199254740993, "x": 1}', '{"id": [2],\n"x": 2.5}'];
  for (const content of [`${a}\n${b}`, `\ufeff${a}\r\n\r\n${b}\r\n`, `[${a},\n${b}]`]) {
    assert.equal(
      imported("a.json", content),
      '{"id":[9007199254740993],"x":[1.0]}\n{"id":[2],"x":[2.5]}',
    );
  }
  assert.match(imported("a.jsonl", '{"a":1}\n{"a":}\n'), /a.jsonl: line 2: not valid JSON/);
  assert.match(imported("a.jsonl", '{"a":1}\n{"a":2'), /line 2: it ends inside a value/);
  assert.match(
    imported("a.jsonl", '{"a":1}\n{"a":"x"}\n'),
    /line 2: "a" is text, but a number in line 1/,
  );
  assert.match(
    imported("a.jsonl", '{"a":1}\n{"a":9223372036854775808}\n'),
    /line 2: .*range of int64/,
  );
});

test("shards, merges and samples copy payloads untouched, in order", () => {
  const cwd = folder();
  const run = (...args) => cli(args, { cwd });
  run("convert", sample("weather"), "part", "--shards", "3", "--compress", "zlib");
  run("convert", "part@3", "merged");
  assert.deepEqual(readFileSync(join(cwd, "merged")), readFileSync(sample("weather")));
  const days = (seed) =>
    run("convert", "merged", "-", "--to", "jsonl", "--sample", "0.1", "--seed", seed)
      .stdout.trim()
      .split("\n")
      .map((line) => JSON.parse(line).day[0]);
  assert.deepEqual([days("1").length, days("1")], [20, days("1").sort((x, y) => x - y)]);
  assert.notDeepEqual(days("1"), days("2"));
  for (const args of [
    ["merged", "./merged"],
    ["part@3", "part", "--shards", "3"],
  ])
    assert.match(run("convert", ...args).stderr, /would be overwritten/);
});

test("a fault leaves the earlier output as it was", () => {
  const cwd = folder({ bad: flip(ABC, 32), out: "earlier", "out.jsonl": "earlier" });
  for (const output of ["out", "out.jsonl"]) {
    assert.deepEqual(
      [cli(["convert", "bad", output], { cwd }).status, readFileSync(join(cwd, output), "utf8")],
      [1, "earlier"],
    );
  }
  assert.equal(readdirSync(cwd).length, 3);
});

test("repair saves every intact record and says what was lost", () => {
  const cwd = folder({ bad: flip(ABC, 32), text: "not records" });
  const { status, stdout } = cli(["repair", "bad", "fixed"], { cwd });
  assert.deepEqual(
    [status, bytes(readFileSync(join(cwd, "fixed")))],
    [0, frames(["aaaa", "cccc"])],
  );
  assert.match(
    stdout,
    /record 1 at offset 20: .*\(20 bytes lost\)\nsaved 2 records to fixed; 1 fault cost 20 bytes/,
  );
  assert.match(cli(["repair", "text", "nothing"], { cwd }).stderr, /not a TFRecord file/);
});

test("diff is blind to key order and compression, and to nothing else", () => {
  const cwd = folder({
    a: frames([example({ x: ints(1), y: strings("é") })]),
    same: gzipSync(frames([example({ y: strings("é"), x: ints(1) })])),
    other: frames([example({ x: floats(1), y: strings("é") }), example({})]),
  });
  assert.deepEqual(cli(["diff", "a", "same"], { cwd }), SILENT);
  assert.deepEqual(cli(["diff", "a", "other"], { cwd }), {
    status: 1,
    stderr: "",
    stdout:
      'record 0, "x"\n- int64 [1]\n+ float [1]\ndifferences in 1 record\na has 1 record, and other has 2\n',
  });
});

test("Arrow carries raw records, and rows of a schema, through pipes", () => {
  const pipe = (input, ...flags) =>
    cli(["convert", "-", "-", ...flags], { input, encoding: "buffer" });
  const raw = pipe(ABC, "--to=arrow", "--payload=bytes").stdout;
  assert.deepEqual(bytes(pipe(raw, "--from=arrow", "--payload=bytes").stdout), ABC);

  const rows = frames([
    example({ a: ints(1), b: strings("x") }),
    example({ a: ints(2 ** 40), b: strings("y") }),
  ]);
  const table = pipe(rows, "--to=arrow", "--schema=a LONG, b STRING").stdout;
  const encode = (input, schema) =>
    pipe(input, "--from=arrow", "--payload=Example", `--schema=${schema}`);
  assert.deepEqual(
    bytes(encode(table, "b STRING").stdout),
    frames(["x", "y"].map((b) => example({ b: strings(b) }))),
  );
  assert.match(
    String(encode(table, "a INT").stderr),
    /standard input: row 1: .* out of range for an integer/,
  );
  assert.match(
    String(pipe(rows, "--to=arrow", "--schema=a INT").stderr),
    /record 1 .* out of range/,
  );
  assert.equal(encode(table.subarray(0, -20), "b STRING").status, 1);
});

test("Arrow streams that were joined are all read, and raw records take no features", () => {
  const stream = cli(["convert", sample("walks"), "-", "--to=arrow"], {
    encoding: "buffer",
  }).stdout;
  const cwd = folder({ "twice.arrows": bytes(stream, stream) });
  assert.equal(
    cli(["convert", "twice.arrows", "out"], { cwd }).stderr,
    "wrote 60 records to out\n",
  );
  assert.equal(
    cli(["convert", "out", "raw.arrow", "--payload=bytes", "-f", "walk"], { cwd }).status,
    2,
  );
});

test("a fault is placed in the input, never in a temporary copy of it", () => {
  const good = example({ a: ints(1) });
  const input = frames([good, good, good, hex("0aff")]);
  const cwd = folder({ in: input, "foreign.tfrecord": "a,b\n1,2\n" });
  const said = (...args) => cli(["convert", ...args], { cwd, input }).stderr;
  assert.match(said("-", "out.csv"), /^error: standard input: record 3: /);
  assert.match(
    said("-", "out.csv", "--overwrite", "--skip-damage"),
    /^warning: the records that were kept: record 3: .*\nwrote 3 records/,
  );
  assert.match(
    said("in", "out.csv", "--sample=4"),
    /^error: the records that were kept: record 3: /,
  );
  assert.match(
    said("in", "out.csv", "--skip-damage"),
    /^warning: in: record 3 at offset 90: .*\nwrote 3 records/,
  );
  for (const output of ["x.jsonl", "x.csv"])
    assert.match(
      said("foreign.tfrecord", output, "--skip-damage"),
      /error: foreign.tfrecord: not a TFRecord file/,
    );
  assert.deepEqual(readdirSync(cwd), ["foreign.tfrecord", "in", "out.csv"]);
});
