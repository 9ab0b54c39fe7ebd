// The format "rows": JSON with bare values and nested objects.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { convert } from "tensorwire/convert";
import {
  cli,
  example,
  file,
  floats,
  folder,
  frames,
  ints,
  sequenceExample,
  steps,
  strings,
} from "./support.js";

const parsed = (lines) => String(lines).trim().split("\n").map(JSON.parse);
const asFile = (rows) => file(rows.map((row) => JSON.stringify(row)).join("\n"), "in.jsonl");
const printed = (records, ...flags) =>
  parsed(cli(["cat", "-", "--format", "rows", ...flags], { input: frames(records) }).stdout);

const CHATS = [
  {
    id: 1,
    meta: { lang: "en", source: { name: "web", year: 2020 }, tags: ["a", "b"] },
    messages: [
      { role: "user", text: "hi", marks: [], calls: [] },
      {
        role: "bot",
        text: "héllo\n",
        marks: [1, 2],
        calls: [
          { name: "f", cost: 0.5 },
          { name: "g", cost: 1.25 },
        ],
      },
    ],
    grid: [[1, 2], [3]],
    score: null,
  },
  {
    id: 2,
    meta: { lang: "fr", source: { name: "book", year: 1999 }, tags: ["c"] },
    messages: [{ role: "user", text: "salut", marks: [7], calls: [{ name: "h", cost: 2 }] }],
    grid: [],
    score: 0.1,
  },
  { id: 3, messages: [] },
];

test("nested JSON comes back from TFRecord as it went in", async () => {
  const cwd = folder();
  await convert(asFile(CHATS), join(cwd, "chats"));
  await convert(join(cwd, "chats"), join(cwd, "out.jsonl"), { format: "rows" });
  assert.deepEqual(parsed(readFileSync(join(cwd, "out.jsonl"))), CHATS);
});

test("straight from JSON, even what features cannot tell apart comes back", () => {
  const rows = [1, 2].map((n) => ({
    answers: { start: [n, 5], text: ["a", "b"] },
    one: [n],
    items: [{ id: n }],
    turns: [{ ok: n === 1, who: "me" }],
  }));
  const input = asFile(rows);
  assert.deepEqual(parsed(cli(["cat", input, "--format", "rows"]).stdout), rows);
  const flags = ["--to", "jsonl", "--format", "rows", "--where", "one = 2", "--rename", "one=two"];
  const { one, ...rest } = rows[1];
  assert.deepEqual(parsed(cli(["convert", input, "-", ...flags]).stdout), [{ ...rest, two: one }]);
});

test("a name has one form in every line, and in every shard", async () => {
  const records = [ints(1), ints(2), ints(3, 4)].map((x) => example({ x, y: strings("a") }));
  const cwd = folder();
  await convert(frames(records), join(cwd, "out.jsonl"), { format: "rows", shards: 3 });
  assert.deepEqual(
    readdirSync(cwd).flatMap((name) => parsed(readFileSync(join(cwd, name)))),
    [[1], [2], [3, 4]].map((x) => ({ x, y: "a" })),
  );
});

test("a name that is also a group keeps its members' slashes, and steps are bare too", () => {
  assert.deepEqual(printed([example({ a: ints(1), "a/b": ints(2), "a-": ints(3), "c/": "" })]), [
    { a: 1, "a/b": 2, "a-": 3, c: { "": null } },
  ]);
  const lists = { move: steps(strings("n"), strings("e")), at: steps(floats(0, 1), floats(1, 1)) };
  assert.deepEqual(printed([sequenceExample({ id: ints(7) }, lists)]), [
    {
      id: 7,
      move: ["n", "e"],
      at: [
        [0, 1],
        [1, 1],
      ],
    },
  ]);
});

test("what rows cannot hold is refused", () => {
  const both = frames([sequenceExample({ a: ints(1) }, { a: steps(ints(2)) })]);
  assert.match(cli(["cat", file(both), "--format", "rows"]).stderr, /record 0.*"a" is both/);
  assert.equal(cli(["cat", file(both), "--format", "rows", "--tensors"]).status, 2);
  assert.equal(cli(["convert", file(both), "-", "--to", "csv", "--format", "rows"]).status, 2);
});
