import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { imported, linesOf, roundTrip, table } from "./importing.js";
import { bytes, example, floats, frames, ints, strings } from "./support.js";

const csv = (text, options) => imported({ "a.csv": text }, options);
const json = (text, options) => imported({ "a.jsonl": text }, options);

test("files as people save them give the records that the first release gave, in blocks of any size", async () => {
  const cases = String(table("first-release.jsonl")).trim().split("\n").map(JSON.parse);
  assert.ok(cases.length > 100);
  for (const [i, { name, text, options, records }] of cases.entries()) {
    for (const splitBytes of [undefined, 1 + (i % 20)]) {
      const result = await imported(
        { [name]: text },
        { ...options, splitBytes, allow: "unknown-features" },
      );
      assert.equal(result.bytes?.toString("base64") ?? result.error, records, text);
    }
  }
});

test("spaces, marks, bars and the sign of zero survive every format", async () => {
  for (const records of [
    ["a", " ", "\n", "\ufeffb", "\u00a0"].map((text) => example({ text: strings(text) })),
    ["x|y", "p|q|r", "s,t"].map((text) => example({ "a|b": strings(text) })),
    [example({ " a ": ints(1), "c,d|e|f": strings("1|2|x") })],
    [0, -0, 0, -0, 123456792, 1e20].map((x) => example({ x: floats(x) })),
  ]) {
    for (const ending of ["csv", "tsv", "jsonl", "arrow", "parquet"]) {
      const { lines, warnings } = await roundTrip(frames(records), ending);
      assert.deepEqual([lines, warnings], [await linesOf(frames(records)), []], ending);
    }
  }
});

test("a stray quote is text, or gets a message that names --no-quoting", async () => {
  assert.deepEqual((await csv('id\ttext\n1\ta 5" disk\n')).lines, [
    '{"id":[1],"text":["a 5\\" disk"]}',
  ]);
  const joined = 'id\ttext\n1\t"opens\n2\tplain\n3\tcloses"\n4\tlast\n';
  assert.match((await csv(joined)).error, /^a.csv: line 2: .*--no-quoting .* --quoting$/);
  assert.equal((await csv(joined, { quoting: true })).lines.length, 2);
  assert.equal((await csv(joined, { quoting: false })).lines.length, 4);
  assert.deepEqual((await csv('id,text\n1,"two\nlines"\n')).warnings, []);
  for (const row of ['1,"a" b', '1,"a', '1, "a"'])
    assert.match(
      (await csv(`id,text\r\n0,x\r\n${row}\r\n`)).error,
      /^a.csv: line 3: .*--no-quoting$/,
    );
});

test("what 32 bits would change stops the import, and a cast keeps it", async () => {
  const text = "id,big,code\n123456789.0,1e+300,12E3\n,1.50,7\n9007199254740993.0,1e301,4E1\n";
  assert.match((await csv(text)).error, /^a.csv: line 2: 1e\+300 in "big" .*--cast big=bytes/);
  const kept = await csv(text, { cast: "id=int64,big=bytes,code=bytes" });
  assert.deepEqual(
    [kept.warnings, kept.lines],
    [
      [],
      [
        '{"big":["1e+300"],"code":["12E3"],"id":[123456789]}',
        '{"big":["1.50"],"code":["7"]}',
        '{"big":["1e301"],"code":["4E1"],"id":[9007199254740993]}',
      ],
    ],
  );
  const mixed = '{"x":123456789.0}\n{"x":NaN}\n';
  assert.deepEqual((await json(mixed, { cast: "x=int64" })).lines, ['{"x":[123456789]}', "{}"]);
  assert.deepEqual((await json(mixed, { cast: "x=int64", where: "not isnan(x)" })).lines, [
    '{"x":[123456789]}',
  ]);
  assert.match(
    (await json('{"x":123456789.5}', { cast: "x=int64" })).error,
    /line 1: 123456789.5 in "x" is not int64/,
  );
});

test("objects become features, and lists of objects parallel lists", async () => {
  const rows = [
    '{"a":{"b":1,"c":{"d":NaN}},"m":[{"r":"x","n":[1]},{"n":[],"r":"y"}]}',
    '{"a":null,"m":[]}',
    '{"a":{"b":null,"c":{"d":-Infinity}},"m":null}',
  ].join("\n");
  assert.deepEqual((await json(rows)).lines, [
    '{"context":{"a/b":[1],"a/c/d":["NaN"],"m/r":["x","y"]},"featureLists":{"m/n":[[1],[]]}}',
    '{"context":{"m/r":[]},"featureLists":{"m/n":[]}}',
    '{"context":{"a/c/d":["-Infinity"]},"featureLists":{}}',
  ]);
  const first = async (options) => (await json(rows, { ...options, limit: 1 })).lines.join();
  assert.equal(await first({ features: "a" }), '{"a/b":[1],"a/c/d":["NaN"]}');
  assert.equal(await first({ drop: "m,a/c" }), '{"a/b":[1]}');
  assert.equal(
    await first({ features: "a", rename: "a/b=b", where: "m/r = 'x'" }),
    '{"a/c/d":["NaN"],"b":[1]}',
  );
  assert.deepEqual((await json('{"p":[[{"x":1},{"x":2}],null,[]]}')).lines, [
    '{"context":{},"featureLists":{"p/x":[[1,2],null,[]]}}',
  ]);
});

test("what no feature can hold names its line, its column and the way out", async () => {
  const gaps = '{"m":[{"a":1,"b":"x"}]}\n{"m":[{"a":2},null],"f":[0.5,null]}';
  assert.match((await json(gaps)).error, /^a.jsonl: line 2: "m\/a" has a null.*--fill-null/);
  assert.equal(
    (await json(gaps, { fillNull: true })).lines[1],
    '{"f":[0.5,"NaN"],"m/a":[2,0],"m/b":["",""]}',
  );
  assert.match(
    (await json('{}\n{"a":[[[1]]]}')).error,
    /line 2: "a" has lists in lists in lists.*--drop/,
  );
  assert.deepEqual((await json('{"a":[[[1]]],"b":1}', { drop: "a" })).lines, ['{"b":[1]}']);
  assert.match(
    (await json('{"a":{"b":1}}\n{"a":2}')).error,
    /line 2: "a" is a plain value, but an object in line 1/,
  );
  assert.match(
    (await json('{"a":{"b":1},"a/b":2}')).error,
    /line 1: two values would both be named "a\/b"/,
  );
  assert.match((await json(`${'{"a":'.repeat(99)}1${"}".repeat(99)}`)).error, /line 1: .*maxDepth/);
  assert.match(
    (await json('{"a":1,"b":{"c":1,"d":1}}', { maxFeatureNames: 2 })).error,
    /maxFeatureNames/,
  );
});

test("protobuf's JSON is read as its own parser reads it", async () => {
  const feature = (list) => `{"features":{"feature":{"a":${list}}}}`;
  assert.deepEqual((await json('{"features":null}')).lines, ["{}"]);
  assert.deepEqual((await json('{"context":{"feature":{"a":{}}},"featureLists":null}')).lines, [
    '{"context":{"a":null},"featureLists":{}}',
  ]);
  assert.deepEqual((await json(feature('{"int64List":{"value":["1e3",2.0]}}'))).lines, [
    '{"a":[1000,2]}',
  ]);
  assert.match(
    (await json(feature('{"floatList":{"value":[1e39]}}'))).error,
    /line 1: 1e39 in "a" is too large/,
  );
  assert.match(
    (await json(feature('{"int64List":{"value":[1.5]}}'))).error,
    /1.5 in "a" is not int64/,
  );
  assert.match((await json(feature('{"int64List":{},"floatList":{}}'))).error, /"a" has two kinds/);
});

test("folders named key=value are features, of one kind over all the files", async () => {
  const files = {
    "t/n=1/c=a%2Fb/p.csv": "x\n1\n",
    "t/n=2/c=7/p.csv": "x\n2\n",
    "t/n=__HIVE_DEFAULT_PARTITION__/x=9/p.csv": "x\n3\n",
  };
  assert.deepEqual((await imported(files, {}, "t")).lines, [
    '{"c":["a/b"],"n":[1],"x":[1]}',
    '{"c":["7"],"n":[2],"x":[2]}',
    '{"x":[3]}',
  ]);
  assert.deepEqual((await imported(files, {}, "t/n=1")).lines, ['{"c":["a/b"],"x":[1]}']);
  assert.deepEqual(
    (await imported(files, { where: "n = 2", features: "x" }, "t/*/*/p.csv")).lines,
    ['{"x":[2]}'],
  );
});

test("a type that shows late, and threads, change nothing", async () => {
  const rows = Array.from({ length: 400 }, (_, i) => ({
    n: i === 390 ? 0.5 : i,
    t: i % 7 ? "a" : 'b\n"c",d',
  }));
  const expected = frames(rows.map(({ n, t }) => example({ n: floats(n), t: strings(t) })));
  const text = `n,t\n${rows.map(({ n, t }) => `${n},"${t.replaceAll('"', '""')}"\n`).join("")}`;
  for (const files of [
    { "a.csv": text },
    { "a.csv.gz": gzipSync(text) },
    { "a.jsonl": rows.map((row) => JSON.stringify(row)).join("\n") },
    { "a.json": JSON.stringify(rows, null, 1) },
  ]) {
    for (const threads of [1, 2])
      assert.deepEqual(
        bytes((await imported(files, { threads, splitBytes: 200 })).bytes),
        expected,
      );
  }
  const { error } = await csv(`${text}1,2,3\n`, { threads: 2, splitBytes: 200 });
  assert.match(error, /^a.csv: line 460: it has 3 cells/);
});

test("a very wide record goes through every format", async () => {
  const widths = { csv: 100_000, jsonl: 100_000, arrow: 100_000, parquet: 20_000 };
  for (const [ending, length] of Object.entries(widths)) {
    const features = Array.from({ length }, (_, i) => [`n${100_000 + i}`, ints(i)]);
    const record = frames([example(Object.fromEntries(features))]);
    assert.ok((await roundTrip(record, ending)).bytes.equals(record), ending);
  }
});
