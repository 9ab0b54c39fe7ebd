// Firefox, as the system has it, with its own requests kept on this machine.

import puppeteer from "puppeteer-core";
import { folder } from "../package/support.js";
import { onPath } from "../../scripts/browser.js";

/** `server` is on loopback, and gets whatever a new profile would send to Mozilla. */
export async function launchFirefox(t, server) {
  const [downloads, port] = [folder(), Number(new URL(server.url).port)];
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr || command -v firefox"),
    env: { ...process.env, HOME: folder() },
    defaultViewport: { width: 1400, height: 900 },
    timeout: 120_000,
    extraPrefsFirefox: {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": port,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": port,
      "network.dns.disabled": true,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
    },
  });
  t.after(() => browser.close());
  return { page: await browser.newPage(), downloads };
}
