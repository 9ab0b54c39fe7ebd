// The page's main paths, and the library, in Firefox.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { example, file, frames, ints, ROOT, sample, strings } from "../package/support.js";
import { serve } from "../../scripts/browser.js";
import { launchFirefox } from "./firefox.js";
import { PAGE, script } from "./library-page.js";
import { longPrint, pasteLarge, triple } from "./tensors.js";

const main = script(
  "/dist/browser.js",
  "/examples/weather.tfrecord",
  "(text) => (document.body.innerText = text)",
);
const server = await serve(ROOT, { "/index.html": PAGE, "/main.js": main });
after(() => server.close());

async function until(read, expected) {
  let text;
  for (const end = Date.now() + 30_000; Date.now() < end; await setTimeout(50))
    if (expected.test((text = await read()))) return;
  assert.fail(`expected ${expected}, and got: ${text}`);
}

const TFDS = join(ROOT, "tests/fixtures/shipped/tfds");

/** Runs in the page. */
function dropFolder(target, contents) {
  const entries = contents.map(([name, data]) => ({
    isFile: true,
    fullPath: `/toy/${name}`,
    file: (give) => give(new File([Uint8Array.from(data)], name)),
  }));
  const createReader = () => ({ readEntries: (give) => give(entries.splice(0, 2)) });
  const items = [{ kind: "file", webkitGetAsEntry: () => ({ isDirectory: true, createReader }) }];
  const event = new Event("drop", { bubbles: true, cancelable: true });
  target.dispatchEvent(Object.assign(event, { dataTransfer: { items, types: ["Files"] } }));
}

test("in Firefox", async (t) => {
  const { page, downloads } = await launchFirefox(t, server);
  const texts = (all) => all.map((one) => one.innerText.replace(/\s+/g, " ").trim()).join(" | ");
  const shows = (selector, expected) => until(() => page.$$eval(selector, texts), expected);
  const press = async (name) =>
    (await page.waitForSelector(`::-p-xpath(//button[normalize-space()="${name}"])`)).click();
  const open = async (path) => {
    await page.goto(`${server.url}/dist/web/`);
    await (await page.waitForSelector("input[type=file]")).uploadFile(path);
  };

  await t.test("the library counts and reads", async () => {
    await page.goto(server.url);
    await shows("body", /^400,199$/);
  });

  await t.test("a gzipped table is filtered, counted, exported and gone back to", async () => {
    const records = Array.from({ length: 3000 }, (_, i) =>
      example({ id: ints(i), rest: ints(i % 3) }),
    );
    await open(file(gzipSync(frames(records)), "table.gz"));
    await shows("footer b", /^3,000 records$/);
    await page.type(".filter input", "id > 2993 and rest = 1\n");
    await shows(".row:not(.head)", /^2,995 2995 1 \| 2,998 2998 1$/);
    await press("CSV");
    const saved = join(downloads, "table.selection.csv");
    await until(
      () => (existsSync(saved) ? readFileSync(saved, "utf8") : ""),
      /^id,rest\r?\n2995,1\r?\n2998,1\r?\n$/,
    );
    await press("Clear the filter");
    await press("Overview");
    await shows("[aria-label=rest] .bars button", /^0 1,000 \| 1 1,000 \| 2 1,000$/);
    await page.evaluate("history.go(-2)");
    await shows(".matches", /^2 records where/);
  });

  await t.test("a dropped folder opens with its metadata", async () => {
    await page.goto(`${server.url}/dist/web/?folder`);
    await page.waitForSelector(".welcome");
    // Firefox lets no program drag a real folder, so this one is made of entries that answer as its own do.
    const contents = readdirSync(TFDS).map((name) => [name, [...readFileSync(join(TFDS, name))]]);
    await page.$eval(".welcome", dropFolder, contents);
    await shows("[aria-label=Files] summary", /^2 files open, 4 skipped$/);
  });

  await t.test("a large paste opens, and a slice of it is saved", async () => {
    await page.goto(`${server.url}/dist/web/?paste`);
    await pasteLarge(page, longPrint(100_000));
    await shows(".tensor .facts", /entries 100,000 /);
    await page.type(".range input", "7:9\n");
    await shows(".tensor .facts", /entries 2 /);
    await press("Save as TFRecord");
    const saved = join(downloads, "pasted.tfrecord");
    const expected = frames([example({ x: strings(...triple([[0], [1]], [7, 8], [2])) })]);
    await until(
      () => (existsSync(saved) ? readFileSync(saved, "hex") : ""),
      new RegExp(`^${Buffer.from(expected).toString("hex")}$`),
    );
  });

  await t.test("the single file converts a table", async () => {
    await page.goto(pathToFileURL(join(ROOT, "dist/inspector.html")).href);
    await (await page.waitForSelector("input[type=file]")).uploadFile(file("id\n4\n5\n", "t.csv"));
    await shows(".row:not(.head)", /^0 4 \| 1 5$/);
  });

  await t.test("a sparse tensor, a gallery with boxes, and logs are drawn", async () => {
    await open(sample("sparse"));
    await shows(".detail", /ripple serialize_sparse .* shape 48 × 64 /);
    await open(sample("shapes"));
    await press("Gallery");
    await until(
      () => page.$$eval(".tile:has(canvas):has(.box)", (all) => String(all.length)),
      /^12$/,
    );
    await page.goto(`${server.url}/dist/web/?again#sample=logs`);
    await shows(".cards h3", /^accuracy \| loss \| filter \| note/);
  });
});
