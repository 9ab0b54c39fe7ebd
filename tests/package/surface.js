// All that the manual lets programs depend on, as lines of text. `node surface.js` prints them.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { ABC, cli, flip, folder, ROOT, sample } from "./support.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const squeezed = (text) => text.replace(/\s+/g, " ").trim();

const WORDS_OF_THE_MANUAL = new Set(
  ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)]
    .filter((path) => /(?<!architecture|contributing)\.md$/.test(path))
    .flatMap((path) => read(path).match(/```[^]*?```|`[^`]*`/g) ?? [])
    .flatMap((code) => code.match(/\w+/g) ?? []),
);
const isShown = ({ name }) => WORDS_OF_THE_MANUAL.has(name);

/** Each signature, each member of an interface or class, and each alternative of a union, if the manual names it. */
function library() {
  const entries = {
    tensorwire: "index.d.ts",
    "tensorwire/arrow": "arrow/index.d.ts",
    "tensorwire/convert": "convert/index.d.ts",
  };
  const paths = Object.values(entries).map((entry) => join(ROOT, "dist/types/esm", entry));
  const program = ts.createProgram(paths, {
    strict: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    module: ts.ModuleKind.ESNext,
  });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const print = (node) =>
    squeezed(printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())).replace(
      /^export (declare )?/,
      "",
    );
  const membersOf = (symbol) =>
    checker
      .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
      .concat([...(symbol.exports?.values() ?? [])])
      .filter(isShown)
      .flatMap((member) => member.declarations ?? [])
      .filter((node) => !program.isSourceFileDefaultLibrary(node.getSourceFile()))
      .map(print)
      .filter((text) => !/^(private|#)/.test(text));
  return Object.keys(entries).flatMap((entry, i) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(paths[i])))
      .flatMap((alias) => {
        const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
        const parts = symbol.declarations.flatMap((node) => {
          if (ts.isInterfaceDeclaration(node) || ts.isClassDeclaration(node))
            return membersOf(symbol);
          const isUnion = ts.isTypeAliasDeclaration(node) && ts.isUnionTypeNode(node.type);
          const texts = (isUnion ? node.type.types : [node]).map(print);
          return texts.filter((text) => isShown(alias) || isShown({ name: text.slice(1, -1) }));
        });
        return parts.map((part) => `${entry} ${alias.name}: ${part}`);
      }),
  );
}

function flags() {
  const commands = [...cli(["--help"]).stdout.matchAll(/^ {2}(\w+) \[options\] (\S+( <\S+)?)/gm)];
  return commands.flatMap(([, name, operands]) => {
    const help = cli([name, "--help"]).stdout;
    const options = help.match(/^ {2}-.*(\n {3,}.*)*/gm).map((option) => {
      const choices = /\(choices: [^)]*\)/.exec(squeezed(option)) ?? [];
      return [option.trim().split(/ {2,}/)[0], ...choices].join(" ");
    });
    return [operands, ...options].map((part) => `command ${name}: ${part}`);
  });
}

function shapeOf(value, path) {
  if (value === null) return [];
  if (typeof value !== "object") return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([key, part]) =>
    shapeOf(part, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
  );
}

function reports() {
  const cwd = folder({ damaged: flip(ABC, 32), "t-00000-of-00002": ABC });
  return [
    ["count", "--json", sample("walks")],
    ["count", "--by-file", "--json", sample("walks")],
    ["verify", "--json", "damaged"],
    ["verify", "--json", "t@2"],
    ["diff", "--unordered", "--json", sample("weather"), sample("sparse")],
    ["schema", "--json", sample("walks"), sample("sparse")],
    ["stats", "--json", "--by", "sky", ...["weather", "walks", "sparse", "shapes"].map(sample)],
    ["check", "--json", sample("weather"), "--against", sample("walks")],
    ["schema", "--spark", sample("weather")],
    ["repair", "--json", "damaged", "repaired"],
    ["diff", "--json", sample("weather"), sample("sparse")],
    ["split", "--split-bytes=20000", sample("weather")],
  ].flatMap((call) => {
    const { stdout } = cli(call, { cwd });
    const parts = shapeOf(JSON.parse(call[0] === "split" ? stdout.split("\n")[0] : stdout), "");
    return parts.map((part) => `report ${call[0]} ${call[1].split("=")[0]}: ${part}`);
  });
}

/** The public declarations of the headers that docs/cpp.md lists as stable. */
function headers() {
  const section = read("docs/cpp.md");
  return [...section.matchAll(/`(\w+\/\w+\.h)`/g)].flatMap(([, header]) => {
    const code = read(`core/${header}`)
      .replace(/\/\/.*|^#(.*\\\n)*.*|^namespace.*|\[\[[\w:]+\]\] /gm, "")
      .replace(/^( *) (private|protected):$.*?^\1\};/gms, "};");
    let rest = squeezed(code);
    // Bodies of functions, from the inside out.
    for (let last; rest !== last;)
      [last, rest] = [
        rest,
        rest.replace(
          /(\)( const| override| noexcept| &&)*|\belse) \{([^{}]|\{[^{}]*\})*\}(?!;)/g,
          "$1;",
        ),
      ];
    const parts = rest.split(/;| public:/).map((part) =>
      squeezed(part)
        .replace(/^[} ]+/, "")
        .replace(/\) : .*/, ")"),
    );
    return parts.filter(Boolean).map((part) => `header ${header}: ${part}`);
  });
}

function entryPoints() {
  const { exports, bin } = JSON.parse(read("package.json"));
  const source = read("python/pyspark_tensorwire/options.py");
  const options = [...source.matchAll(/(?:choice|number|options\.get)\("(\w+)"|"(max[A-Z]\w+)"/g)];
  return [
    ...Object.keys({ ...exports, ...bin }).map((name) => `package: ${name}`),
    ...options.map((match) => `spark option: ${(match[1] ?? match[2]).toLowerCase()}`),
  ];
}

export const surface = () =>
  [...new Set([library, flags, reports, headers, entryPoints].flatMap((list) => list()))].sort();

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(surface().join("\n"));
