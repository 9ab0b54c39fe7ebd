// What users write must compile under `tsc --strict`: the manual, printed specs, and programs of their own.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { cli, folder, ROOT, sample } from "./support.js";

const PROGRAMS = {
  specs: `
    import * as tw from "tensorwire";
    declare const records: Uint8Array[];
    const parsed = tw.parseExample(records, {
      a: { kind: "FixedLenFeature", shape: [2], dtype: "float32" },
      b: { kind: "VarLenFeature", dtype: "string" },
      c: { kind: "RaggedFeature", dtype: "int64" },
    });
    const a: Float32Array = parsed.a.values, shape: number[] = parsed.a.shape;
    const b: Uint8Array[] = parsed.b.values.values;
    const c: BigInt64Array = parsed.c.values.values;
    // @ts-expect-error A sparse tensor has a denseShape.
    parsed.b.shape;
    // @ts-expect-error These are floats.
    const wrong: BigInt64Array = parsed.a.values;
    const lists = { x: { kind: "FixedLenSequenceFeature", shape: [], dtype: "int64" } } as const;
    for await (const batch of tw.readParsedSequenceExamples("f", undefined, lists)) {
      const x: BigInt64Array = batch.featureLists.x.values;
    }
    for await (const example of tw.readExamples("f", { shuffle: true, shard: { index: 0, count: 2 } })) {
      const count: number | undefined = tw.toJS(example).label?.length;
    }`,
  interfaces: `
    import * as tw from "tensorwire";
    interface Trip { fare: number; city?: string; stops: bigint[] }
    interface Lists { at: number[][] }
    interface Walk { context: Trip; featureLists: Lists }
    declare const trip: Trip, walk: Walk;
    await tw.createWriter(null).write(trip);
    await tw.createWriter(null).write(walk);
    tw.encodeExample(trip);
    tw.encodeSequenceExample(walk);
    tw.encodeRow(trip, "fare FLOAT");
    tw.encodeRows([trip], "fare FLOAT");
    // @ts-expect-error A date is no feature.
    tw.encodeExample({ when: new Date() });
    // @ts-expect-error Nor is a number a record.
    await tw.createWriter(null).write(3);`,
  // As they had to be written when results did not take their types from the specs.
  released: `
    import * as tw from "tensorwire";
    declare const records: Uint8Array[], name: string, specs: tw.FeatureSpecs;
    const parsed = tw.parseExample(records, { a: { kind: "FixedLenFeature", shape: [], dtype: "int64" } });
    const whole: tw.ParsedExample = parsed;
    const [any, cast] = [parsed[name], parsed.a as tw.Tensor<"int64">];
    if ("shape" in parsed.a && parsed.a.dtype === "int64") console.log(parsed.a.values[0]);
    const loose = tw.parseExample(records, specs).x;
    if ("denseShape" in loose) console.log(loose.denseShape.values);
    const sequence: tw.ParsedSequenceExample = tw.parseSequenceExample(records, specs, specs);
    const value: tw.JSValue = tw.toJS(parsed.a);
    const results: ReturnType<typeof tw.parseExample>[] = [whole];`,
};

test("the manual's examples, the printed specs and typed programs compile", () => {
  const sources = { ...PROGRAMS };
  const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
  for (const page of pages.filter((name) => name.endsWith(".md"))) {
    const blocks = [
      ...readFileSync(join(ROOT, page), "utf8").matchAll(/^```(?:js|ts)\n(.*?)^```/gms),
    ];
    blocks.forEach(([, code], i) => (sources[`${page.replace(/\W/g, "-")}-${i}`] = code));
  }
  for (const name of ["weather", "walks", "shapes"])
    sources[name] = cli(["schema", "--spec", "js", sample(name)]).stdout;
  sources.weather += "const shape: number[] = parse([]).temperature.shape;";
  assert.ok(Object.keys(sources).length > 20);

  const cwd = folder();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/tensorwire"));
  symlinkSync(join(ROOT, "node_modules/apache-arrow"), join(cwd, "node_modules/apache-arrow"));
  for (const [name, code] of Object.entries(sources)) writeFileSync(join(cwd, `${name}.mts`), code);
  const program = ts.createProgram(
    Object.keys(sources).map((name) => join(cwd, `${name}.mts`)),
    {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.NodeNext,
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    },
  );
  const host = {
    getCurrentDirectory: () => cwd,
    getCanonicalFileName: (name) => name,
    getNewLine: () => "\n",
  };
  assert.equal(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host), "");
});
