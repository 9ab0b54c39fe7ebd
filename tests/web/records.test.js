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
} from "../package/support.js";
import {
  button,
  detail,
  download,
  filter,
  grid,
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
    ...(i % 4 === 0 && { score: floats(i / 10) }),
  }),
);
const TABLE = { "table.tfrecord": frames(RECORDS) };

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
  await shows(page.locator("footer"), /^100 records Example mixed /);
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
    [/^Sparse/, 8],
    ["Images with", 12],
    ["A table", 200],
    ["Sequences", 30],
  ]) {
    await button(page, "Close").click();
    await page.getByRole("button", { name }).click();
    await shows(page.locator("footer b"), `${count} records`);
  }
});

test("go to and the key find records", async (t) => {
  const page = await openFiles(t, TABLE);
  await submit(page, "Go to record", "72");
  await shows(detail(page), /^Record 72 .* name bytes hen 72 score float 7.2 /);
  await submit(page, "Structured key", '-2:, "name", 0');
  await shows(page.getByRole("log"), '"hen 98" "hen 99"');
  await submit(page, "Structured key", '0, "open');
  await shows(page.getByRole("alert"), /key/);
});

test("numbers are not cut, and a column can be widened", async (t) => {
  const long = "word ".repeat(30).trim();
  const page = await openFiles(t, {
    data: frames(Array(2).fill(example({ a: ints(900_000), b: strings(long), c: ints(1) }))),
  });
  await shows(rows(page).first(), `0 900000 ${long} 1`);
  const areCut = () =>
    rows(page)
      .first()
      .locator("bdi")
      .evaluateAll((all) => all.map((one) => one.scrollWidth > one.clientWidth));
  assert.deepEqual(await areCut(), [false, true, false]);
  await grid(page).locator(".grip").nth(1).dblclick();
  assert.deepEqual(await areCut(), [false, false, false]);
});

test("there is parsing code to copy", async (t) => {
  const page = await openFiles(t, TABLE, { permissions: ["clipboard-read", "clipboard-write"] });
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
  await filter(page, "record = 'cccc'");
  await shows(rows(page), "2 cccc");
});

test("a wrong file is named for what it is, and an unknown one can be searched", async (t) => {
  const page = await openFiles(t, { "x.tfrecord": bytes("PK\x03\x04", new Uint8Array(60), ABC) });
  await shows(page.getByRole("alert"), /^x.tfrecord: not a TFRecord file: it appears to be a ZIP/);
  assert.equal(await button(page, "Search for records anyway").count(), 0);
  await pick(page, { x: bytes(new Uint8Array(60).fill(0xf1), ABC) });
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
  await shows(page.locator(".cards h3 bdi"), `${markup} | __proto__`);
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
  await shows(detail(page), /move bytes west position float × 2 -0.5 -1$/);
});
