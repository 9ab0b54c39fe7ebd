// Runs the manual. In a `js` block, "// => text" is what the console.log before it prints. In a
// `console` block, each "$" line is followed by its output.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, folder, ROOT, runModule } from "./support.js";

const ONE_LINE_EACH =
  'import { inspect as _ } from "node:util"; Object.assign(_.defaultOptions, { breakLength: Infinity, compact: 9, depth: 9 });';

function project() {
  const cwd = folder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/tensorwire"));
  symlinkSync(join(ROOT, "node_modules/apache-arrow"), join(cwd, "node_modules/apache-arrow"));
  symlinkSync(join(ROOT, "examples"), join(cwd, "examples"));
  mkdirSync(join(cwd, "node_modules/.bin"));
  symlinkSync(CLI, join(cwd, "node_modules/.bin/tensorwire"));
  return cwd;
}

const anchorsOf = (path) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

for (const page of [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
]) {
  test(`the examples and links of ${page} hold`, () => {
    const markdown = readFileSync(join(ROOT, page), "utf8");
    const cwd = project();
    for (const [, language, code] of markdown.matchAll(/^```(js|console)\n(.*?)^```/gms)) {
      if (language === "js") {
        const expected = [...code.matchAll(/\/\/ => (.*)/g)].map((match) => match[1]);
        assert.equal(runModule(ONE_LINE_EACH + code, [], { cwd }), expected.join("\n"));
        continue;
      }
      for (const [, command, output] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const script = `PATH=$PWD/node_modules/.bin:$PATH; exec 2>&1; ${command}`;
        assert.equal(
          spawnSync("bash", ["-c", script], { cwd, encoding: "utf8" }).stdout,
          output,
          command,
        );
      }
    }
    for (const [link, target, anchor] of markdown.matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)) {
      const path = target ? join(ROOT, dirname(page), target) : join(ROOT, page);
      assert.ok(existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)), link);
    }
  });
}
