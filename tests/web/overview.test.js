import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import {
  cli,
  example,
  file,
  flip,
  floats,
  frames,
  ints,
  REAL_FILES,
  strings,
  withRealFiles,
} from "../package/support.js";
import {
  button,
  detail,
  filter,
  findings,
  matches,
  openFiles,
  pick,
  rows,
  shows,
} from "./inspector.js";

const table = (length, make) => frames(Array.from({ length }, (_, i) => example(make(i))));
const card = (page, name) => page.getByRole("region", { name, exact: true });
const bars = (page, name) => card(page, name).locator(".bars button");

async function overview(t, files) {
  const page = await openFiles(t, files);
  await button(page, "Overview").click();
  return page;
}

test("bars are exact counts of the filter's records, and a click on one narrows it", async (t) => {
  const data = table(20_000, (i) => ({
    label: ints(i % 10),
    x: floats(i),
    ...(i % 8 === 0 && { kind: strings(i % 16 ? "b" : " a") }),
  }));
  const page = await overview(t, { data });
  await shows(bars(page, "label"), Array.from({ length: 10 }, (_, i) => `${i} 2,000`).join(" | "));
  await shows(card(page, "x").locator("dl"), /^range 0 to 19999 mean 9999.5 ± 5773.5 /);
  await shows(findings(page), "The checks find nothing wrong in 20,000 records.");
  await bars(page, "label").nth(4).click();
  await shows(bars(page, "kind"), '" a" 250 | b 250');
  await bars(page, "kind").first().click();
  await shows(matches(page), /^250 records where label = 4 and kind = " a"/);
  await shows(page.locator(".sheet > .facts"), /^records 250 of 20,000 /);
  await shows(card(page, "x").locator("dl"), /^range 64 to 19984 /);
  const [, count] = /(\d+)$/.exec(await bars(page, "x").nth(3).innerText());
  await bars(page, "x").nth(3).click();
  await shows(matches(page), new RegExp(`^${count} records where .* and x between `));
  await button(page, "Clear the filter").click();
  await button(card(page, "kind"), "17,500 (87.5%)").click();
  await shows(matches(page), /^17,500 records where kind is null/);
});

test("a mean far from zero keeps its digits, and one long value hides no bars", async (t) => {
  const page = await overview(t, {
    data: table(40, (i) => ({
      ts: ints(1_700_001_000 + i),
      label: strings(i ? "cat" : "x".repeat(300)),
    })),
  });
  await shows(card(page, "ts").locator("dl"), /mean 1700001019.5 ± 11.5434 /);
  await shows(bars(page, "label"), /^cat 39 \| x+… 1$/);
});

test("each finding leads to all its records, also past damage and the first twenty", async (t) => {
  const make = (i) => ({
    x: floats(i % 40 === 7 ? NaN : 1),
    v: floats(...(i === 37 ? [1] : [1, 2])),
  });
  const page = await overview(t, { a: flip(table(1000, make), 20), b: table(1000, make) });
  await shows(
    findings(page).locator("li"),
    /^nan "x" has NaN.* 7 47 87 127 167 … Show 50 records \| length "v" has a length of 1, .* 37 1,037 Show 2 records$/,
  );
  await button(page, "Show 50 records").click();
  await shows(matches(page), /^50 records with the finding nan in x/);
  await page.getByRole("textbox", { name: "match" }).fill("49");
  await button(page, "Next match").click();
  await shows(detail(page), /^Record 1,967 .* x float NaN/);
  await filter(page, "len(v) = 1");
  await shows(matches(page), /^0 records with the finding nan in x where len\(v\) = 1/);
  await button(page, "Clear the filter").click();
  await button(page, "Overview").click();
  await button(page, "Show 2 records").click();
  await shows(rows(page).getByRole("rowheader"), "37 | 1,037");
});

test("another data set, or its saved statistics, is laid over the first", async (t) => {
  const other = table(400, (i) => ({ kind: strings(i % 4 ? "a" : "c"), n: ints(i % 100) }));
  const saved = cli(["stats", "--json", file(other)]).stdout;
  const page = await overview(t, {
    data: table(1000, (i) => ({ kind: strings(i % 2 ? "a" : "b"), n: ints(50 + (i % 100)) })),
  });
  for (const files of [{ other }, { "other.json": saved }]) {
    await pick(page.getByRole("group", { name: "Comparison" }), files);
    await shows(bars(page, "kind"), "a 500 50% 75% | b 500 50% 0% | c 0 0% 25%");
    await shows(
      bars(page, "n"),
      /^lower 0 0% ≈?50% \| 50 to 54 50 5% ≈?5% \| .* 145 to 149 50 5% 0%$/,
    );
    await shows(card(page, "n").locator("dl"), /mean 99.5 ± 28.8661 49.5 ± 28.8661/);
    await shows(findings(page).locator("li > b"), "newValue | newValue | drift | drift");
    await button(page, "Stop comparing").click();
  }
  await pick(page.getByRole("group", { name: "Comparison" }), { "x.json": "{}" });
  await shows(page.getByRole("alert"), /^x.json: these are not saved statistics/);
});

test("the taxi trips have the counts that TensorFlow gives", withRealFiles, async (t) => {
  const page = await overview(t, join(REAL_FILES, "scio-taxi.tfrecords.gz"));
  await shows(bars(page, "payment_type").first(), "Cash 2,504");
  assert.equal(await bars(page, "payment_type").count(), 7);
  await filter(page, "fare > 40");
  await shows(bars(page, "payment_type"), /Cash 43/);
});
