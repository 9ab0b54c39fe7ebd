import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT } from "../package/support.js";
import { launchChromium, serve } from "../../scripts/browser.js";

const WORKER = `
  import { init, readBatches } from "/dist/browser.js";
  await init();
  for await (const batch of readBatches("/examples/weather.tfrecord")) postMessage(batch);`;

test("the library works in a page and in a worker, after init", async (t) => {
  const server = await serve(ROOT, { "/index.html": "<!doctype html>", "/worker.js": WORKER });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(server.url);

  const result = await page.evaluate(async () => {
    const { countRecords, init } = await import("/dist/browser.js");
    const blob = await (await fetch("/examples/weather.tfrecord")).blob();
    const early = await countRecords(blob).catch((error) => error.message);
    await init();
    const gzipped = blob.stream().pipeThrough(new CompressionStream("gzip"));
    const { data } = await new Promise(
      (resolve) => (new Worker("/worker.js", { type: "module" }).onmessage = resolve),
    );
    return [
      early,
      await countRecords([blob, gzipped]),
      data.length,
      Number(data.columns.day.values[199]),
    ];
  });
  assert.deepEqual(result, [
    "outside Node, `await init()` must come before any other call",
    400,
    200,
    199,
  ]);
});
