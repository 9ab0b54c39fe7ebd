// Installs the dependencies and builds dist/, where either is missing or out of date. It needs only
// Node, and leaves standard output to the command that follows.

import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

/** @param {string} path */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** @param {string} folder */
const newestIn = (folder) =>
  Math.max(
    ...readdirSync(folder, { recursive: true }).map((name) =>
      modified(`${folder}/${String(name)}`),
    ),
  );

/** @param {string} command */
function run(command) {
  console.error(`Setting up: ${command}`);
  execSync(command, { stdio: ["ignore", 2, 2] });
}

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
}
const lastBuilt = "dist/types/cjs/package.json";
if (
  modified(lastBuilt) <
  Math.max(modified("package.json"), ...["wasm", "web", "scripts"].map(newestIn))
) {
  run("node scripts/build.js");
}
