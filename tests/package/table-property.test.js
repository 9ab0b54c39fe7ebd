// For a random column of numbers, each value comes back as the rule on values says, or the job stops.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Float64, Table, tableFromIPC, tableToIPC, vectorFromArray } from "apache-arrow";
import { readExamples } from "tensorwire";
import { convert } from "tensorwire/convert";
import { imported } from "./importing.js";
import { collect, folder, randomIntegers } from "./support.js";

const below = randomIntegers(25);
const digits = (count) =>
  Array.from({ length: count }, (_, i) => (i ? below(10) : 1 + below(9))).join("");

/** The first three are ordinary. Each has at most 15 digits, so a double holds it. */
const SORTS = [
  () => digits(1 + below(6)),
  () => `${digits(1 + below(3))}.${digits(1 + below(3))}`,
  () => `0.${digits(12)}`,
  () => digits(8 + below(7)),
  () => `${digits(8 + below(7))}.0`,
  () => `${digits(7 + below(4))}.${digits(2)}`,
  () => `${digits(1)}.5e${["-", "+"][below(2)]}${30 + below(20)}`,
];

const FORMATS = {
  "a.csv": (cells) => `k,x\n${cells.map((cell) => `k,${cell ?? ""}\n`).join("")}`,
  "a.jsonl": (cells) => cells.map((cell) => (cell ? `{"x":${cell}}` : "{}")).join("\n"),
  "a.arrow": (cells) =>
    tableToIPC(
      new Table({
        x: vectorFromArray(
          cells.map((cell) => cell && Number(cell)),
          new Float64(),
        ),
      }),
    ),
};

function randomColumn() {
  const sorts = [below(SORTS.length), below(SORTS.length)];
  const cell = () => ["", "-"][below(2)] + SORTS[sorts[below(2)]]();
  const cells = [cell(), ...Array.from({ length: below(8) }, () => (below(5) ? cell() : null))];
  return { cells, isOrdinary: sorts.every((sort) => sort < 3) };
}

/** The shortest digits that stand for a 32-bit float. */
function printed(float) {
  for (let count = 1; ; count++)
    if (Math.fround(Number(float.toPrecision(count))) === float)
      return Number(float.toPrecision(count));
}

function assertKept(given, stored) {
  if (typeof stored === "bigint") return assert.equal(Number(stored), given);
  assert.equal(stored, Math.fround(given));
  assert.ok(Number.isFinite(stored) && stored !== 0);
  // A float may stand for the number that it prints as, such as 1.5e30.
  if (Math.abs(given) >= 2 ** 23 && printed(stored) !== given)
    assert.equal(stored, Math.trunc(given));
}

test("to records, a whole number never changes, and a fraction only after its point", async () => {
  const outcomes = { stopped: 0, int64: 0, float: 0 };
  for (let round = 0; round < 150; round++) {
    const { cells, isOrdinary } = randomColumn();
    for (const [name, write] of Object.entries(FORMATS)) {
      const { bytes, error } = await imported(
        { [name]: write(cells) },
        { splitBytes: 1 + below(40) },
      );
      if (error) {
        assert.ok(
          !isOrdinary && /would change as a 32-bit float/.test(error),
          `${cells}: ${error}`,
        );
        outcomes.stopped++;
        continue;
      }
      const values = (await collect(readExamples(bytes))).map(({ x }) => x?.[0]);
      assert.equal(values.length, cells.length);
      cells.forEach((cell, i) =>
        cell ? assertKept(Number(cell), values[i]) : assert.equal(values[i], undefined),
      );
      outcomes[typeof values[0] === "bigint" ? "int64" : "float"]++;
    }
  }
  assert.ok(
    Object.values(outcomes).every((count) => count > 40),
    JSON.stringify(outcomes),
  );
});

test("to another table, nothing changes", async () => {
  let kept = 0;
  for (let round = 0; round < 100; round++) {
    const { cells } = randomColumn();
    for (const [name, write] of Object.entries(FORMATS)) {
      const cwd = folder({ [name]: write(cells) });
      const error = await convert(join(cwd, name), join(cwd, "out.arrow")).then(
        () => undefined,
        (cause) => cause,
      );
      if (error) {
        assert.match(error.message, /would change as a 32-bit float/);
        continue;
      }
      const column = tableFromIPC(readFileSync(join(cwd, "out.arrow"))).getChild("x");
      const numbers = (values) =>
        Array.from(values, (value) => (value === null ? null : Number(value)));
      assert.deepEqual(numbers(column), numbers(cells), name);
      kept++;
    }
  }
  assert.ok(kept > 60, `only ${kept} tables were converted`);
});
