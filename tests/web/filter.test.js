// The filter box, the conditions that clicks add, and the page's address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { example, floats, frames, ints, strings } from "../package/support.js";
import {
  button,
  detail,
  filter,
  grid,
  matches,
  newPage,
  openFiles,
  pick,
  rows,
  shows,
  submit,
} from "./inspector.js";

const RECORDS = Array.from({ length: 100 }, (_, i) =>
  example({
    id: ints(2n ** 53n + BigInt(i)),
    name: strings(i % 10 === 3 ? `Fox ${i}` : `hen ${i}`),
    "odd `one": strings(i % 2 ? 'a"\\\n' : String(i)),
    ...(i % 4 === 0 && { score: floats(i / 10) }),
  }),
);
const TABLE = { table: frames(RECORDS) };
const numbers = (page) => rows(page).getByRole("rowheader");
const heading = (page) => detail(page).locator("h2");
const box = (page) => page.getByLabel("Filter expression");

test("an expression chooses the rows, and a mistake is shown where it is", async (t) => {
  const page = await openFiles(t, TABLE);
  for (const [where, expected] of [
    ["id = 9007199254740993", "1"],
    ["score = 7.2", "72"],
    ["score > 8 and contains(name, '2')", "92"],
    ["number(`odd ``one`) > 95", "96 | 98"],
  ]) {
    await filter(page, where);
    await shows(numbers(page), expected);
  }
  await filter(page, "score > 3 and name like 'x'");
  await shows(page.getByRole("alert").locator("mark"), "like");
  await shows(numbers(page), "96 | 98");
  await filter(page, "scroe > 3");
  await shows(matches(page), /^0 records .* no record has "scroe"; did you mean "score"\?/);
  await filter(page, "name > 3");
  await shows(matches(page), /put number\(\) around it/);
});

test("names are completed, also one that no row in view has", async (t) => {
  const page = await openFiles(t, { table: frames([...RECORDS, example({ rare: ints(7) })]) });
  await box(page).pressSequentially("ra");
  await shows(page.getByRole("listbox").getByRole("option"), "rare");
  await box(page).press("Tab");
  await box(page).pressSequentially(" = 7 or o");
  await shows(page.getByRole("listbox").getByRole("option"), "odd `one | score");
  for (const key of ["ArrowDown", "Enter"]) await box(page).press(key);
  await box(page).pressSequentially(" = '4'\n");
  await shows(matches(page), /^2 records where rare = 7 or `odd ``one` = '4'/);
});

test("a click on a value adds its condition, whatever the value holds", async (t) => {
  const page = await openFiles(t, TABLE);
  await filter(page, "score = 0 or contains(name, 'Fox')");
  await shows(matches(page), /^11 records/);
  await rows(page)
    .nth(1)
    .click({ position: { x: 5, y: 5 } });
  await detail(page).getByRole("button", { name: 'a"\\' }).click();
  await shows(
    matches(page),
    /^10 records where \(score = 0 or contains\(name, 'Fox'\)\) and `odd ``one` = "a\\"\\\\\\x0a"/,
  );
  const cell = rows(page).nth(2).getByRole("gridcell").first();
  await cell.hover();
  await cell.getByRole("button").click();
  await shows(numbers(page), "23");
});

test("a record that the filter hides is still gone to, and clearing a filter keeps the place", async (t) => {
  const page = await openFiles(t, TABLE);
  await filter(page, "score > 5");
  await shows(heading(page), /^Record 52 /);
  await submit(page, "Go to record", "60");
  await shows(grid(page).locator("[aria-selected=true] .number"), "60");
  await shows(matches(page), /^12 records/);
  await submit(page, "Go to record", "7");
  await shows(heading(page), /^Record 7 /);
  await shows(page.getByRole("status"), /^Record 7 does not pass the filter/);
  await page.goBack();
  await shows(matches(page), /^12 records/);
  await shows(heading(page), /^Record 60 /);
  await grid(page).press("End");
  await shows(heading(page), /^Record 96 /);
  await button(page, "Clear the filter").click();
  await shows(numbers(page), /95 \| 96/);
  await shows(grid(page).locator("[aria-selected=true] .number"), "96");
});

test("the address keeps the data, the view, the filter and the record", async (t) => {
  const page = await newPage(t);
  await page.getByRole("button", { name: "A table" }).click();
  await filter(page, "day >= 150");
  await shows(heading(page), /^Record 150 /);
  await grid(page).press("ArrowDown");
  await shows(heading(page), /^Record 151 /);
  await button(page, "Overview").click();
  assert.equal(
    new URL(page.url()).hash,
    "#sample=weather&view=overview&where=day+%3E%3D+150&record=151",
  );
  await page.reload();
  await shows(page.locator(".sheet > .facts"), /^records 50 of 200 /);
  await button(page, "Records").click();
  await shows(heading(page), /^Record 151 /);

  await pick(page, TABLE);
  await shows(page.locator("footer b"), "100 records");
  await submit(page, "Go to record", "40");
  await shows(heading(page), /^Record 40 /);
  await page.reload();
  await shows(page.getByRole("alert"), /^This page no longer holds table/);
  await pick(page, TABLE);
  await shows(heading(page), /^Record 40 /);
  await page.evaluate("history.go(-2)");
  await shows(matches(page), /^50 records where day >= 150/);
});

test("records that cannot be tested are counted, or the filter is refused", async (t) => {
  const page = await openFiles(t, { mixed: frames([...RECORDS, Uint8Array.of(255, 255)]) });
  await filter(page, "id is null");
  await shows(matches(page), /^0 records .* Left out, as not being Examples: 1 record\./);
  await pick(page, { words: frames(["a", "b"]) });
  await shows(page.locator("footer b"), "2 records");
  await filter(page, "step is null");
  await shows(matches(page), /not Examples, so "step" cannot be tested/);
});

test("a wrong file leaves the open one open", async (t) => {
  const page = await openFiles(t, TABLE);
  await filter(page, "score = 7.2");
  await shows(numbers(page), "72");
  await pick(page, { "notes.txt": "nothing that a reader of records could use" });
  await shows(page.getByRole("alert"), /^notes.txt: not a TFRecord file/);
  await shows(numbers(page), "72");
});
