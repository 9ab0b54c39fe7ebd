// The cases that every host must pass. tests/core/host_cases_test.cc runs them in C++.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { checkData, computeStats, inferSchema, readBatches } from "tensorwire";
import { collect, example, floats, folder, frames, ints, ROOT, strings } from "./support.js";

const { files, cases } = JSON.parse(
  readFileSync(join(ROOT, "tests/fixtures/host-cases.json"), "utf8"),
);

function contentOf(name, given) {
  if (!Array.isArray(given)) return typeof given === "string" ? given : JSON.stringify(given);
  const records = [];
  for (let i = given[0]; i < given[1]; i++)
    records.push(
      example({ half: floats(i / 2), id: ints(i), parity: strings(i % 2 ? "odd" : "even") }),
    );
  return name.endsWith(".gz") ? gzipSync(frames(records)) : frames(records);
}

const root = folder(
  Object.fromEntries(Object.entries(files).map(([name, given]) => [name, contentOf(name, given)])),
);
const paths = (names) => names?.map((name) => `${root}/${name}`);
const REPORTS = { schema: inferSchema, stats: computeStats, check: checkData };

async function run({ read, options, ids, warning = "", report, has }, threads) {
  let warnings = "";
  const all = {
    ...options,
    ...(options?.against && { against: paths(options.against) }),
    ...(threads > 1 && { threads, splitBytes: 500 }),
    onWarning: ({ message }) => (warnings += message),
  };
  if (report) {
    const made = await REPORTS[report](paths(read), all);
    for (const [path, expected] of Object.entries(has)) {
      const value = path.split(".").reduce((parent, key) => parent[key], made);
      assert.equal(typeof value === "bigint" ? Number(value) : value, expected, path);
    }
  } else {
    const batches = await collect(readBatches(paths(read), all));
    assert.equal(batches.flatMap(({ columns }) => [...columns.id.values]).join(" "), ids);
  }
  assert.ok(warnings.includes(warning), warnings);
}

for (const [group, all] of Object.entries(cases)) {
  for (const one of all) {
    test(`${group}: ${one.report ?? "read"} ${one.read} ${JSON.stringify(one.options ?? {})}`, async () => {
      for (const threads of [1, 2]) {
        if (!one.error) await run(one, threads);
        else
          await assert.rejects(run(one, threads), ({ name, message }) => {
            assert.ok(name === "TensorwireError" && message.includes(one.error), message);
            return true;
          });
      }
    });
  }
}
