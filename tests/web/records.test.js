import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import {
  ABC,
  bytes,
  example,
  file,
  flip,
  floats,
  frames,
  ints,
  sample,
  strings,
  text,
} from "../package/support.js";
import {
  button,
  detail,
  download,
  grid,
  newPage,
  openFiles,
  rows,
  shows,
  submit,
} from "./inspector.js";

const RECORDS = Array.from({ length: 100 }, (_, i) =>
  example({
    id: ints(2n ** 53n + BigInt(i)),
    name: strings(i % 10 === 3 ? `Fox ${i}` : `hen ${i}`),
    ...(i % 4 === 0 && { score: floats(i / 10) }),
  }),
);
const TABLE = { "table.tfrecord": frames(RECORDS) };

async function filter(page, name, operator, value) {
  await page.getByLabel("Feature to filter by").selectOption(name);
  await page.getByLabel("Comparison").selectOption(operator);
  if (value !== undefined) await page.getByLabel("Value to compare with").fill(value);
  await button(page, "Filter").click();
}

test("shards of any name and compression are one table, in the order of their names", async (t) => {
  const part = (begin, end) => frames(RECORDS.slice(begin, end));
  const page = await openFiles(t, {
    p10: deflateSync(part(2)),
    _SUCCESS: "",
    "p2.txt": gzipSync(part(1, 2)),
    "p1.gz": part(0, 1),
  });
  await shows(grid(page).getByRole("columnheader"), "# | id | name | score");
  await shows(
    rows(page),
    /^0 9007199254740992 hen 0 0 \| 1 9007199254740993 hen 1 \| 2 9007199254740994 hen 2 \|/,
  );
  await shows(
    page.locator("footer"),
    /^100 records Example mixed .* A jump back decompresses from the start/,
  );
});

test("a file can be dropped, and a sample clicked", async (t) => {
  const page = await newPage(t);
  const dataTransfer = await page.evaluateHandle(
    (data) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(data)], "abc"));
      return transfer;
    },
    [...ABC],
  );
  await page.dispatchEvent(".welcome", "drop", { dataTransfer });
  await shows(rows(page), "0 aaaa | 1 bbbb | 2 cccc");
  for (const [name, count] of [
    ["Sparse", 8],
    ["Images", 12],
    ["A table", 200],
    ["Sequences", 30],
  ]) {
    await button(page, "Close").click();
    await page.getByRole("button", { name }).click();
    await shows(page.locator("footer b"), `${count} records`);
  }
});

test("go to, filters and the key find records", async (t) => {
  const page = await openFiles(t, TABLE);
  await submit(page, "Go to record", "72");
  await shows(detail(page), /^Record 72 .* name bytes hen 72 score float 7.2$/);
  const numbers = rows(page).getByRole("rowheader");
  await filter(page, "id", "=", "9007199254740993");
  await shows(numbers, "1");
  await filter(page, "score", "=", "7.2");
  await shows(numbers, "72");
  await filter(page, "score", ">", "8.8");
  await shows(numbers, "92 | 96");
  await filter(page, "name", "contains", "fox 1");
  await shows(detail(page).locator("h2"), /^Record 13 /);
  await filter(page, "score", "<", "high");
  await shows(page.getByRole("status"), /This feature holds numbers, and "high" is not one/);
  await filter(page, "score", "is missing");
  await shows(page.getByRole("status"), /^75 records where score is missing/);

  await submit(page, "Structured key", '-2:, "name", 0');
  await shows(page.getByRole("log"), '"hen 98" "hen 99"');
  await submit(page, "Structured key", '0, "open');
  await shows(page.getByRole("alert"), /key/);
});

test("a selection, or what a filter found, is exported with its bytes unchanged", async (t) => {
  const page = await openFiles(t, TABLE);
  await shows(rows(page).nth(1), /hen 1/);
  await rows(page).nth(1).click();
  await page.keyboard.press("Shift+ArrowDown");
  await shows(detail(page).locator("h2"), /^Record 2 /);
  assert.deepEqual(await download(page, "TFRecord"), {
    name: "table.selection.tfrecord",
    data: frames(RECORDS.slice(1, 3)),
  });
  await filter(page, "name", "contains", "Fox 9");
  await shows(page.getByRole("status"), /^1 record where .* Fox 9 Clear/);
  await page.getByLabel("Records to export").selectOption("all");
  assert.equal(
    text((await download(page, "JSON Lines")).data),
    '{"id":[9007199254741085],"name":["Fox 93"]}\n',
  );
});

test("the overview has each feature's kind, missing rate, share and histogram, and code to copy", async (t) => {
  const page = await openFiles(t, TABLE, { permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, "Overview").click();
  await shows(page.locator(".sheet .facts"), /^records 100 payload Example compression none /);
  // An entry of score takes 19 bytes, and all the records 4,665.
  assert.equal(bytes(...RECORDS).length, 4665);
  await shows(page.locator(".features tbody tr").last(), "score float 75% 1 0 to 9.6 10.2% 0 9.6");
  assert.match(
    await page.locator(".histogram").last().getAttribute("aria-label"),
    /values. 0 to 0.48: 2; 0.48 to 0.96: 1;/,
  );
  await button(page, "Code").click();
  await button(page, "Copy").click();
  await shows(page.getByRole("status"), "Copied.");
  assert.match(
    await page.evaluate("navigator.clipboard.readText()"),
    /"score": tf.io.VarLenFeature\(tf.float32\)/,
  );
});

test("damage is shown in place, and a repaired copy has the rest", async (t) => {
  const page = await openFiles(t, { "abc.tfrecord": flip(ABC, 32) });
  await shows(
    rows(page),
    "0 aaaa | 1 Damage at offset 20: the payload CRC does not match (20 bytes lost) | 2 cccc",
  );
  assert.deepEqual(await download(page, "Download a repaired copy"), {
    name: "abc.repaired.tfrecord",
    data: frames(["aaaa", "cccc"]),
  });
  await filter(page, "record", "=", "cccc");
  await shows(rows(page), "2 cccc");
});

test("a wrong file is named for what it is, and can still be searched", async (t) => {
  const page = await openFiles(t, { "x.tfrecord": bytes("PK\x03\x04", new Uint8Array(60), ABC) });
  await shows(page.getByRole("alert"), /^x.tfrecord: not a TFRecord file: it appears to be a ZIP/);
  await button(page, "Search for records anyway").click();
  await shows(rows(page).last(), "3 cccc");
  await shows((await openFiles(t, { empty: "" })).getByRole("main"), "There are no records here.");
});

test("names and values from a file stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)><b>";
  const page = await openFiles(t, {
    [markup]: frames(Array(2).fill(example({ [markup]: strings(markup), ["__proto__"]: ints(1) }))),
  });
  await shows(grid(page).getByRole("columnheader"), `# | ${markup} | __proto__`);
  await shows(rows(page).first(), `0 ${markup} 1`);
  await button(page, "Overview").click();
  await shows(page.locator(".features tbody th"), `${markup} | __proto__`);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("the keys, the wheel and the scroll bar reach any of ten million records", async (t) => {
  const path = file("");
  const block = frames(Array(1e5).fill("x"));
  for (let i = 0; i < 100; i++) appendFileSync(path, i < 99 ? block : block.subarray(17));
  appendFileSync(path, frames(["last"]));
  const page = await openFiles(t, path);
  await shows(page.locator("footer b"), "10,000,000 records");
  await grid(page).evaluate((element) => (element.scrollTop = element.scrollHeight));
  await shows(rows(page).last(), "9,999,999 last");
  await grid(page).press("Home");
  await grid(page).hover();
  await page.mouse.wheel(0, 90);
  await shows(rows(page).first(), "3 x");
  await submit(page, "Go to record", "5,000,000");
  await shows(grid(page).locator("[aria-selected=true]"), "5,000,000 x");
});

test("a sequence is shown by step", async (t) => {
  const page = await openFiles(t, sample("walks"));
  await shows(rows(page, "Steps"), /^0 south 0, -0.5 \| 1 south 0, -1 \| 2 west -0.5, -1 \|/);
  await rows(page, "Steps").nth(2).click();
  await shows(detail(page), /Step 2 move bytes west position float × 2 -0.5 -1$/);
});

test("a feature that no row in view has can be filtered by, and a new filter is what is exported", async (t) => {
  const rare = example({ rare: ints(7) });
  const page = await openFiles(t, { table: frames([...RECORDS, rare, rare]) });
  await shows(rows(page).nth(1), /hen 1/);
  await grid(page).press("Shift+ArrowDown");
  await filter(page, "rare", "=", "banana");
  await shows(page.getByRole("status"), /"banana" is not one/);
  await filter(page, "rare", "=", "7");
  await shows(page.getByRole("status"), /^2 records where/);
  assert.deepEqual((await download(page, "TFRecord")).data, frames([rare, rare]));
});
