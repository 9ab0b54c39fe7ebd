// What the user has chosen stays with the data that it was chosen for.

import assert from "node:assert/strict";
import { test } from "node:test";
import { listen } from "../package/remote.js";
import { example, frames, ints, strings } from "../package/support.js";
import {
  button,
  detail,
  filter,
  grid,
  matches,
  newPage,
  openAddress,
  openFiles,
  pick,
  rows,
  shows,
  submit,
} from "./inspector.js";
import { triple } from "./tensors.js";

const table = (from, length = 10) =>
  frames(
    Array.from({ length }, (_, i) =>
      example({ id: ints(from + i), pad: strings("x".repeat(999)) }),
    ),
  );

/** Ranges come at once. Of the whole file, the second half comes only while the gate is open. */
async function gatedFile(t, data) {
  const gate = {};
  gate.close = () => (gate.opened = new Promise((resolve) => (gate.open = resolve)));
  gate.url = await listen(t, async ({ headers }, response) => {
    const [, first = 0, last] = /=(\d+)-(\d*)/.exec(headers.range) ?? [];
    const body = data.subarray(Number(first), last ? Number(last) + 1 : undefined);
    response.writeHead(headers.range ? 206 : 200, {
      "access-control-allow-origin": "*",
      "access-control-expose-headers": "*",
      "cache-control": "no-store",
      "content-length": body.length,
      "content-range": `bytes ${first}-${Number(first) + body.length - 1}/${data.length}`,
    });
    response.write(body.subarray(0, data.length / 2));
    if (body.length > data.length / 2) await gate.opened;
    response.end(body.subarray(data.length / 2));
  });
  return gate;
}

test("after a reload the same file returns to its filter, and another of that name does not", async (t) => {
  const page = await openFiles(t, { train: table(10) });
  await filter(page, "id = 13");
  await shows(matches(page), /^1 record where/);
  await page.reload();
  await pick(page, { train: table(10) });
  await shows(matches(page), /^1 record where id = 13/);
  await page.reload();
  await pick(page, { train: table(20) });
  await shows(rows(page).first(), /^0 20 /);
  await shows(matches(page), "");
});

test("the selection, the axes and the gallery's settings outlast another view", async (t) => {
  const record = (id) =>
    example({ id: ints(id), x: strings(...triple([[0, 1, 1]], [1], [2, 2, 2])) });
  const page = await openFiles(t, { data: frames([0, 1, 2, 3, 4].map(record)) });
  await rows(page)
    .first()
    .click({ position: { x: 5, y: 5 } });
  for (let i = 0; i < 3; i++) await page.keyboard.press("Shift+ArrowDown");
  await shows(detail(page).locator("h2"), /^Record 3 /);
  const axis = detail(page).getByRole("combobox").first();
  await axis.selectOption("0");
  await button(page, "Gallery").click();
  await button(page, "Large").click();
  await button(page, "Overview").click();
  await button(page, "Records").click();
  assert.equal(await axis.inputValue(), "0");
  assert.equal(await page.getByLabel("Records to export").inputValue(), "selected");
  await shows(page.getByLabel("Records to export"), /Export 4 selected/);
  await button(page, "Gallery").click();
  await shows(page.locator("[aria-label=Size] [aria-pressed=true]"), "Large");
});

test("Go to waits for indexing, a cancelled filter runs again, and leaving an export asks first", async (t) => {
  const gate = await gatedFile(t, table(0, 6000));
  gate.close();
  const page = await openAddress(t, gate.url);
  await shows(page.locator("footer"), /records so far/);
  await submit(page, "Go to record", "5900");
  gate.open();
  await shows(detail(page), /^Record 5,900 .* id int64 5900 /);

  gate.close();
  await filter(page, "id = 5999");
  await button(page, "Cancel").click();
  gate.open();
  await button(page, "Filter").click();
  await shows(matches(page), /^1 record where id = 5999 Clear/);
  await button(page, "Clear the filter").click();

  gate.close();
  await shows(matches(page), "");
  await button(page, "CSV").click();
  await page.getByText(/^Saving/).waitFor();
  // A real prompt can take a headless browser down with it.
  const asks = () =>
    page.evaluate('!dispatchEvent(new Event("beforeunload", { cancelable: true }))');
  assert.equal(await asks(), true);
  await Promise.all([page.waitForEvent("download"), gate.open()]);
  assert.equal(await asks(), false);
});

test("the table shows that it has the focus, and closing takes an error away", async (t) => {
  const page = await newPage(t);
  await pick(page, { data: table(0) });
  await page.getByLabel("Go to record").focus();
  const ring = () =>
    grid(page).evaluate(
      (table) => table === document.activeElement && getComputedStyle(table).outlineStyle,
    );
  for (let i = 0; i < 5 && !(await ring()); i++) await page.keyboard.press("Tab");
  assert.equal(await ring(), "solid");
  await pick(page, { notes: "these are only some words" });
  await shows(page.getByRole("alert"), /not a TFRecord file/);
  await button(page.locator("header"), "Close").click();
  await shows(page.getByRole("alert"), "");
});
