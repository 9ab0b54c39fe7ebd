import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { install, pack } from "../package/pack.js";
import { sample } from "../package/support.js";
import { launchChromium } from "../../scripts/browser.js";
import { PAGE, script } from "./library-page.js";

test("the tarball works in a Vite app, built and in development, with no configuration", async (t) => {
  const root = install(pack().tarball, {
    "index.html": PAGE,
    "main.js": script("tensorwire", "/weather.tfrecord", "(text) => (document.title = text)"),
    "public/weather.tfrecord": readFileSync(sample("weather")),
  });
  const address = { host: "127.0.0.1", port: 0 };
  const config = { root, logLevel: "error", server: address, preview: address };
  await build(config);
  const servers = [await preview(config), await (await createServer(config)).listen()];
  const browser = await launchChromium();
  t.after(() => browser.close().then(() => Promise.all(servers.map((server) => server.close()))));
  for (const server of servers) {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction("document.title");
    assert.equal(await page.title(), "400,199");
  }
});
