// A browser and a static server, for the tests and the benchmark.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** @param {string} name */
export const onPath = (name) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-quic"],
  });
}

/**
 * Serves a folder on loopback, under a policy that forbids eval. `requests` lists what was asked for.
 * @param {string} root
 * @param {Record<string, string>} pages More files, by path.
 */
export async function serve(root, pages = {}) {
  /** @type {string[]} */
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url ?? "");
    const path = new URL(request.url ?? "", "http://localhost").pathname.replace(
      /\/$/,
      "/index.html",
    );
    const body = pages[path] ?? (await readFile(join(root, path)).catch(() => undefined));
    response.writeHead(body === undefined ? 404 : 200, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      "content-security-policy": "script-src 'self' 'wasm-unsafe-eval'",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
