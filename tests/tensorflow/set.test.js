// `set` against DuckDB, on random expressions over random rows.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as tw from "tensorwire";
import { convert } from "tensorwire/convert";
import {
  collect,
  example,
  file,
  floats,
  folder,
  frames,
  ints,
  randomIntegers,
} from "../package/support.js";
import { python } from "./peer.js";

const random = randomIntegers(11);
const pick = (choices) => choices[random(choices.length)];

const INTEGERS = [0, 1, 2, 3, -1, -7, 12, 1000, 2 ** 31, -(2 ** 40)];
const ROWS = Array.from({ length: 12 }, () => ({
  a: pick(INTEGERS),
  b: pick(INTEGERS.slice(1, 7)),
  c: random(3) === 0 ? null : pick(INTEGERS.slice(0, 7)),
  x: (random(200) - 100) / 8,
}));

// Each gives our text and DuckDB's, in which literals have 64 bits, a test of NULL is false, and a
// division of integers by zero is an error.

function integer(depth) {
  if (depth === 0 || random(5) === 0) {
    const leaf = pick(["a", "b", "c", String(random(9))]);
    return [leaf, `${leaf}::BIGINT`];
  }
  if (random(4) === 0) return choice(integer, depth);
  const [[p, P], [q, Q]] = [integer(depth - 1), integer(depth - 1)];
  const sign = pick(["+", "-", "*", "//", "%"]);
  const sql = "+-*".includes(sign) ? `(${P} ${sign} ${Q})` : divided(P, sign, Q);
  return random(8) === 0 ? [`-(${p})`, `(-(${P}))`] : [`(${p} ${sign} ${q})`, sql];
}

const divided = (P, sign, Q) =>
  `(case when ${P} is not null and ${Q} = 0 then error('zero') else ${P} ${sign} ${Q} end)`;

function real(depth) {
  if (depth === 0) return pick(["x", "0.25", "1.5e1"].map((leaf) => [leaf, `${leaf}::DOUBLE`]));
  if (random(4) === 0) return choice(real, depth);
  const [[p, P], [q, Q]] = [integer(depth - 1), integer(depth - 1)];
  if (random(3) === 0) return [`${p} / ${q}`, divided(P, "/", Q)];
  const [[r, R], sign] = [real(depth - 1), pick(["+", "-", "*"])];
  return [`(${r}) ${sign} ${p}`, `(${R} ${sign} ${P})`];
}

function choice(branch, depth) {
  const [[p, P], [q, Q]] = [integer(depth - 1), integer(depth - 1)];
  const [[r, R], [s, S]] = [branch(depth - 1), branch(depth - 1)];
  const sign = pick(["<", "=", ">=", "!="]);
  const [rest, REST] = random(4) ? [` else ${s}`, ` else ${S}`] : ["", ""];
  return [
    `case when ${p} ${sign} ${q} then ${r}${rest} end`,
    `(case when ${P} ${sign} ${Q} then ${R}${REST} end)`,
  ];
}

test("random expressions have DuckDB's values, and fail where it does", async () => {
  const cases = Array.from({ length: 400 }, (_, i) => (i % 2 ? real : integer)(1 + random(3)));
  const expected = python(
    `import duckdb
db = duckdb.connect()
db.execute("pragma disable_optimizer; create table t (a bigint, b bigint, c bigint, x float)")
db.executemany("insert into t values ($a, $b, $c, $x)", input["rows"])
def values(sql):
    try:
        return [v if v is None else str(v) for v, in db.execute(f"select {sql} from t").fetchall()]
    except (duckdb.OutOfRangeException, duckdb.InvalidInputException):
        return None
output = [values(sql) for sql in input["sql"]]`,
    { rows: ROWS, sql: cases.map(([, sql]) => sql) },
    process.env.TABLES_PYTHON,
  );
  const records = ROWS.map(({ a, b, c, x }) =>
    example({ a: ints(a), b: ints(b), ...(c !== null && { c: ints(c) }), x: floats(x) }),
  );
  const [input, output] = [file(frames(records)), join(folder(), "out.tfrecord")];
  for (const [i, [text]] of cases.entries()) {
    const run = convert(input, output, { set: `y = ${text}`, ...(i % 2 && { cast: "y=float" }) });
    if (expected[i] === null) {
      await assert.rejects(run, { code: "MISMATCH", feature: "y" }, text);
      continue;
    }
    await run;
    assert.deepEqual(
      (await collect(tw.readExamples(output))).map(({ y }) => y?.[0] ?? null),
      expected[i].map((value) => value && (i % 2 ? Math.fround(value) : BigInt(value))),
      text,
    );
  }
  const failures = expected.filter((values) => values === null).length;
  assert.ok(failures > 20 && failures < 200, `${failures} failures`);
});
