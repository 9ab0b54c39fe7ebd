// A record for each step.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert } from "tensorwire/convert";
import {
  bytes,
  cli,
  example,
  field,
  file,
  floats,
  folder,
  frames,
  ints,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

async function exploded(source, options) {
  const output = join(folder(), "out");
  await convert(source, output, options);
  return new Uint8Array(readFileSync(output));
}

const EPISODE = example({
  "steps/text": strings("a", "b".repeat(200)),
  stepsize: ints(9),
  "steps/action": floats(1, 2, 3, 4),
  "steps/reward": ints(-1, 300),
});
const STEPS = [
  {
    step: ints(0),
    "steps/action": floats(1, 2),
    "steps/reward": ints(-1),
    "steps/text": strings("a"),
    stepsize: ints(9),
  },
  {
    step: ints(1),
    "steps/action": floats(3, 4),
    "steps/reward": ints(300),
    "steps/text": strings("b".repeat(200)),
    stepsize: ints(9),
  },
].map(example);
const RAW = { explode: "steps", raw: "steps/action=float32[-1,2]" };

test("an episode gives its steps, with the rest repeated, before the filter", async () => {
  assert.deepEqual(await exploded(frames([EPISODE]), RAW), frames(STEPS));
  const options = { ...RAW, where: "step = 1", limit: 2 };
  assert.deepEqual(
    await exploded(frames(Array(3).fill(EPISODE)), options),
    frames([STEPS[1], STEPS[1]]),
  );
});

test("threads give the same steps", async () => {
  const options = { ...RAW, threads: 2, splitBytes: 20_000 };
  const expected = frames(Array(500).fill(STEPS).flat());
  assert.deepEqual(await exploded(file(frames(Array(500).fill(EPISODE))), options), expected);
});

test("a feature NAME/shape says how many values a step has", async () => {
  const source = frames([example({ x: ints(1, 2, 3, 4), "x/shape": ints(2, 1, 2) })]);
  const step = (i, ...x) => example({ step: ints(i), x: ints(...x), "x/shape": ints(1, 2) });
  assert.deepEqual(
    await exploded(source, { explode: "x" }),
    frames([step(0, 1, 2), step(1, 3, 4)]),
  );
});

test("steps stands for all the feature lists, and a list that is not named is repeated", async () => {
  const lists = { a: steps(ints(1, 2), ""), b: steps(floats(), floats(3)) };
  const source = frames([sequenceExample({ id: ints(7) }, lists)]);
  assert.deepEqual(
    await exploded(source, { explode: "steps" }),
    frames([
      example({ a: ints(1, 2), b: floats(), id: ints(7), step: ints(0) }),
      example({ a: "", b: floats(3), id: ints(7), step: ints(1) }),
    ]),
  );
  assert.deepEqual(
    await exploded(source, { explode: "b", skip: 1 }),
    frames([sequenceExample({ b: floats(3), id: ints(7), step: ints(1) }, { a: lists.a })]),
  );
});

test("a ranking list gives its documents", async () => {
  const documents = [1, 2].map((score) => field(1, example({ score: ints(score) })));
  const source = frames([bytes(...documents, field(2, example({ query: strings("q") })))]);
  const step = (i) => example({ query: strings("q"), score: ints(i + 1), step: ints(i) });
  for (const message of [undefined, "ExampleListWithContext"])
    assert.deepEqual(
      await exploded(source, { explode: "steps", message }),
      frames([step(0), step(1)]),
    );
});

test("the messages of chats become rows, and a chat with none is counted", () => {
  const lines = `{"id":1,"m":[{"role":"a","text":"x"},{"role":"b","text":"y"}]}\n{"id":2,"m":[]}\n`;
  const flags = [
    "--to",
    "csv",
    "--explode",
    "m",
    "--features",
    "id,step,m/text",
    "--rename",
    "step=turn",
  ];
  const { stdout, stderr } = cli(["convert", file(lines, "chats.jsonl"), "-", ...flags]);
  assert.equal(stdout, "id,m/text,turn\n1,x,0\n1,y,1\n");
  assert.match(stderr, /1 record had no steps/);
});

test("what does not make steps stops the job, with its record", async () => {
  const refused = (record, options, message) =>
    assert.rejects(exploded(frames([example({ "steps/x": ints(1) }), record]), options), {
      message,
      record: 1,
    });
  await refused(
    EPISODE,
    { explode: "steps" },
    /"steps\/reward" has 2 steps, but "steps\/action" has 4; .*--raw/,
  );
  await refused(
    EPISODE,
    { ...RAW, raw: "steps/action=float32[-1,3]" },
    /4 values, which are not whole steps/,
  );
  await refused(
    example({ "steps/x": ints(1), step: ints(5) }),
    { explode: "steps" },
    /two features named "step"/,
  );
  const nested = example({
    "steps/ragged_flat_values": ints(1, 2),
    "steps/ragged_row_lengths_0": ints(2, 0),
  });
  await refused(nested, { explode: "steps" }, /lists of lists/);
  const large = example({ "steps/x": ints(1, 2, 3), note: strings("x".repeat(800)) });
  await refused(
    large,
    { explode: "steps", maxImpliedElements: 200 },
    /repeating the rest.*maxImpliedElements/,
  );
  await assert.rejects(exploded(frames([EPISODE]), { explode: "stepz" }), /no record has "stepz"/);
  await assert.rejects(
    exploded(frames([example({ a: ints(1) })]), { explode: "steps" }),
    /no record has steps/,
  );
  await assert.rejects(
    exploded(frames([EPISODE]), { ...RAW, drop: "stpe" }),
    /did you mean "step"/,
  );
});
