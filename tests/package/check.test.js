// checkData and `check`: each fault is planted in known records.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  checkData,
  computeStats,
  findTensors,
  readRecords,
  serializeTensor,
  tensor,
} from "tensorwire";
import { inChild } from "./child.js";
import { png } from "./images.js";
import {
  cli,
  collect,
  example,
  file,
  floats,
  folder,
  frames,
  inChunks,
  ints,
  randomIntegers,
  REAL_FILES,
  ROOT,
  sample,
  shell,
  strings,
  withRealFiles,
} from "./support.js";

const data = (length, make) => frames(Array.from({ length }, (_, i) => example(make(i))));

/** Such as "nan:x 2 3,7": the check and feature, the count, and the records. */
async function found(source, options) {
  const { ok, findings } = await checkData(source, options);
  assert.equal(ok, findings.length === 0);
  return findings.map(({ check, feature, count, records }) =>
    `${check}:${feature} ${count} ${records.map(({ record }) => record)}`.trim(),
  );
}

test("healthy samples have no findings", async () => {
  for (const name of ["weather", "walks", "sparse"])
    assert.deepEqual(await found(sample(name), { unique: true }), [], name);
});

test("kinds, NaN and rare lengths", async () => {
  const odd = data(60, (i) => ({
    ids: ints(...Array(i === 37 ? 15 : 16).fill(7)),
    tags: i % 2 ? floats() : floats(1),
    varies: ints(...Array(i % 3).fill(1)),
    k: i === 5 ? strings("1") : ints(1),
    w: floats(i % 2 === 0 ? NaN : 1, i === 1 ? -Infinity : 1),
  }));
  assert.deepEqual(await found(odd), [
    "kind:k 1 5",
    `nan:w 31 0,1,${Array.from({ length: 18 }, (_, i) => 2 * i + 2)}`,
    "length:ids 1 37",
  ]);
  assert.deepEqual(await found(odd, { ignore: ["NaN", "length:tags", "kind:k"] }), [
    "length:ids 1 37",
  ]);
  await assert.rejects(checkData(odd, { ignore: "lenght" }), {
    code: "INVALID_ARGUMENT",
    message: /kind, nan, length/,
  });
});

test("boxes and images are checked in every record", async () => {
  const IMAGE = png(8, 6);
  const planted = {
    3001: { "image/object/bbox/xmin": floats(0.9) },
    3002: { "image/object/bbox/xmax": floats(0.1) },
    3003: { "image/object/bbox/ymax": floats(NaN) },
    3004: { "image/object/class/label": ints(1, 2, 3) },
    3005: { "image/object/bbox/xmax": floats(7) },
    3006: { "image/object/bbox/xmax": floats(1.2) },
    3007: { "image/object/bbox/ymin": floats(0.1, 0.1) },
    3008: { "image/object/bbox/xmax": floats(1.0005) },
    4001: { "image/encoded": strings(IMAGE.subarray(0, -5)) },
    4002: { "image/encoded": strings("<html>404 Not Found</html>") },
    4003: { "image/encoded": strings("") },
    4004: { "image/width": ints(6), "image/height": ints(8) },
  };
  const path = file(
    data(5000, (i) => ({
      "image/encoded": strings(IMAGE),
      "image/width": ints(8),
      "image/height": ints(6),
      "image/object/class/label": ints(1),
      ...Object.fromEntries(
        Object.entries({ xmin: 0.1, ymin: 0.2, xmax: 0.6, ymax: 0.7 }).map(([edge, at]) => [
          `image/object/bbox/${edge}`,
          floats(at),
        ]),
      ),
      ...planted[i],
    })),
  );
  const { findings } = await checkData(path, { ignore: "nan" });
  const byRecord = Object.fromEntries(
    findings.map(({ check, records, message }) => [
      records.map(({ record }) => record),
      `${check} ${message}`,
    ]),
  );
  const expected = {
    3001: /^box .*xmin > xmax/,
    3002: /^box .*no area/,
    3003: /^box .*not a number/,
    3004: /^box .*labels have unequal/,
    3005: /^box .*in pixels/,
    3006: /^box .*outside/,
    3007: /^box .*2 ymin/,
    4001: /^image .*cut short/,
    4002: /^image .*not an image/,
    4003: /^image .*no bytes/,
    4004: /^image .*swapped/,
  };
  assert.deepEqual(Object.keys(byRecord), Object.keys(expected));
  for (const [record, pattern] of Object.entries(expected)) assert.match(byRecord[record], pattern);
  assert.deepEqual(
    (await checkData(path, { ignore: "nan", threads: 2, splitBytes: 50_000 })).findings,
    findings,
  );
});

test("an invalid sparse tensor is one with a cause, never three dense ones", async () => {
  const parts = (values, shape) =>
    [
      tensor(
        [
          [0, 0],
          [1, 1],
        ],
        "int64",
      ),
      tensor(values, "float32"),
      tensor(shape, "int64"),
    ].map((part) => serializeTensor(part));
  const triples = [
    parts([1, 2], [3, 4]),
    parts([1, 2], [3, -4]),
    parts([1, 2, 3], [3, 4]),
    parts([1, 2], [3, 4, 5]),
    parts([1, 2], [1, 1]),
  ];
  const causes = [undefined, /negative size/, /\(2 and 3\)/, /rank 2.*rank 3/, undefined];
  for (const wrap of [
    (values) => values,
    (values) => [serializeTensor({ dtype: "string", shape: [3], values })],
  ]) {
    const records = triples.map((triple) => example({ t: strings(...wrap(triple)) }));
    const lines = cli(["cat", "--tensors", file(frames(records))])
      .stdout.trim()
      .split("\n");
    records.forEach((record, i) => {
      const [{ dense, sparse, invalid }] = findTensors(record);
      assert.deepEqual(
        [dense.length, sparse.length, JSON.parse(lines[i]).t[0].invalid],
        [0, 1, invalid],
      );
      assert.match(invalid ?? "", causes[i] ?? /^$/);
    });
    assert.deepEqual(
      (await found(frames(records))).sort(),
      [1, 2, 3, 4].map((record) => `sparse:t 1 ${record}`),
    );
  }
});

test("required conditions", async () => {
  const labels = data(10, (i) => (i === 4 ? {} : { label: ints(i) }));
  assert.deepEqual(await found(labels, { require: ["label < 8", "label is null or label >= 0"] }), [
    "require:null 3 4,8,9",
  ]);
  assert.deepEqual(await found(labels, { require: "label < 8", where: "label > 6" }), [
    "require:null 2 8,9",
  ]);
  const { status, stderr } = cli(["check", file(labels), "--require", "label <"]);
  assert.deepEqual([status, /require "label <"/.test(stderr)], [2, true]);
});

test("duplicates and overlap, across files and threads", async () => {
  const row = (id, x) => example({ id: ints(id), x: ints(x) });
  const cwd = folder({
    a: frames([row(1, 1), row(2, 1)]),
    b: frames([row(3, 1), example({ x: ints(1), id: ints(1) }), row(2, 2)]),
  });
  const against = frames([row(3, 1), row(2, 2), row(1, 2), row(3, 1)]);
  assert.deepEqual(await found(cwd), []);
  for (const threads of [{}, { threads: 2, splitBytes: 40 }]) {
    const [finding] = (await checkData(cwd, { unique: true, ...threads })).findings;
    assert.deepEqual([finding.count, finding.records], [1, [{ file: join(cwd, "b"), record: 1 }]]);
    assert.deepEqual(await found(cwd, { against, ...threads }), ["overlap:null 2 0,2"]);
    assert.deepEqual(
      await found(cwd, { against: inChunks(against, 7), uniqueBy: "id", ...threads }),
      ["duplicate:id 2 1,2", "overlap:id 5 0,1,0,1,2"],
    );
  }
  await assert.rejects(checkData(cwd, { uniqueBy: "ID" }), { code: "INVALID_ARGUMENT" });
});

/* global fs, tw */
test("duplicates among more records than are sorted at once, with temporary files and without", () => {
  inChild(600, async () => {
    const writer = tw.createWriter();
    for (let i = 0; i < 1_200_000; i++) await writer.write({ id: BigInt(i === 1_100_000 ? 5 : i) });
    const { data } = await writer.close();
    const browser = await import("./dist/browser.js");
    await browser.init(fs.readFileSync("dist/tensorwire.wasm"));
    for (const { checkData } of [tw, browser]) {
      const [{ count, records }] = (await checkData(data, { unique: true })).findings;
      assert.deepEqual([count, records[0].record], [1, 1_100_000]);
    }
  });
});

const TRAIN = data(1000, (i) => ({
  colour: strings(["red", "green", "blue", "red"][i % 4]),
  size: floats(i / 10),
  id: ints(2n ** 62n + BigInt(i)),
  label: ints(i % 2),
  ...(i % 2 && { note: strings(`n${i}`) }),
}));
const TODAY = data(500, (i) => ({
  colour: strings(i === 7 ? "Red" : ["red", "blue"][i % 2]),
  size: floats(80 + i / 10),
  id: ints(2n ** 62n + BigInt(2 * i)),
  ...(i !== 3 && { label: ints(i % 2) }),
  ...(i === 9 && { extra: ints(1) }),
  ...(i % 2 && { note: strings(`m${i}`) }),
}));
const CHANGES = [
  "missing:label 1 3",
  "unexpected:extra 1 9",
  "newValue:colour 1 7",
  "drift:colour 500",
  "drift:size 500",
];

test("data, its statistics and their file are the same reference", async () => {
  const saved = cli(["stats", "--json", file(TRAIN)]).stdout;
  const utf16 = Buffer.from(`\ufeff${saved.replaceAll("\n", "\r\n")}`, "utf16le");
  for (const against of [
    TRAIN,
    await computeStats(TRAIN),
    JSON.parse(saved),
    file(saved, "s.json"),
    file(`\ufeff${saved}`),
    file(utf16),
    inChunks(Buffer.from(saved), 3),
  ])
    assert.deepEqual(await found(TODAY, { against }), CHANGES);
  assert.deepEqual(
    await found(TODAY, { against: TRAIN, maxDrift: 0.3, features: ["colour"], ignore: "overlap" }),
    ["newValue:colour 1 7"],
  );
  const { status, stdout } = shell(
    "tw stats --json train | tw check today --against -",
    folder({ train: TRAIN, today: TODAY }),
  );
  assert.equal(status, 1);
  assert.match(
    stdout,
    /distance of 0\.25: the share of "(blue|green)".*\n5 findings in 500 records\n$/s,
  );
});

test("integers that move, lengths that change and data that is not there", async () => {
  const against = data(3000, (i) => ({ age: ints(20 + (i % 60)), v: floats(1, 2, i) }));
  const older = data(3000, (i) => ({
    age: ints(60 + (i % 20)),
    v: [floats(1, 2), floats()][i] ?? floats(2, 1, i),
  }));
  assert.deepEqual(await found(older, { against }), ["length:v 2 0,1", "drift:age 3000"]);
  assert.deepEqual(
    await found(older, { against, features: ["age"], ignore: "nan, drift:age" }),
    [],
  );
  assert.deepEqual(await found(frames([]), { against }), ["missing:null 0"]);
  assert.deepEqual(await found(data(2, () => ({ "image/encoded": strings("<html>404</html>") }))), [
    "image:image/encoded 2 0,1",
  ]);
});

test("in a long tail of categories, new ones are a finding only if they are many", async () => {
  const against = data(1000, (i) => ({ city: strings(i < 20 ? `rare ${i}` : `${i % 30}`) }));
  const withNew = (count) =>
    data(1000, (i) => ({ city: strings(i < count ? `new ${i}` : `${i % 30}`) }));
  assert.deepEqual(await found(withNew(25), { against, ignore: "overlap" }), []);
  assert.match((await found(withNew(80), { against }))[0], /^newValue:city 80 /);
});

test("what is not examined gets a warning", async () => {
  const codes = [];
  const onWarning = ({ code }) => codes.push(code);
  await checkData(frames(["plain text"]), { onWarning });
  assert.deepEqual(codes, ["NOT_EXAMINED"]);
});

test("statistics of version 1 stay readable", async () => {
  const against = join(ROOT, "tests/fixtures/stats/version-1.json");
  assert.deepEqual(await found(TODAY, { against }), CHANGES);
  assert.deepEqual(await found(TRAIN, { against }), []);
});

test("other JSON is refused, with the file and the cause", async () => {
  const saved = readFileSync(join(ROOT, "tests/fixtures/stats/version-1.json"), "utf8");
  for (const [text, message] of [
    [saved.slice(0, 500), /not valid JSON/],
    [saved.replace('"version": 1', '"version": 2'), /version 2.*upgrade/],
    [saved.replace('"bytes"', '"text"'), /features\[0\]\.kind/],
    [saved.replace('"cmVk"', '"red!"'), /frequencies\[0\]\.value/],
    [saved.replace('"name": "id"', '"name": "size"'), /comes twice/],
    [cli(["schema", "--json", sample("weather")]).stdout, /version is missing/],
  ]) {
    const against = file(text, "s.json");
    await assert.rejects(checkData(TRAIN, { against }), {
      code: "MALFORMED",
      file: against,
      message,
    });
  }
});

async function assertHalvesAgree(source, times) {
  const records = await collect(readRecords(source));
  const random = randomIntegers(1);
  for (let i = 0; i < times; i++) {
    const halves = [[], []];
    for (const record of records) halves[random(2)].push(record);
    const all = await found(frames(halves[0]), { against: frames(halves[1]) });
    assert.deepEqual(
      all.filter((one) => one.startsWith("drift")),
      [],
      source,
    );
  }
}

test("random halves show no drift, however small", async () => {
  for (const name of ["weather", "walks", "sparse", "shapes"])
    await assertHalvesAgree(sample(name), 25);
});

test(
  "other projects' files are healthy, but for empty images and a box with no class",
  withRealFiles,
  async () => {
    for (const name of readdirSync(REAL_FILES).filter((one) => one !== "SOURCES.tsv")) {
      const expected =
        {
          "datumaro-roboflow-empty-image.tfrecord": ["image:image/encoded 2 0,1"],
          "datumaro-boxes.tfrecord": ["box:image/object/bbox 1 0"],
        }[name] ?? [];
      assert.deepEqual(await found(join(REAL_FILES, name)), expected, name);
      await assertHalvesAgree(join(REAL_FILES, name), 2);
    }
  },
);
