// Folders, galleries, event logs and other messages.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { integer } from "../package/events.js";
import { png } from "../package/images.js";
import {
  bytes,
  example,
  field,
  file,
  floats,
  folder,
  frames,
  ints,
  ROOT,
  strings,
  varint,
} from "../package/support.js";
import {
  button,
  detail,
  download,
  drop,
  feature,
  filter,
  grid,
  matches,
  openFiles,
  pick,
  pixel,
  rows,
  shows,
  submit,
} from "./inspector.js";

const SHIPPED = join(ROOT, "tests/fixtures/shipped");
const files = (page) => page.getByRole("group", { name: "Files" });

test("a dropped TFDS folder has its splits, class names, shapes and steps", async (t) => {
  const page = await drop(t, [join(SHIPPED, "tfds")]);
  await shows(files(page), "2 files open, 4 skipped all splits test train");
  await button(page, "train").click();
  await shows(page.locator("footer b"), "3 records");
  await submit(page, "Go to record", "1");
  await shows(feature(page, "label"), "label int64 1 dog");
  await shows(
    feature(page, "objects/box").locator(".dense tbody tr"),
    "0 0 0.25 0.5 1 | 1 0 0.25 0.5 1",
  );
  await shows(feature(page, "raw").locator(".dense tbody tr"), "0 1.1 1 | 1 1 1.1");
  await shows(feature(page, "packed").locator(".dense tbody tr"), "0 0 1");
  await page.getByLabel("Slide through each step").fill("1");
  const [, second] = JSON.parse(readFileSync(join(SHIPPED, "expected.json"))).tfds[1][
    "steps/action"
  ].values;
  await shows(feature(page, "steps/action").locator(".values"), second.join(" "));
  await shows(feature(page, "steps/camera"), /PNG 3 × 2/);
  await button(page, "Overview").click();
  await shows(
    page.getByRole("region", { name: "label" }).locator(".bars button"),
    "0 cat 1 | 1 dog 1 | 2 ünd 1",
  );
});

test("every picked file that has records is read, and the others are listed", async (t) => {
  const one = (id) => example({ id: ints(id) });
  const page = await openFiles(t, {
    "_val.tfrecord": frames([one(1)]),
    _SUCCESS: "",
    "a.pb": one(2),
    b: one(3),
    c: one(4),
    "notes.txt": "what these records are for",
  });
  await files(page).locator("summary").click();
  await shows(
    files(page).locator("li"),
    "_val.tfrecord | a.pb | b | c | _SUCCESS skipped | notes.txt skipped",
  );
  await shows(rows(page), "0 1 | 1 2 | 2 3 | 3 4");
});

test("a picked file that is rewritten is not read under its old rows", async (t) => {
  const table = (from) =>
    frames(Array.from({ length: 50 }, (_, i) => example({ id: ints(from + i) })));
  const path = file(table(0));
  const page = await openFiles(t, path);
  await shows(detail(page), /id int64 0/);
  writeFileSync(path, table(1000));
  await filter(page, "id > 5");
  await shows(matches(page), /the file has changed/);
});

test("a gallery scrolls through a million images, with their labels and boxes", async (t) => {
  const record = (grey, label) =>
    example({
      "image/encoded": strings(png(2, 2, () => grey)),
      label: strings(label),
      ...(grey === 200 &&
        Object.fromEntries(
          Object.entries({ xmin: 0, ymin: 0, xmax: 0.5, ymax: 1 }).map(([edge, at]) => [
            `image/object/bbox/${edge}`,
            floats(at),
          ]),
        )),
    });
  const path = file(frames([record(50, "first")]));
  const block = frames(Array(10_000).fill(record(100, "usual")));
  for (let i = 0; i < 100; i++) appendFileSync(path, block);
  appendFileSync(path, frames([record(200, "last")]));
  const page = await openFiles(t, path);
  await shows(page.locator("footer b"), "1,000,002 records");
  await button(page, "Gallery").click();
  const gallery = page.getByRole("listbox", { name: "Gallery" });
  const tiles = gallery.getByRole("option");
  await shows(tiles, /^first #0 \| usual #1 \|/);
  await gallery.evaluate((element) => (element.scrollTop = element.scrollHeight));
  await shows(tiles.last(), "last #1,000,001");
  assert.deepEqual(await pixel(tiles.last().locator("canvas"), 0, 0), [200, 200, 200, 255]);
  assert.equal((await tiles.last().locator(".box").boundingBox()).width, 70);
  await tiles.last().click();
  await shows(detail(page).locator("h2"), /^Record 1,000,001 /);
  await filter(page, "label != 'usual'");
  await shows(tiles, "first #0 | last #1,000,001");
});

test("the frames of one feature are on a slider", async (t) => {
  const page = await openFiles(t, {
    data: frames([
      example({ video: strings(...[10, 20, 30].map((grey) => png(4, 4, () => grey))) }),
    ]),
  });
  await page.getByLabel("Slide through each frame").fill("2");
  await page.waitForFunction(
    () =>
      document.querySelector(".stored").getContext("2d").getImageData(0, 0, 1, 1).data[0] === 30,
  );
  assert.equal(await page.getByRole("textbox", { name: "frame" }).inputValue(), "2");
});

test("event logs are curves for each tag and run, with their images and text", async (t) => {
  const page = await drop(t, [join(SHIPPED, "logs")]);
  await shows(page.locator(".cards h3"), "loss | zero | é/rate | input/image/0 | note");
  const loss = page.getByRole("region", { name: "loss" });
  await shows(
    loss.locator("li"),
    "one 0.1 at step 2 | two/train Infinity at step 3; 2 not drawn (NaN, infinite)",
  );
  await loss.locator("svg").hover({ position: { x: 57, y: 50 } });
  await shows(loss.locator("li").last(), /^two\/train 0.9 at step 0/);
  await shows(page.getByRole("region", { name: "note of two/train" }).locator("pre"), "0.5");
  await page.getByRole("img", { name: /^input\/image\/0: PNG 2 × 2/ }).waitFor();
  await page.getByRole("checkbox", { name: "one" }).uncheck();
  await shows(page.locator(".cards h3"), "loss | é/rate | note");
  await button(page, "Records").click();
  await shows(grid(page).getByRole("columnheader"), /file_version .* summary \| wall_time/);
});

test("a dropped .proto names the fields, and any list or bytes value opens whole", async (t) => {
  const many = Array.from({ length: 60 }, (_, i) => 1000 + i);
  const reading = bytes(
    integer(1, 2n ** 60n + 1n),
    field(2, many.flatMap(varint)),
    field(3, png(3, 2)),
    field(4, field(1, "loss")),
  );
  const page = await openFiles(t, { readings: frames([reading, reading]) });
  await shows(page.locator(".tree .field").last(), '1 "loss"');
  const text =
    "syntax = 'proto3'; message Tag { string text = 1; } message Reading { int64 id = 1; repeated int32 depths = 2; bytes photo = 3; Tag tag = 4; }";
  await drop(t, [join(folder({ "reading.proto": text }), "reading.proto")], page);
  await shows(grid(page).getByRole("columnheader"), "# | depths | id | photo | tag");
  await shows(page.locator(".tree .field").first(), "id 1152921504606846977");
  await button(page, "depths").click();
  await shows(page.locator(".tree .values"), many.join(" "));
  await button(page, "photo").click();
  await page.getByRole("img", { name: /PNG 3 × 2/ }).waitFor();
  assert.match(
    Buffer.from((await download(page, "JSON Lines")).data).toString(),
    /"tag":\{"text":"loss"\}\}\n$/,
  );
  await pick(page.locator(".toolbar"), { "bad.proto": "message {" });
  await shows(page.getByRole("alert"), /^bad.proto: /);
});
