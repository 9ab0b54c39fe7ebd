// Records that are other messages than Example. tests/tensorflow/messages.test.js compares with protobuf's own reading.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  computeStats,
  countRecords,
  inferSchema,
  readJsonLines,
  readSequenceExamples,
  serializeTensor,
  tensor,
} from "tensorwire";
import { double, FIRST_EVENT, float, integer } from "./events.js";
import {
  bytes,
  cli,
  collect,
  example,
  field,
  file,
  floats,
  folder,
  frames,
  ints,
  record,
  runModule,
  strings,
  text,
} from "./support.js";

const linesOf = async (source, options) =>
  (await collect(readJsonLines(source, options))).map(text).join("").trim().split("\n");

const PROTO = `syntax = "proto3"; package demo;
  message Depth { int32 reads = 7; }
  message Reading { Depth depth = 1; repeated double odds = 3; }`;
/** The bytes of the second depth are also the text "8;". */
const READINGS = frames(
  [30, 59].map((reads) =>
    bytes(field(1, integer(7, reads)), field(3, Float64Array.of(0.25, 0.1).buffer)),
  ),
);

test("without a schema a field has one reading in a file, with threads or without", async () => {
  const depths = (lines) => lines.map((line) => JSON.parse(line)[1]);
  assert.deepEqual(depths(await linesOf(READINGS)), [[{ 7: [30] }], [{ 7: [59] }]]);
  const path = file(
    frames(
      [30, ...Array(3000).fill(59)].map((reads) =>
        bytes(field(1, integer(7, reads)), integer(2, 1)),
      ),
    ),
  );
  assert.deepEqual(await linesOf(path, { threads: 2, splitBytes: 9000 }), await linesOf(path));
});

test("a .proto gives names and types, with no generated code", () => {
  const cwd = folder({ "r.proto": `\ufeff${PROTO}`, r: READINGS });
  const expected = [30, 59]
    .map((reads) => `{"depth":{"reads":${reads}},"odds":[0.25,0.1]}\n`)
    .join("");
  const env = { ...process.env, NODE_OPTIONS: "--disallow-code-generation-from-strings" };
  for (const flags of [
    [],
    ["--message=Reading"],
    ["--message=.demo.Reading"],
    ["--message=reading"],
  ])
    assert.equal(cli(["cat", "r", "--proto=r.proto", ...flags], { cwd, env }).stdout, expected);
  assert.equal(
    cli(["convert", "r", "-", "--to=jsonl", "--proto=r.proto", "--unique"], { cwd }).stdout,
    expected,
  );
  const code = `import { readJsonLines } from "tensorwire";
    for await (const lines of readJsonLines(${JSON.stringify(join(cwd, "r"))}, { proto: new Blob([${JSON.stringify(PROTO)}]) })) process.stdout.write(lines);`;
  assert.equal(runModule(code), expected.trim());
});

test("imports are found above the file, or are built in", () => {
  const cwd = folder({
    "root/app/log.proto": `syntax = "proto3"; package app;
      import "lib/id.proto"; import "google/protobuf/timestamp.proto"; import "tensorflow/core/example/example.proto"; import "absent.proto";
      message Log { lib.Id id = 1; google.protobuf.Timestamp at = 2; tensorflow.Example input = 3; }
      message Broken { Absent a = 1; }`,
    "root/lib/id.proto": 'syntax = "proto3"; package lib; message Id { sint64 n = 1; }',
    data: frames([
      bytes(
        field(1, integer(1, 3)),
        field(2, integer(1, 5)),
        field(3, example({ a: strings("x") })),
        integer(9, 1),
      ),
    ]),
  });
  const cat = (...flags) => cli(["cat", "data", "--proto=root/app/log.proto", ...flags], { cwd });
  assert.equal(
    cat("--message=Log").stdout,
    '{"id":{"n":-2},"at":{"seconds":5},"input":{"a":["x"]},"9":[1]}\n',
  );
  assert.match(
    cat().stderr,
    /give --message, since the records could be any of app.Log, app.Broken/,
  );
  assert.match(
    cat("--message=Broken").stderr,
    /app.Broken.a has the type Absent, which no file defines.*absent.proto/,
  );
});

test("a wrong name, schema or record is an error that says so", () => {
  const cwd = folder({
    "r.proto": PROTO,
    "bad.proto": 'syntax = "proto3";\nmessage A { int32 = 1; }',
    noise: Uint8Array.of(1, 255, 0),
    r: READINGS,
    cut: frames([field(1, [56])]),
  });
  for (const [args, status, message] of [
    ["cat r --message=Evnt", 2, /did you mean Event/],
    ["cat r --message=Reading", 2, /are built in, and --proto gives any other/],
    ["cat r --proto=bad.proto", 2, /bad.proto: .*line 2/],
    ["cat r --proto=noise", 2, /noise: it is not a .proto file/],
    ["cat r --proto=r.proto --where=a=1", 2, /cannot be combined/],
    ["convert r a.csv --proto=r.proto", 2, /only as JSON Lines/],
    ["convert r r.proto --to=jsonl --proto=r.proto", 2, /r.proto/],
    [
      "cat cut --proto=r.proto",
      1,
      /cut: record 0 at offset 0: Error parsing message with type 'demo.Depth'/,
    ],
  ]) {
    const result = cli(args.split(" "), { cwd });
    assert.deepEqual([result.status, result.stdout], [status, ""], args);
    assert.match(result.stderr, message);
  }
  assert.equal(readFileSync(join(cwd, "r.proto"), "utf8"), PROTO);
});

test("a prediction log has its tensors and Examples decoded, and plain cat hints at that", async () => {
  const input = field(2, field(1, "x"), field(2, serializeTensor(tensor([[1.5, 2]], "float32"))));
  const predict = field(6, field(1, field(1, field(1, "model"), field(2, integer(1, 3))), input));
  const classify = field(
    2,
    field(1, field(2, field(1, field(1, example({ a: ints(1) }))))),
    field(2, field(1, field(1, field(1, field(1, "cat"), float(2, 0.9))))),
  );
  const path = file(frames([predict, classify]));
  assert.deepEqual(await linesOf(path, { message: "tensorflow.serving.PredictionLog" }), [
    '{"predict_log":{"request":{"model_spec":{"name":"model","version":{"value":3}},"inputs":{"x":{"dtype":"float32","shape":[1,2],"values":[[1.5,2.0]]}}}}}',
    '{"classify_log":{"request":{"input":{"example_list":{"examples":[{"a":[1]}]}}},"response":{"result":{"classifications":[{"classes":[{"label":"cat","score":0.9}]}]}}}}',
  ]);
  assert.equal(
    cli(["cat", path]).stderr,
    "note: these records are PredictionLog messages; --message PredictionLog shows them with names\n",
  );
  const { payload, message } = await inferSchema(frames([FIRST_EVENT, double(1, 1.7e9)]));
  assert.deepEqual([payload, message], ["protobuf", "Event"]);
});

test("a ranking list is a SequenceExample with a step for each document", async () => {
  const list = (query, ...documents) =>
    bytes(
      ...documents.map((one) => field(1, example(one))),
      field(2, example({ query: strings(query) })),
    );
  const path = file(
    frames([
      list("a", { relevance: ints(1), x: floats(0.5) }, { relevance: ints(0) }),
      list("b", { relevance: ints(2) }),
    ]),
  );
  const expected = [
    '{"context":{"query":["a"]},"featureLists":{"relevance":[[1],[0]],"x":[[0.5],null]}}',
    '{"context":{"query":["b"]},"featureLists":{"relevance":[[2]]}}',
  ];
  const message = "ExampleListWithContext";
  assert.deepEqual(await linesOf(path, { message }), expected);
  assert.equal((await inferSchema(path)).payload, "protobuf");
  assert.match((await linesOf(path))[0], /^{"1":/);

  // What has no use for field numbers reads it so by itself.
  assert.deepEqual(
    (await collect(readSequenceExamples(path)))[1].featureLists,
    record({ relevance: [BigInt64Array.of(2n)] }),
  );
  assert.equal(await countRecords(path, { where: "any(relevance = 2)" }), 1);
  assert.equal((await computeStats(path)).featureLists[0].values, 3);
  const cwd = folder();
  for (const flags of [[], [`--message=${message}`], [`--message=${message}`, "--unique"]])
    assert.equal(
      cli(["convert", path, "-", "--to=csv", "-f", "query,relevance", ...flags], { cwd }).stdout,
      'query,relevance\na,"[[1],[0]]"\nb,[[2]]\n',
    );
  cli(["convert", path, "sequences", `--message=${message}`], { cwd });
  assert.deepEqual(await linesOf(join(cwd, "sequences")), expected);
});
