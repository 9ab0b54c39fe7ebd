import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";

/** Opens a path of dist/. `peak` gives the most memory that a tab's process has had, in MB (Linux). */
export async function withPage<T>(
  path: string,
  use: (page: Page, peak: () => Promise<number>) => Promise<T>,
): Promise<T> {
  // Only now, since its size would slow the collector in jobs that do not use it.
  const { launchChromium, serve } = await import("../scripts/browser.js");
  const server = await serve("dist", { "/bench.html": "<!doctype html><input type=file>" });
  const browser = await launchChromium();
  const peak = async (): Promise<number> => {
    const { processInfo } = await (
      await browser.newBrowserCDPSession()
    ).send("SystemInfo.getProcessInfo");
    const tabs = processInfo.filter(({ type }) => type === "renderer");
    const kibibytes = tabs.map(({ id }) =>
      Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))![1]),
    );
    return Math.round(Math.max(...kibibytes) * 1.024e-3);
  };
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(60_000);
    await page.goto(server.url + path);
    return await use(page, peak);
  } finally {
    await browser.close();
    server.close();
  }
}
