// What the page says is wrong, and counts, comes from what it examined.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { event, FIRST_EVENT, simple } from "../package/events.js";
import { png } from "../package/images.js";
import {
  example,
  flip,
  floats,
  folder,
  frames,
  ints,
  ROOT,
  sequenceExample,
  steps,
  strings,
} from "../package/support.js";
import {
  button,
  detail,
  download,
  drop,
  filter,
  matches,
  openFiles,
  rows,
  shows,
  submit,
} from "./inspector.js";
import { triple } from "./tensors.js";

const TFDS = join(ROOT, "tests/fixtures/shipped/tfds");
const openRecords = (t, features) => openFiles(t, { data: frames(features.map(example)) });
const many = (length, make) => Array.from({ length }, (_, i) => make(i));

test("a bad index in a batch is named with its row, is shown, and is not stacked away", async (t) => {
  const batch = many(300, (row) => triple([[row === 217 ? 7 : 1]], [row], [row === 5 ? 9 : 4]));
  const page = await openRecords(t, [{ x: strings(...batch.flat()) }]);
  const cause = "row 217, entry 0 has the index [7], which is out of range for the shape [4].";
  await shows(page.getByRole("alert"), `In ${cause}`);
  await shows(rows(page, "Entries"), "0 [7] 217 out of range");
  await page.getByLabel("Stack into a batch").check();
  await shows(page.getByRole("alert").last(), `Record 0 cannot be stacked: in ${cause}`);
});

test("sibling features that do not fit have their cause, and stacking names the record", async (t) => {
  const record = (shape, values = [1.5]) => ({
    x_indices: ints(0, 1),
    x_values: floats(...values),
    x_dense_shape: ints(...shape),
  });
  const page = await openRecords(t, [record([3, 4]), record([-1, 4]), record([3, 4], [1, 2, 3])]);
  await page.getByLabel("Stack into a batch").check();
  await shows(page.getByRole("alert"), /^Record 1 cannot be stacked: .*negative size/);
  await submit(page, "Go to record", "2");
  await shows(page.getByRole("alert"), /^Not a valid sparse tensor: .*\b3\b/);
});

test("the next slice with entries is the next in order, however they are stored", async (t) => {
  const parts = triple(
    [0, 3, 1, 2].map((first) => [first, 0, 0]),
    [1, 2, 3, 4],
    [5, 2, 2],
  );
  const page = await openRecords(t, [{ x: strings(...parts) }]);
  const reached = [];
  for (let i = 0; i < 4; i++) {
    await button(page, "Next slice with entries").click();
    reached.push(await page.getByLabel("axis 0", { exact: true }).inputValue());
  }
  assert.deepEqual(reached, ["1", "2", "3", "0"]);
});

test("a folder with records and a log offers both", async (t) => {
  const log = frames([FIRST_EVENT, event(1, 1, simple("loss", 2))]);
  const data = folder({
    "a.tfrecord": frames([example({ id: ints(7) })]),
    "run/events.out.tfevents.1": log,
  });
  const page = await drop(t, [data]);
  await shows(detail(page), /id int64 7/);
  await button(page, "event logs").click();
  await shows(page.locator(".cards h3"), "loss");
});

test("a folder of source code has no records, a licence is no damage, and a short shard is named", async (t) => {
  const source = folder({ "__init__.py": "", "main.py": "print('some words of Python')\n" });
  await shows((await drop(t, [source])).getByRole("alert"), /^There are no TFRecord files here/);

  const copy = folder({ LICENSE: "Permission is granted to use this data.\n" });
  cpSync(TFDS, copy, { recursive: true });
  const sound = await drop(t, [copy]);
  await shows(sound.getByRole("group", { name: "Files" }), /^2 files open, 5 skipped/);
  await shows(sound.getByRole("status"), "");

  const shard = join(copy, "toy-train.tfrecord-00000-of-00001");
  const data = readFileSync(shard);
  writeFileSync(shard, data.subarray(0, Number(data.readBigUInt64LE()) + 16));
  await shows(
    (await drop(t, [copy])).getByRole("status"),
    /has 1 record, and dataset_info.json says 3$/,
  );
});

test("a filter takes the names of TFDS's classes", async (t) => {
  const page = await drop(t, [TFDS]);
  await button(page, "train").click();
  await shows(page.locator("footer b"), "3 records");
  await filter(page, 'label = "dog"');
  await shows(matches(page), /^1 record where/);
  await shows(detail(page), /label int64 1 dog/);
});

test("an export says when it leaves out damage, and refuses to be empty", async (t) => {
  const records = many(3, (id) => example({ id: ints(id) }));
  const page = await openFiles(t, {
    data: flip(frames(records), frames([records[0]]).length + 14),
  });
  await rows(page)
    .first()
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("Shift+End");
  assert.deepEqual((await download(page, "TFRecord")).data, frames([records[0], records[2]]));
  await shows(page.getByText(/^Saved/), /1 damaged row left out/);
  await filter(page, "id > 9");
  await shows(matches(page), /^(0|No) record/);
  await button(page, "CSV").click();
  await shows(page.getByRole("alert"), /There are no records to export/);
  await button(page, "Overview").click();
  await shows(page.locator("main"), /Nothing was checked, since there is no record/);
});

test("the overview counts each class and names one that is absent", async (t) => {
  const labels = many(100, Number).filter((label) => label !== 37);
  const page = await openRecords(
    t,
    labels.map((label) => ({ label: ints(label) })),
  );
  await button(page, "Overview").click();
  await shows(page.getByRole("region", { name: "label" }), /never occur 37 .* 0 1 1 1 2 1 /);
});

test("a feature list counts as missing both where it is absent and where it has no steps", async (t) => {
  const lists = [{ tok: steps(ints(1)) }, { tok: steps() }, {}];
  const page = await openFiles(t, {
    data: frames(lists.map((one, id) => sequenceExample({ id: ints(id) }, one))),
  });
  await button(page, "Overview").click();
  await page
    .getByRole("region", { name: "tok" })
    .getByRole("button", { name: /^2 \(66.7%\)/ })
    .click();
  await shows(matches(page), /^2 records where/);
});

test("the ticks of a chart differ, for values that are close, tiny or large", async (t) => {
  const values = (i) => [
    simple("close", 0.9999 + i * 1e-5),
    simple("tiny", 2e-6 + i * 5e-7),
    simple("large", 2e9 + i * 1e8),
  ];
  const log = frames([FIRST_EVENT, ...many(5, (i) => event(i, 1e6 + i, ...values(i)))]);
  const page = await openFiles(t, { "events.out.tfevents.1": log });
  await shows(page.locator(".cards h3"), "close | large | tiny");
  for (const chart of await page.locator(".curves").all()) {
    const ticks = await chart.locator("svg text").allTextContents();
    assert.ok(ticks.length >= 6 && ticks.every(({ length }) => length < 10), ticks.join(" "));
    assert.equal(new Set(ticks).size, ticks.length, ticks.join(" "));
  }
});

test("there is a gallery for images that begin late", async (t) => {
  const image = strings(png(2, 2));
  const page = await openRecords(
    t,
    many(300, (id) => ({ id: ints(id), ...(id >= 290 && { image }) })),
  );
  await button(page, "Gallery").click();
  await page.getByRole("listbox", { name: "Gallery" }).press("End");
  await page.locator(".tile canvas").first().waitFor();
  await shows(page.locator(".tile:has(canvas) .caption").last(), /#299$/);
});
