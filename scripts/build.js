// Builds dist/ from the TypeScript and wasm/prebuilt. It needs npm packages and no compiler.

import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildPage } from "./build-page.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

/** @type {import("esbuild").BuildOptions} */
const common = {
  bundle: true,
  target: "es2022",
  logLevel: "warning",
  tsconfigRaw: {},
  packages: "external",
  external: ["#internal"],
};

/** @type {import("esbuild").BuildOptions} */
const commonJs = {
  ...common,
  platform: "node",
  format: "cjs",
  define: { "import.meta.url": '""', IS_FOR_BUNDLERS: "false" },
};

// The package has its 5 MB module three times, so we ship one copy in place of depending on it. Its
// loader becomes a function, for wasm/src/convert/parquet-library.ts.
const PARQUET = "node_modules/parquet-wasm/node/parquet_wasm";

/** @type {import("esbuild").Plugin} */
const parquetLoader = {
  name: "parquet-wasm-loader",
  setup(builder) {
    const filter = /^parquet-wasm-loader$/;
    builder.onResolve({ filter }, ({ path }) => ({ path, namespace: path }));
    builder.onLoad({ filter }, () => ({
      contents: `export default (moduleBytes, queueMicrotask) => {
        const [exports, __dirname, require] = [{}, "", () => ({ readFileSync: () => moduleBytes })];
        ${readFileSync(`${PARQUET}.js`, "utf8")}
        return exports;
      };`,
    }));
  },
};

/**
 * Commander needs that module only to run other programs as subcommands, which we have none of, and
 * loading it would take a twentieth of a short command's time.
 * @type {import("esbuild").Plugin}
 */
const withoutChildProcesses = {
  name: "without-child-processes",
  setup(builder) {
    const filter = /^node:child_process$/;
    builder.onResolve({ filter }, ({ path, importer }) =>
      importer.includes("commander") ? { path, namespace: "unused" } : undefined,
    );
    builder.onLoad({ filter, namespace: "unused" }, () => ({ contents: "" }));
  },
};

// These take 10 MB as packages, and a small part of that in a bundle.
const SMALL_ENTRIES = {
  "@zip.js/zip.js": "./node_modules/@zip.js/zip.js/lib/zip-core-native.js",
  "fast-png": "./node_modules/fast-png/lib/index.js",
  fflate: "./node_modules/fflate/esm/browser.js",
  iobuffer: "./node_modules/iobuffer/lib/iobuffer.js",
};

const DEPENDENCIES = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).dependencies);
const INTERNAL = 'Symbol.for("tensorwire.internal")';

/** The names that a module exports, types aside. @param {string} entry */
async function exportsOf(entry) {
  const options = { entryPoints: [entry], write: false, metafile: true, outfile: "names.js" };
  const { metafile } = await build({ ...common, ...options, format: "esm", platform: "node" });
  return metafile?.outputs["names.js"]?.exports ?? [];
}

await Promise.all([
  build({
    ...common,
    entryPoints: ["wasm/src/index.ts"],
    format: "esm",
    outfile: "dist/browser.js",
  }),
  build({
    ...common,
    entryPoints: ["wasm/src/arrow/index.ts"],
    format: "esm",
    outfile: "dist/arrow.js",
  }),
  build({ ...commonJs, entryPoints: ["wasm/src/arrow/index.ts"], outfile: "dist/arrow.cjs" }),
  // One file holds the library and "#internal", so that they share one module and one error class.
  build({
    ...commonJs,
    stdin: {
      contents: 'export * from "./node.ts"; export * as internal from "./internal-node.ts";',
      resolveDir: "wasm/src",
    },
    footer: {
      js: `module.exports = (({ internal, ...api }) => Object.defineProperties(api, {
  __esModule: { value: true }, [${INTERNAL}]: { value: internal } }))(module.exports);`,
    },
    ignoreAnnotations: true,
    outfile: "dist/index.cjs",
  }),
  build({
    ...common,
    entryPoints: { index: "wasm/src/node.ts", internal: "wasm/src/internal-node.ts" },
    platform: "node",
    format: "esm",
    splitting: true,
    define: { IS_FOR_BUNDLERS: "true" },
    ignoreAnnotations: true,
    outdir: "dist/bundlers",
  }),
  build({
    ...commonJs,
    entryPoints: ["wasm/src/worker.ts"],
    outfile: "dist/worker.cjs",
    ignoreAnnotations: true,
  }),
  build({
    ...commonJs,
    entryPoints: ["wasm/cli/main.ts"],
    packages: "bundle",
    external: ["tensorwire", "tensorwire/*", "#internal", ...DEPENDENCIES],
    plugins: [withoutChildProcesses],
    outfile: "dist/cli/main.cjs",
  }),
  // In pieces, so that a conversion loads only the libraries that its formats need.
  build({
    ...common,
    entryPoints: [
      "wasm/src/convert/index.ts",
      "wasm/src/convert/tables.ts",
      "wasm/src/convert/worker.ts",
    ],
    platform: "node",
    format: "esm",
    splitting: true,
    plugins: [parquetLoader],
    alias: SMALL_ENTRIES,
    // Arrow is over a hundred modules, which take Node longer to find than to run.
    packages: "bundle",
    external: [
      "tensorwire",
      "#internal",
      ...DEPENDENCIES.filter((name) => name !== "apache-arrow"),
    ],
    outdir: "dist/convert",
  }),
]);
for (const [name, entry, part] of /** @type {const} */ ([
  ["index", "index", ""],
  ["internal", "internal-node", `[${INTERNAL}]`],
])) {
  const names = (await exportsOf(`wasm/src/${entry}.ts`)).join(", ");
  writeFileSync(
    `dist/${name}.js`,
    `import library from "./library.cjs";\n\nexport const { ${names} } = library${part};\n`,
  );
}
// Node searches a file that is imported for its exports, and any that it plainly passes on. That takes
// as long as loading the library, so these hide it behind a variable.
const REQUIRED = 'const library = require("./index.cjs");\nmodule.exports = library';
writeFileSync("dist/library.cjs", `${REQUIRED};\n`);
writeFileSync("dist/internal.cjs", `${REQUIRED}[${INTERNAL}];\n`);
// Every function of that entry is asynchronous, so `require` can have them too.
writeFileSync(
  "dist/convert.cjs",
  (await exportsOf("wasm/src/convert/index.ts"))
    .map(
      (name) =>
        `exports.${name} = async (...call) => (await import("./convert/index.js")).${name}(...call);\n`,
    )
    .join(""),
);
cpSync("wasm/prebuilt/tensorwire.wasm", "dist/tensorwire.wasm");
cpSync(`${PARQUET}_bg.wasm`, "dist/parquet.wasm");

await buildPage(parquetLoader, SMALL_ENTRIES);
chmodSync("dist/cli/main.cjs", 0o755);

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--project", "wasm"], { stdio: ["ignore", 2, 2] });
cpSync("dist/types/esm", "dist/types/cjs", { recursive: true });
writeFileSync("dist/types/cjs/package.json", '{ "type": "commonjs" }\n');
