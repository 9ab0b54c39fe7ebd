// Builds the inspector: the static site dist/web, and dist/inspector.html, which holds all of that but
// Parquet's decoder.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const SITE = "dist/web";

/** @param {string} text */
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {import("esbuild").BuildOptions} options */
async function writeSingleFile(options) {
  const { outputFiles = [] } = await build({
    ...options,
    format: "iife",
    define: { "import.meta.url": "undefined" },
    write: false,
  });
  const [page = "", style = "", worker = ""] = ["page.js", "style.css", "worker.js"].map(
    (name) => outputFiles.find(({ path }) => basename(path) === name)?.text,
  );
  const samples = readdirSync(`${SITE}/samples`, { recursive: true, encoding: "utf8" })
    .map((name) => `samples/${name.replaceAll("\\", "/")}`)
    .filter((path) => statSync(`${SITE}/${path}`).isFile());
  /** @param {string | Buffer} content */
  const packed = (content) => gzipSync(content).toString("base64");
  const files = Object.fromEntries([
    ["worker.js", packed(worker)],
    ...["tensorwire.wasm", ...samples].map((path) => [
      path,
      packed(readFileSync(`${SITE}/${path}`)),
    ]),
  ]);
  // A worker that is made in the page has the page's policy, and it is the one that fetches a URL.
  const policy = `script-src ${allowed(page)} 'wasm-unsafe-eval'; worker-src blob:; style-src ${allowed(style)}; img-src data:; media-src blob:; connect-src http: https:`;
  const notices = readFileSync("NOTICE", "utf8").replaceAll("--", "- -");
  const html = readFileSync("web/index.html", "utf8")
    .replace(/script-src.*connect-src 'self'/, policy)
    .replace('"icon.svg"', `"data:image/svg+xml;base64,${readFileSync("web/icon.svg", "base64")}"`)
    .replace(/<link rel="stylesheet".*/, () => `<style>${style}</style>`)
    .replace(/ *<script type="module".*\n/, "")
    .replace(
      "</body>",
      () =>
        `<script type="application/json" id="files">${JSON.stringify(files)}</script><script>${page}</script><!--\n${notices}--></body>`,
    );
  writeFileSync("dist/inspector.html", html);
}

/**
 * @param {import("esbuild").Plugin} parquetLoader
 * @param {Record<string, string>} alias
 */
export async function buildPage(parquetLoader, alias) {
  /** @type {import("esbuild").BuildOptions} */
  const options = {
    entryPoints: { page: "web/page.tsx", worker: "web/worker/main.ts", style: "web/style.css" },
    alias: { ...alias, tensorwire: "./wasm/src/index.ts", "#internal": "./wasm/src/internal.ts" },
    inject: ["web/buffer.ts"],
    plugins: [parquetLoader],
    bundle: true,
    minify: true,
    target: "es2022",
    jsx: "automatic",
    jsxImportSource: "preact",
    tsconfigRaw: {},
    logLevel: "warning",
    outdir: SITE,
  };
  // In pieces, so that the importers are fetched only for a table.
  await build({ ...options, format: "esm", splitting: true });
  for (const file of [
    "web/index.html",
    "web/icon.svg",
    "dist/tensorwire.wasm",
    "LICENSE",
    "NOTICE",
  ])
    cpSync(file, `${SITE}/${basename(file)}`);
  cpSync("examples", `${SITE}/samples`, {
    recursive: true,
    filter: (path) => !/\.(py|js)$/.test(path),
  });
  await writeSingleFile(options);
}
