// The page's main paths, and the library, in Firefox.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { example, file, frames, ints, ROOT, sample } from "../package/support.js";
import { serve } from "../../scripts/browser.js";
import { launchFirefox } from "./firefox.js";
import { PAGE, script } from "./library-page.js";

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
