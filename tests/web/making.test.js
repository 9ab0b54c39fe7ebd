// Building, slicing, mending and converting. tests/tensorflow compares the results with TensorFlow's own.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  cli,
  example,
  file,
  floats,
  folder,
  frames,
  ints,
  ROOT,
  strings,
  text,
} from "../package/support.js";
import {
  assertAccessible,
  button,
  detail,
  download,
  newPage,
  openBuilder,
  openFiles,
  pick,
  rows,
  shows,
  submit,
} from "./inspector.js";
import { FACTS, MATRIX, triple } from "./tensors.js";

const ENTRIES = "0, 1 = 1.5\n1, 0 = -2\n2, 3 = 0.1";
const asFile = (parts) => frames([example({ x: strings(...parts) })]);
const entries = (page) => page.getByLabel("Entries, one to a line");
const CSV = "id,name\n1,hen\n2,fox\n";
const FROM_CSV = frames([
  example({ id: ints(1), name: strings("hen") }),
  example({ id: ints(2), name: strings("fox") }),
]);

test("a sparse tensor is built as it is typed, and can be copied and saved", async (t) => {
  const page = await openBuilder(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await entries(page).fill(ENTRIES);
  await shows(rows(page, "Entries"), "0 [0, 1] 1.5 | 1 [1, 0] -2 | 2 [2, 3] 0.1");
  await shows(page.locator(".proto h4"), "indices 62 B | values 22 B | dense_shape 26 B");
  assert.deepEqual((await download(page, "Download TFRecord")).data, asFile(MATRIX));
  await button(page, "Copy as base64").click();
  assert.equal(
    await page.evaluate("navigator.clipboard.readText()"),
    MATRIX.map((part) => Buffer.from(part).toString("base64")).join("\n"),
  );
});

test("a mistake is shown at its line, and what was typed outlasts it and a reload", async (t) => {
  const page = await openBuilder(t, { viewport: { width: 400, height: 800 }, colorScheme: "dark" });
  await shows(page.locator(".tensor .facts"), /entries 3/);
  for (const [typed, message] of [
    ["0, 1 = 2\n\n1 = 3", /^Line 3 ?: this index has rank 1, and the shape has rank 2/],
    ["0, 1 = 2\n1, 1 = many", /^Line 2 ?: many is no number/],
  ]) {
    await entries(page).fill(typed);
    await shows(page.getByRole("alert"), message);
  }
  assert.equal(await button(page, "Download TFRecord").isDisabled(), true);
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= 400"));
  await assertAccessible(page);
  await button(page, "Example").click();
  await page.getByLabel("Features, as JSON").fill('{\n  "a": 1,\n  "b": [1, "two"]\n}');
  await shows(page.getByRole("alert"), /^Line 3 ?: /);
  await page.reload();
  await button(page, "Sparse tensor").click();
  assert.equal(await entries(page).inputValue(), "0, 1 = 2\n1, 1 = many");
});

test("values are typed as Python prints them, and none is lost to its dtype", async (t) => {
  const page = await openBuilder(t);
  await page.getByLabel("shape").fill("2x2");
  for (const [dtype, typed, expected] of [
    ["complex64", "0, 0 = 2j\n0, 1 = (1-2e-1j)", /^0 \[0, 0\] 0\+2j \| 1 \[0, 1\] 1-0\.2j$/],
    ["string", "0, 0 = 'hi'\n0, 1 = b'\\x41'", /^0 \[0, 0\] "?hi"? \| 1 \[0, 1\] "?A"?$/],
    ["float16", "0, 0 = 70000", /70000 would become Infinity as float16/],
    ["float32", "0, 0 = 1e-50", /1e-50 would become 0 as float32/],
    ["int64", "0, 0 = 1e18", /write 1e18 with all its digits/],
  ]) {
    await page.getByLabel("dtype").selectOption(dtype);
    await entries(page).fill(typed);
    await shows(typed.includes("\n") ? rows(page, "Entries") : page.getByRole("alert"), expected);
  }
});

test("a record is opened in the builder, and comes back as it was", async (t) => {
  for (const features of [
    { id: ints(2n ** 63n - 1n), raw: strings(Uint8Array.of(255, 0)), whole: floats(2) },
    { empty: floats(), name: strings("fox") },
  ]) {
    const data = frames([example(features)]);
    const page = await openFiles(t, { data });
    await button(page, "Edit the record").click();
    await shows(
      page.locator(".outcome:not([disabled]) .field"),
      new RegExp(Object.keys(features)[0]),
    );
    assert.deepEqual((await download(page, "Download TFRecord")).data, data);
  }
});

test("a tensor is reordered, sliced by typing and by dragging, and saved", async (t) => {
  const unordered = triple(
    [
      [2, 3],
      [0, 1],
      [1, 0],
    ],
    [0.1, 1.5, -2],
    [3, 4],
  );
  const page = await openFiles(t, { data: asFile(unordered) });
  await button(page, "Reorder").press("Enter");
  await shows(page.locator(":focus"), "Slice");
  await shows(rows(page, "Entries"), "0 [0, 1] 1.5 | 1 [1, 0] -2 | 2 [2, 3] 0.1");
  assert.deepEqual((await download(page, "Save as TFRecord")).data, asFile(MATRIX));

  await submit(page, "Range to take", "1:, 0:2, 5");
  await page.getByRole("alert").waitFor();
  assert.equal(await page.getByLabel("Range to take").inputValue(), "1:, 0:2, 5");
  await submit(page, "Range to take", "1:, 0:2");
  await shows(rows(page, "Entries"), "0 [0, 0] -2");
  assert.match(text((await download(page, "Save as .mtx")).data), /\n2 2 1\n1 1 -2\.0\n$/);
  await button(page, "Undo").click();
  await shows(page.locator(".tensor .facts"), FACTS);

  const { x, y } = await page.getByRole("application").boundingBox();
  await page.mouse.move(x + 66, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 110, y + 66, { steps: 3 });
  await page.mouse.up();
  await shows(detail(page), /Shown after reordering, \[0:2, 1:3\]/);
  await shows(rows(page, "Entries"), "0 [0, 0] 1.5");
});

test("a table in any format opens as records, and exports as TFRecord", async (t) => {
  const [source, out] = [file(FROM_CSV), folder()];
  for (const name of ["t.csv", "t.jsonl", "t.arrow", "t.parquet"]) {
    assert.equal(cli(["convert", source, join(out, name)]).status, 0);
    const page = await openFiles(t, join(out, name));
    await shows(page.locator("footer"), /^2 records Example converted from/);
    assert.deepEqual((await download(page, "TFRecord")).data, FROM_CSV, name);
  }
});

test("a table that would lose something is refused, and opens with the option that is named", async (t) => {
  const page = await openFiles(t, { "t.csv": "at\n1700000050.5\n" });
  await shows(page.getByRole("alert"), /--cast/);
  await submit(page, "Options for the table", "--cast at=bytes");
  await shows(detail(page), /at bytes 1700000050.5/);
});

test("the single file works from the disk", async (t) => {
  const page = await newPage(t, { url: pathToFileURL(join(ROOT, "dist/inspector.html")).href });
  await page.getByText("Sparse tensors", { exact: true }).click();
  await shows(detail(page), /ripple serialize_sparse .* shape 48 × 64 /);
  await pick(page, { "t.csv": CSV });
  await shows(rows(page), "0 1 hen | 1 2 fox");
  assert.deepEqual((await download(page, "TFRecord")).data, FROM_CSV);
});
