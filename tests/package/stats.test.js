// computeStats and `stats`. Figures come from NumPy (fixtures/stats), or are plain from the input.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { computeStats, createWriter, inferSchema } from "tensorwire";
import { inChild } from "./child.js";
import { png } from "./images.js";
import {
  cli,
  example,
  file,
  floats,
  folder,
  frames,
  ints,
  REAL_FILES,
  ROOT,
  sample,
  sequenceExample,
  steps,
  strings,
  withRealFiles,
} from "./support.js";

const named = (list, name) => list.find((one) => one.name === name);
const range = (length, make) => Array.from({ length }, (_, i) => make(i));
const near = (ours, theirs, share) =>
  assert.ok(Math.abs(ours - theirs) <= Math.abs(theirs) * share, `${ours} is not ${theirs}`);

const EXPECTED = JSON.parse(readFileSync(join(ROOT, "tests/fixtures/stats/expected.json"), "utf8"));
const COLUMNS = {
  sorted: (i) => i,
  reversed: (i) => -3n * i,
  narrow: (i, h) => 10n ** 15n + (h % 50_000n),
  narrowFloats: (i, h) => 1000 + Number(h % 100_000n) / 100_000,
  outliers: (i, h) =>
    i % 1000n === 0n ? (i / 1000n - 100n) * 2n ** 55n : 10n ** 9n + (h % 30_000n),
  clusterAndSpread: (i, h) => (i % 2n === 0n ? h * 2n ** 30n : 2n ** 60n + (h % 100_000n)),
  mostlyOne: (i, h) => (h % 10n < 6n ? 2n ** 31n + 7n : h),
  largest: (i, h) => 2n ** 63n - 1n - (h % 5000n),
  mostExact: (i, h) => (h % 10_000n) - 5000n,
  skewedFloats: (i, h) => 1 / (1 + Number(h % 997n)) - 0.01,
};

async function written(rows) {
  const path = join(folder(), "data");
  const writer = createWriter(path);
  for (const row of rows) await writer.write(row);
  await writer.close();
  return path;
}

const columns = await written(
  range(2000, (record) =>
    Object.fromEntries(
      Object.entries(COLUMNS).map(([name, make]) => {
        const values = range(100, (k) => BigInt(100 * record + k)).map((i) =>
          make(i, (i * 2654435761n) % 2n ** 32n),
        );
        return [name, (name.endsWith("Floats") ? Float32Array : BigInt64Array).from(values)];
      }),
    ),
  ),
);
const whole = await computeStats(columns);

for (const [name, expected] of Object.entries(EXPECTED)) {
  test(`the figures of the column ${name} are NumPy's`, () => {
    const ours = named(whole.features, name);
    const number = ours.kind === "int64" ? BigInt : Number;
    near(ours.mean, expected.mean, 1e-12);
    near(ours.std, expected.std, 1e-12);
    assert.deepEqual([ours.min, ours.max].map(number), [expected.min, expected.max].map(number));
    assert.equal(ours.exact, expected.distinct <= 10_000);
    near(ours.distinct, expected.distinct, ours.exact ? 0 : 0.02);
    for (const [share, bounds] of Object.entries(expected.quantiles)) {
      const [low, exact, high] = bounds.map(number);
      const value = number(ours.quantiles[share]);
      assert.ok(
        ours.exact ? value === exact : low <= value && value <= high,
        `${share}: ${value} for ${bounds}`,
      );
    }
    assert.deepEqual(
      ours.top.slice(0, 3).map(({ value, count }) => [number(value), count]),
      ours.exact ? expected.top.map(([value, count]) => [number(value), count]) : [],
    );
    assert.equal(
      ours.histogram.reduce((sum, bar) => sum + bar.count, 0),
      200_000,
    );
  });
}

test("threads give what one thread does", async () => {
  assert.deepEqual(await computeStats(columns, { threads: 2, splitBytes: 1e6 }), whole);
  const files = [sample("walks"), sample("sparse"), sample("shapes"), sample("weather")];
  assert.deepEqual(
    await computeStats(files, { by: "sky", threads: 2, splitBytes: 3000 }),
    await computeStats(files, { by: "sky" }),
  );
});

test("the command prints every digit of an int64", () => {
  assert.match(
    cli(["stats", "--json", "-f", "largest", columns]).stdout,
    /"max": 9223372036854775807,/,
  );
});

/* global moduleBytes, support, tw */
test("a million distinct strings are counted within 2%, in bounded memory", () => {
  inChild(250, async () => {
    const { strings } = support;
    const records = Array.from({ length: 1000 }, (_, i) =>
      example({ s: strings(...Array.from({ length: 1000 }, (_, k) => `user ${1000 * i + k}`)) }),
    );
    const [{ distinct, exact, values }] = (await tw.computeStats(frames(records))).features;
    assert.ok(Math.abs(distinct - 1e6) < 2e4 && !exact && values === 1e6, `${distinct}`);
    assert.ok(moduleBytes() < 40e6);
  });
});

test("100,000 features take under 1 GB, and one more is refused", () => {
  inChild(1000, async () => {
    const record = (first, length) =>
      example(
        Object.fromEntries(Array.from({ length }, (_, i) => [`f${first + i}`, ints(first + i)])),
      );
    const records = Array.from({ length: 100 }, (_, i) => record(1000 * i, 1000));
    const { features } = await tw.computeStats(frames(records));
    assert.equal(features.length, 100_000);
    assert.ok(features.every(({ name, present, max }) => present === 1 && name === `f${max}`));
    globalThis.gc(); // So that one job's garbage does not count against the next.
    assert.ok((await tw.checkData(frames(records))).ok);
    await assert.rejects(tw.computeStats(frames([...records, record(100_000, 1)])), {
      code: "LIMIT",
      record: 100,
    });
  });
});

test("classes that take turns are all seen", async () => {
  const data = gzipSync(frames(range(20_000, (i) => example({ label: ints(i % 10) }))));
  const [{ histogram }] = (await computeStats(data)).features;
  assert.deepEqual(
    histogram,
    range(10, (i) => ({ min: i, max: i, count: 2000 })),
  );
  assert.match(
    cli(["stats", file(data)]).stdout,
    /^label +int64 +4\.5 +2\.872 +0 +4 +9 +10 +█{10}$/m,
  );
});

test("NaN, infinities, zeros and the four states are counted, and extremes name their records", async () => {
  const cwd = folder({
    a: frames([example({ x: floats(1, NaN, -0) }), example({ x: floats() }), example({ x: "" })]),
    b: frames([example({}), example({ x: floats(Infinity, 5) }), example({ x: ints(99) })]),
  });
  const at = (name, record) => ({ file: join(cwd, name), record });
  const [x] = (await computeStats(cwd)).features;
  const expected = {
    kind: "float",
    kinds: { float: 3, int64: 1 },
    present: 5,
    absent: 1,
    kindless: 1,
    empty: 1,
    values: 5,
    nan: 1,
    infinite: 1,
    zeros: 1,
    mean: 2,
    min: 0,
    max: 5,
    minAt: at("a", 0),
    maxAt: at("b", 1),
    distinct: 3,
    length: { min: 0, max: 3, minAt: at("a", 1), maxAt: at("a", 0) },
  };
  assert.deepEqual(x, { ...x, ...expected });
  const [{ nan, infinite }] = (await inferSchema(cwd, { threads: 2, splitBytes: 20 })).features;
  assert.deepEqual([nan, infinite], [1, 1]);
  assert.match(cli(["schema", cwd]).stdout, /empty +NaN +infinite/);
});

test("groups, filters and feature lists", async () => {
  const data = frames(
    range(7, (i) =>
      sequenceExample(i < 6 ? { g: strings(i % 3 ? "b" : "a"), n: ints(i) } : {}, {
        s: steps(...range(i, (k) => floats(k))),
      }),
    ),
  );
  const { groups, featureLists, records } = await computeStats(data, { by: "g" });
  assert.deepEqual(
    groups.map(({ value, records, features }) => [value, records, named(features, "n")?.mean]),
    [
      [null, 1, undefined],
      ["a", 2, 1.5],
      ["b", 4, 3],
    ],
  );
  assert.deepEqual(
    [records, featureLists[0].values, featureLists[0].steps.max, featureLists[0].max],
    [7, 21, 6, 5],
  );
  const some = await computeStats(data, { where: "n > 3", features: ["g"], top: 1 });
  assert.deepEqual(
    some.features.map(({ top }) => top),
    [[{ value: "b", count: 2 }]],
  );
  assert.deepEqual(await computeStats(data, { where: "n > 9" }), {
    version: 1,
    records: 0,
    features: [],
    featureLists: [],
  });
  await assert.rejects(computeStats(data, { by: "G" }), {
    code: "INVALID_ARGUMENT",
    message: /"g"/,
  });
  await assert.rejects(computeStats(columns, { by: "sorted" }), { code: "LIMIT", record: 1000 });
});

test("binary, long and hostile values are shown as such", async () => {
  const data = frames([
    example({ "\x1b[2J": strings("é".repeat(200), [255, 0], "a\u202eb", "a\u202eb") }),
  ]);
  const [{ top }] = (await computeStats(data, { payload: "Example" })).features;
  assert.deepEqual(
    top.slice(1).map(({ value }) => value),
    [{ text: "é".repeat(128), size: 400 }, { base64: "/wA=" }],
  );
  for (const flags of [[], ["--json"], ["--by", "\x1b[2J"]]) {
    const { stdout, status } = cli(["stats", file(data), "--payload=Example", ...flags]);
    assert.ok(status === 0 && !stdout.includes("\x1b") && !stdout.includes("\u202e"));
  }
});

test("images give formats and sizes, and sparse tensors shapes and density", async () => {
  const data = frames(
    [
      [3, 4],
      [30, 2],
    ].map(([width, height]) =>
      example({
        image: strings(png(width, height)),
        x_indices: ints(0, 1),
        x_values: floats(1, 2),
        x_shape: ints(10 * height),
      }),
    ),
  );
  const { features } = await computeStats(data);
  const { formats, width, height } = named(features, "image").images;
  assert.deepEqual(
    [formats, width.min, width.max, height.min, height.minAt.record],
    [{ png: 2 }, 3, 30, 2, 1],
  );
  const { shape, totalEntries, density } = named(features, "x_values").sparse;
  assert.deepEqual([shape, totalEntries, density], [[{ min: 20, max: 40 }], 4, 4 / 60]);
  assert.deepEqual((await inferSchema(data)).features[0].imageFormats, { png: 2 });
  assert.match(cli(["schema", file(data)]).stdout, /^image .* PNG, /m);
});

test("the taxi trips have seven payment types, 2,504 of them cash", withRealFiles, async () => {
  const { features } = await computeStats(join(REAL_FILES, "scio-taxi.tfrecords.gz"));
  const { distinct, top } = named(features, "payment_type");
  assert.deepEqual([distinct, top[0]], [7, { value: "Cash", count: 2504 }]);
});
