// Files at an address, which may be encoded, expire or be replaced.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { serveFile } from "../package/remote.js";
import { example, frames, ints, strings } from "../package/support.js";
import { button, detail, filter, grid, matches, openAddress, rows, shows } from "./inspector.js";

const table = (from) =>
  frames(
    Array.from({ length: 500 }, (_, i) =>
      example({ id: ints(from + i), pad: strings("x".repeat(200)) }),
    ),
  );
const UNCACHED = { "cache-control": "no-store" };

test("an address is fetched on request, and indexing it can be cancelled", async (t) => {
  const data = frames(Array.from({ length: 2000 }, (_, i) => `record ${i}`.padEnd(2000)));
  // The whole file never arrives, so the rows can only have come from ranges.
  const server = await serveFile(t, data, { stallAt: 2e6 });
  const page = await openAddress(t, `${server.url}?signature=secret`);
  await shows(rows(page).first(), /^0 record 0/);
  await shows(page.locator("footer"), /records so far .* Indexing Cancel/);
  await button(page, "Cancel").click();
  await shows(page.locator("footer"), /Indexing stopped after/);
  await grid(page).press("End");
  await shows(detail(page), /^Record (\d\d+) .* record \1$/);
  assert.doesNotMatch((await page.locator("body").innerText()) + page.url(), /secret/);
});

test("a file with a Content-Encoding opens from another origin, with ranges or without", async (t) => {
  for (const ranges of [true, false]) {
    const server = await serveFile(t, gzipSync(table(0)), {
      ranges,
      headers: { "content-encoding": "gzip" },
    });
    const page = await openAddress(t, server.url);
    await shows(page.locator("footer"), /^500 records Example/);
    await filter(page, "id > 498");
    await shows(detail(page), /^Record 499 .* id int64 499 /);
  }
});

test("a large file from a server without ranges opens", async (t) => {
  const server = await serveFile(t, frames(Array(300).fill("x".repeat(1e5))), { ranges: false });
  await shows((await openAddress(t, server.url)).locator("footer b"), "300 records");
});

test("after a link has expired, a download is still filtered, and a file read in ranges says why not", async (t) => {
  for (const ranges of [false, true]) {
    const server = await serveFile(t, table(0), { ranges, headers: UNCACHED });
    const page = await openAddress(t, server.url);
    await shows(page.locator("footer b"), "500 records");
    server.statuses = Array(100).fill(403);
    await filter(page, "id >= 490");
    await shows(
      matches(page),
      ranges
        ? /^The filter did not finish.* data: the server answered 403. If the link has expired/
        : /^10 records/,
    );
  }
});

test("an object that has been replaced is not mixed with the old one", async (t) => {
  const server = await serveFile(t, table(1000), {
    headers: { ...UNCACHED, "access-control-expose-headers": "*" },
  });
  const page = await openAddress(t, server.url);
  await shows(page.locator("footer b"), "500 records");
  await shows(detail(page), /id int64 1000/);
  Object.assign(server, { data: table(2000), tag: '"two"' });
  await grid(page).press("End");
  await shows(detail(page), /the file has changed/);
  await button(page, "TFRecord").click();
  await shows(page.getByRole("alert").first(), /was not saved. data: the file has changed/);
});

test("a server that keeps failing is named without an option that the page lacks", async (t) => {
  const server = await serveFile(t, table(0), { statuses: Array(100).fill(503) });
  const page = await openAddress(t, server.url);
  await shows(page.getByRole("alert"), /^data: the server answered 503, .*after several tries$/);
});
