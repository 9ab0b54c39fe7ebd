// Serves the inspector and the files that were named, to this machine's user alone. The address
// holds a secret, so that other users cannot guess it; the headers keep other sites' pages out.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join, resolve, sep } from "node:path";
import { isUrl } from "#internal";
import send from "send";

const HEADERS = new Map([
  ["cache-control", "no-store"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
  // The page has a policy of its own. This is the worker's, which fetches addresses on request.
  [
    "content-security-policy",
    "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; frame-ancestors 'none'",
  ],
]);

/** A name that was made to point here, as in DNS rebinding, shows in the Host header. */
function isOwnRequest({ headers: { host = "", origin, ...headers } }: IncomingMessage): boolean {
  const site = headers["sec-fetch-site"] ?? "none";
  const isNavigation = headers["sec-fetch-dest"] === "document";
  return (
    /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) &&
    (origin === undefined || origin === `http://${host}`) &&
    (site === "none" || site === "same-origin" || isNavigation)
  );
}

export interface Served {
  name: string;
  /** A path, or an address that the page is to fetch. */
  source: string;
  /** Otherwise it lies beside the records, as metadata does. */
  isData: boolean;
}

/** `split` is that of a TFDS folder. Resolves to the page's address. */
export async function serveInspector(
  page: string,
  sources: Served[],
  split: string | undefined,
  port: number,
): Promise<string> {
  const root = `/${randomUUID()}/`;
  // Requests are looked up here, and never become paths.
  const routes = new Map([[root, join(page, "index.html")]]);
  for (const name of readdirSync(page, { recursive: true, encoding: "utf8" }))
    routes.set(root + name.replaceAll(sep, "/"), join(page, name));
  routes.set(`${root}parquet.wasm`, join(page, "..", "parquet.wasm"));
  const folders = new Map<string, number>();
  const addresses = sources.map(({ source }, i) => {
    if (isUrl(source)) return source;
    // Files of one folder stay in one, so that a reader can tell which shards are missing.
    if (!folders.has(dirname(source))) folders.set(dirname(source), i);
    const [own, shared] = [i, folders.get(dirname(source))].map(
      (number) => `files/${number}/${encodeURIComponent(basename(source))}`,
    );
    for (const address of [own, shared]) routes.set(root + address, resolve(source));
    return shared;
  });
  const lists = new Map<string, unknown>([
    [`${root}files.json`, addresses.filter((_, i) => sources[i]!.isData)],
    [
      `${root}listing.json`,
      { files: sources.map(({ name }, i) => ({ name, source: addresses[i] })), split },
    ],
  ]);

  const server = createServer((request, response) => {
    const { url = "", method } = request;
    const path = routes.get(url);
    response.setHeaders(HEADERS);
    if (!isOwnRequest(request)) return void response.writeHead(403).end();
    if (method !== "GET" && method !== "HEAD") return void response.writeHead(405).end();
    if (lists.has(url))
      return void response
        .setHeader("content-type", "application/json")
        .end(JSON.stringify(lists.get(url)));
    if (path === undefined) return void response.writeHead(404).end();
    // Whatever a data file is named, it must never be taken for a page.
    if (url.startsWith(`${root}files/`))
      response.setHeader("content-type", "application/octet-stream");
    send(request, encodeURIComponent(path), { dotfiles: "allow", index: false }).pipe(response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return origin + root + (sources.length > 0 ? "#files" : "");
}
