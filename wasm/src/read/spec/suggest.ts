// Feature specs that fit a schema, as values and as code to paste.

import { checkChoice } from "../../base/check.js";
import { mustBe, TensorwireError } from "../../base/errors.js";
import type { FeatureSchema, Schema } from "../schema.js";
import type { FeatureSpec, FeatureSpecs } from "./types.js";

const DTYPES = { int64: "int64", float: "float32", bytes: "string" } as const;

function suggest({ kind, absent, kindless, length }: FeatureSchema, isList: boolean): FeatureSpec {
  const dtype = DTYPES[kind ?? "bytes"];
  const fixed = length !== null && length.min === length.max && length.min > 0 && kindless === 0;
  if (!fixed || (absent > 0 && !isList)) return { kind: "VarLenFeature", dtype };
  const shape = length.min === 1 ? [] : [length.min];
  return isList
    ? { kind: "FixedLenSequenceFeature", shape, dtype, allowMissing: absent > 0 }
    : { kind: "FixedLenFeature", shape, dtype };
}

function checkSchema(schema: Schema): void {
  const isNumber = (value: unknown): boolean => typeof value === "number";
  const isFeature = (one: FeatureSchema): boolean =>
    typeof one?.name === "string" &&
    (one.kind === null || Object.keys(DTYPES).includes(one.kind)) &&
    Array.isArray(one.kinds) &&
    [
      one.absent,
      one.kindless,
      ...(one.length === null ? [] : [one.length?.min, one.length?.max]),
    ].every(isNumber);
  const areFeatures = (list: FeatureSchema[]): boolean =>
    Array.isArray(list) && [...list].every(isFeature);
  if (
    !areFeatures(schema?.features) ||
    !areFeatures(schema.featureLists) ||
    !Array.isArray(schema.files)
  )
    throw mustBe("the schema", "what inferSchema gives", schema);
}

/** Specs that parse every record that the schema was inferred from. A name with two kinds has none. */
export function suggestSpecs(schema: Schema): {
  features: FeatureSpecs;
  featureLists: FeatureSpecs;
} {
  checkSchema(schema);
  const specs = (features: FeatureSchema[], isList: boolean): FeatureSpecs =>
    Object.fromEntries(
      features
        .filter(({ kinds }) => kinds.length <= 1)
        .map((one) => [one.name, suggest(one, isList)]),
    );
  return {
    features: specs(schema.features, false),
    featureLists: specs(schema.featureLists, true),
  };
}

/** A string literal of printable ASCII alone, so that no name can end it or hide what follows. */
function literal(text: string, escape: (point: string) => string): string {
  return `"${text.replace(/[^ !#-[\]-~]/gu, (character) => escape(character.codePointAt(0)!.toString(16)))}"`;
}

const parserName = (sequence: boolean): string =>
  sequence ? "sequenceExampleParser" : "exampleParser";

const LANGUAGES = {
  js: {
    comment: "//",
    literal: (text: string) => literal(text, (point) => `\\u{${point}}`),
    header: (sequence: boolean) => `import { ${parserName(sequence)} } from "tensorwire";`,
    key: (quoted: string) => (quoted === '"__proto__"' ? `[${quoted}]` : quoted),
    spec: (spec: FeatureSpec) =>
      `{ ${Object.entries(spec)
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
        .join(", ")} }`,
    // Only where they are arguments do specs keep their exact types, in code that is JavaScript too.
    body: (features: string[], lists: string[] | undefined) => [
      `export const parse = ${parserName(lists !== undefined)}({`,
      ...features.map((line) => `  ${line}`),
      ...(lists ? ["}, {", ...lists.map((line) => `  ${line}`)] : []),
      "});",
    ],
  },
  python: {
    comment: "#",
    literal: (text: string) => literal(text, (point) => `\\U${point.padStart(8, "0")}`),
    header: () => "import tensorflow as tf",
    key: (quoted: string) => quoted,
    spec: (spec: FeatureSpec) => {
      const shape = "shape" in spec ? `[${spec.shape.join()}], ` : "";
      return `tf.io.${spec.kind}(${shape}tf.${spec.dtype}${"allowMissing" in spec && spec.allowMissing ? ", allow_missing=True" : ""})`;
    },
    body: (features: string[], lists: string[] | undefined) => [
      ...Object.entries({ features, ...(lists && { lists }) }).flatMap(([name, lines]) => [
        `${name} = {`,
        ...lines.map((line) => `    ${line}`),
        "}",
      ]),
      "",
      `\ndef parse(records):\n    return tf.io.${lists ? "parse_sequence_example(records, features, lists)" : "parse_example(records, features)"}`,
    ],
  },
};

export const literalIn = (language: keyof typeof LANGUAGES, text: string): string =>
  LANGUAGES[language].literal(text);

/** Code that defines `parse(records)` for a batch of serialized records, with this library or with TensorFlow. */
export function parsingSnippet(schema: Schema, language: "js" | "python"): string {
  checkSchema(schema);
  checkChoice(language, "language", Object.keys(LANGUAGES));
  if (schema.features.length + schema.featureLists.length === 0) {
    throw new TensorwireError("MISMATCH", "the records have no features to write a spec for", {
      file: schema.files[0]?.file,
    });
  }
  if (schema.message === "ExampleListWithContext") {
    const reason =
      "specs parse Examples, not ranking lists; convert --message ExampleListWithContext rewrites these as SequenceExamples";
    throw new TensorwireError("MISMATCH", reason, { file: schema.files[0]?.file });
  }
  const style = LANGUAGES[language];
  const sequence = schema.payload === "SequenceExample";
  const lines = (features: FeatureSchema[], isList: boolean): string[] =>
    features.map((one) =>
      one.kinds.length > 1
        ? `${style.comment} ${style.literal(one.name)} has more than one kind, so no spec fits it.`
        : `${style.key(style.literal(one.name))}: ${style.spec(suggest(one, isList))},`,
    );
  const body = style.body(
    lines(schema.features, false),
    sequence ? lines(schema.featureLists, true) : undefined,
  );
  return [style.header(sequence), "", ...body, ""].join("\n");
}
