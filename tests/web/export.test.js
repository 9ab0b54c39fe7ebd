import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { png } from "../package/images.js";
import { listen } from "../package/remote.js";
import {
  cli,
  example,
  file,
  flip,
  folder,
  frames,
  ints,
  strings,
  text,
} from "../package/support.js";
import {
  button,
  detail,
  download,
  filter,
  grid,
  matches,
  openAddress,
  openFiles,
  pick,
  rows,
  shows,
} from "./inspector.js";

const RECORDS = Array.from({ length: 100 }, (_, i) =>
  example({ id: ints(2n ** 53n + BigInt(i)), name: strings(`hen, ${i}`) }),
);

test("a selection, or what a filter found, is exported in each format", async (t) => {
  const page = await openFiles(t, { "table.tfrecord": frames(RECORDS) });
  await shows(rows(page).nth(1), /hen, 1/);
  await rows(page)
    .nth(1)
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("Shift+ArrowDown");
  await shows(detail(page).locator("h2"), /^Record 2 /);
  assert.deepEqual(await download(page, "TFRecord"), {
    name: "table.selection.tfrecord",
    data: frames(RECORDS.slice(1, 3)),
  });
  await filter(page, "endswith(name, '93')");
  await shows(matches(page), /^1 record where .*'93'\) Clear/);
  assert.equal(
    text((await download(page, "JSON Lines")).data),
    '{"id":[9007199254741085],"name":["hen, 93"]}\n',
  );
  assert.match(
    text((await download(page, "CSV")).data),
    /^id,name\r?\n9007199254741085,"hen, 93"\r?\n$/,
  );
});

test("images are exported as a folder that converts back to the same records", async (t) => {
  const records = [3, 4, 5].map((side) =>
    example({ image: strings(png(side, side)), label: ints(side) }),
  );
  const page = await openFiles(t, { data: frames(records) });
  await filter(page, "label > 3");
  await shows(matches(page), /^2 records where label > 3 Clear/);
  const { name, data } = await download(page, "Images");
  assert.equal(name, "data.selection.zip");
  const out = folder();
  execFileSync("cmake", ["-E", "tar", "xf", file(data, name)], { cwd: out });
  assert.deepEqual(
    new Uint8Array(readFileSync(join(out, "000001.png"))),
    new Uint8Array(png(5, 5)),
  );
  const back = join(folder(), "back.tfrecord");
  assert.equal(cli(["convert", "--from", "files", out, back]).status, 0);
  assert.equal(cli(["diff", back, file(frames(records.slice(1)))]).status, 0);
});

test("a record that is not an Example is named by its row, and can be skipped", async (t) => {
  const page = await openFiles(t, {
    a: flip(frames(RECORDS), 20),
    b: frames([...RECORDS.slice(0, 70), "\xff\xff", RECORDS[0]]),
  });
  await shows(page.locator("footer b"), "171 records");
  await button(page, "JSON Lines").click();
  await shows(page.getByRole("alert"), /^data.2-files.all.jsonl was not saved. Record 170: /);
  assert.equal(text((await download(page, "Skip such records")).data).split("\n").length, 171);
  await shows(page.locator(".notice.warning"), /1 record left out/);
});

test("a repaired copy of several shards is named for them all", async (t) => {
  const page = await openFiles(t, {
    "t-00000-of-00002": flip(frames(["aaaa", "bbbb"]), 13),
    "t-00001-of-00002": frames(["cccc"]),
  });
  assert.deepEqual(await download(page, "Download a repaired copy"), {
    name: "t.2-files.repaired.tfrecord",
    data: frames(["bbbb", "cccc"]),
  });
});

/** While `held` is a list, answers for the whole file stop after their first half, and wait in it. */
async function holdingServer(t, held) {
  const data = frames(
    Array.from({ length: 3000 }, (_, i) =>
      example({ id: ints(i), pad: strings("x".repeat(1000)) }),
    ),
  );
  const state = { data, held };
  state.url = await listen(t, ({ headers }, response) => {
    const [, first, last] = /=(\d+)-(\d*)/.exec(headers.range) ?? [];
    const body = data.subarray(Number(first ?? 0), last ? Number(last) + 1 : undefined);
    const range = first && {
      "content-range": `bytes ${first}-${Number(first) + body.length - 1}/${data.length}`,
    };
    response.writeHead(first ? 206 : 200, {
      "access-control-allow-origin": "*",
      "cache-control": "no-store",
      "content-length": body.length,
      etag: '"a"',
      ...range,
    });
    if (first || !state.held) return response.end(body);
    response.write(body.subarray(0, 1e6));
    setTimeout(() => response.write(body.subarray(1e6, 1.5e6)), 300);
    state.held.push(() => setTimeout(() => response.end(body.subarray(1.5e6)), 400));
  });
  return state;
}

test("exports go on side by side and past the next file, and Cancel cancels", async (t) => {
  const server = await holdingServer(t);
  const page = await openAddress(t, server.url);
  await shows(page.locator("footer b"), "3,000 records");
  const saved = [];
  page.on("download", (one) => saved.push(one.suggestedFilename()));
  server.held = [];
  for (const format of ["TFRecord", "JSON Lines", "CSV"]) await button(page, format).click();
  await shows(page.locator(".progress"), /all.tfrecord .*all.jsonl .*all.csv/);
  await button(page.locator(".progress", { hasText: "jsonl" }), "Cancel").click();
  await pick(page, { next: frames(["x"]) });
  await shows(page.locator("footer b"), "1 record");
  await shows(
    page.locator(".progress"),
    "Saving data.all.tfrecord Cancel | Saving data.all.csv Cancel",
  );
  for (const resume of server.held.splice(0)) resume();
  server.held = undefined;
  await shows(page.locator(".notice"), "");
  while (saved.length < 2) await page.waitForEvent("download");
  assert.deepEqual(saved.sort(), ["data.all.csv", "data.all.tfrecord"]);
});

test("after a cancelled filter or indexing, an export has the rows shown and says that it is partial", async (t) => {
  for (const job of ["filter", "indexing"]) {
    const server = await holdingServer(t, job === "indexing" ? [] : undefined);
    const page = await openAddress(t, server.url);
    if (job === "filter") {
      await shows(page.locator("footer b"), "3,000 records");
      server.held = [];
      await filter(page, "id >= 0");
    }
    const counter = job === "filter" ? matches(page) : page.locator("footer");
    await shows(counter, /^[1-9][\d,]+ records .* Cancel/);
    await button(counter, "Cancel").click();
    await shows(counter, /partial|stopped/);
    const count = Number(await grid(page).getAttribute("aria-rowcount")) - 1;
    const { name, data } = await download(page, "JSON Lines");
    assert.match(name, /\.partial\.jsonl$/);
    assert.ok(count > 0 && count < 3000);
    assert.equal(text(data).split("\n").length - 1, count);
    await shows(page.locator(".notice.warning"), /it is partial/);
  }
});
