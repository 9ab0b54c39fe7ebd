// The option `features`: what is not selected has no effect, and a name that no record has is pointed out.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readBatches, readExamples } from "tensorwire";
import {
  cli,
  collect,
  example,
  file,
  floats,
  frames,
  ints,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

test("a feature list that is not selected neither conflicts nor fills batches", async () => {
  const lists = [ints(1), floats(1), strings("x".repeat(5000))].map((step) => ({
    b: steps(step),
    c: steps(ints(7)),
  }));
  const data = frames([...lists, ...lists].map((list, i) => sequenceExample({ a: ints(i) }, list)));
  const batches = await collect(readBatches(data, { features: ["a", "c"], maxBatchBytes: 1000 }));
  assert.deepEqual(
    batches.map(({ length }) => length),
    [6],
  );
  assert.deepEqual([...batches[0].featureLists.c.steps.values], Array(6).fill(7n));
});

const LABELS = frames([
  ...Array(200).fill(example({ label: ints(1), "image/height": ints(2) })),
  example({ late: ints(3) }),
]);

test("a name that no record has is refused with the nearest, or allowed with a warning", () => {
  const path = file(LABELS);
  for (const [name, advice] of [
    ["lable", '; did you mean "label"?'],
    ["LABEL", '; did you mean "label"?'],
    ["height", '; did you mean "image/height"?'],
    ["colour", ""],
  ]) {
    const { status, stderr } = cli(["cat", path, "-f", `${name},late`, "--allow=unknown-features"]);
    assert.deepEqual([status, stderr], [0, `warning: no record has "${name}"${advice}\n`]);
  }
  assert.match(
    cli(["cat", path, "-f", "late", "-n", "1", "--allow=unknown-features"]).stderr,
    /"late", of those that were read/,
  );
  for (const args of [["schema"], ["convert", "--to=jsonl"], ["convert", "--to=tfrecord"]]) {
    const output = args[0] === "convert" ? ["-"] : [];
    const { stderr } = cli([
      ...args,
      path,
      ...output,
      "-f",
      "lable,late",
      "--threads=2",
      "--split-bytes=500",
      "--allow=unknown-features",
    ]);
    assert.equal(stderr, 'warning: no record has "lable"; did you mean "label"?\n', args.join());
  }
});

test("a program hears of such a name too", async () => {
  const heard = [];
  await collect(
    readExamples(LABELS, {
      features: ["lable"],
      onWarning: ({ code, feature }) => heard.push(code, feature),
    }),
  );
  assert.deepEqual(heard, ["UNKNOWN_FEATURE", "lable"]);
});
