// Code that reads records from their file and rebuilds a tensor: with TensorFlow, or with this library.

import { literalIn, toBase64 } from "#internal";
import { type Compression, type Feature, parseTensor, type StoredTensor } from "tensorwire";
import type { Opening } from "./opening.js";
import type { RowIndex } from "./row-index.js";
import { customaryNames, type Pairing, type TensorChoice } from "./sparse.js";

export type Language = "python" | "js";

export interface Wanted {
  stored: StoredTensor;
  /** What the feature with its values holds; in a feature list, the first step that has any. */
  values: Feature;
  /** Whether its indices are serialized tensors, if they are a feature of their own. */
  hasSerializedParts: boolean;
  pairing: Pairing | undefined;
  choice: TensorChoice;
  /** Intact ones, in rising order. */
  rows: number[];
}

/** Where the code finds the records: in the files, or else in itself. */
type Origin =
  { files: string[]; compression: Compression; skip: number; take: number } | { base64: string[] };

const MOST_EMBEDDED_BYTES = 2 ** 20;
const EXPORTED = "selection.tfrecord";

/** TensorFlow reads no loose or damaged file, only gzip and zlib, and no two compressions at once. */
async function originOf(index: RowIndex, { loose }: Opening, rows: number[]): Promise<Origin> {
  const [begin, end] = [index.indexOfRow(rows[0]!), index.indexOfRow(rows.at(-1)!) + 1];
  const [first, last] = [index.records.placeOf(begin), index.records.placeOf(end - 1)];
  const inputs = index.inputs.slice(first.file, last.file + 1);
  const isDamaged = index.damage.some(
    (found) => found.row <= rows.at(-1)! && inputs.some(({ name }) => name === found.file),
  );
  const isOneKind = inputs.length === 1 || index.records.compression !== "mixed";
  if (
    end - begin === rows.length &&
    !isDamaged &&
    isOneKind &&
    ["none", "gzip", "zlib"].includes(first.compression) &&
    !inputs.some((input) => loose.has(input))
  )
    return {
      files: inputs.map(({ name }) => name!),
      compression: first.compression,
      skip: first.before,
      take: end - begin,
    };
  const base64: string[] = [];
  let size = 0;
  for (const row of rows) {
    const record = await index.records.get(index.indexOfRow(row));
    if ((size += record.length) > MOST_EMBEDDED_BYTES)
      return { files: [EXPORTED], compression: "none", skip: 0, take: rows.length };
    base64.push(toBase64(record));
  }
  return { base64 };
}

const py = (text: string): string => literalIn("python", text);
const js = (text: string): string => literalIn("js", text);
const indented = (lines: string[], by: string): string[] => lines.map((line) => by + line);

const exportNote = (origin: Origin, comment: string): string[] =>
  "files" in origin && origin.files[0] === EXPORTED
    ? [
        `${comment} Select the records in the inspector, and export them as TFRecord under this name.`,
      ]
    : [];

function pythonRecords(origin: Origin): string[] {
  if ("base64" in origin)
    return ["records = [", ...origin.base64.map((text) => `    base64.b64decode("${text}"),`), "]"];
  const { files, compression, skip, take } = origin;
  const codec = compression === "none" ? "" : `, compression_type="${compression.toUpperCase()}"`;
  return [
    `records = list(tf.data.TFRecordDataset([${files.map(py).join(", ")}]${codec}).skip(${skip}).take(${take}))`,
  ];
}

/** Lines that leave each part's values, those of all steps in a row, in a variable. */
function pythonParts(
  { features, inFeatureLists }: StoredTensor,
  variables: string[],
  dtypes: string[],
): string[] {
  if (features.length === 0) return ["values = [record]"];
  const specs = new Map(
    features.map((name, i) => [name, `    ${py(name)}: tf.io.RaggedFeature(tf.${dtypes[i]}),`]),
  );
  return [
    "spec = {",
    ...specs.values(),
    "}",
    inFeatureLists
      ? "_, features = tf.io.parse_single_sequence_example(record, sequence_features=spec)"
      : "features = tf.io.parse_single_example(record, spec)",
    ...features.map(
      (name, i) => `${variables[i]} = features[${py(name)}]${inFeatureLists ? ".values" : ""}`,
    ),
  ];
}

/** Of indices and values that are lists of numbers. */
function pythonSiblings(stored: StoredTensor, dtype: string): string[] {
  const { features, shapeInferred, inFeatureLists } = stored;
  const count = features.length - (shapeInferred ? 1 : 2);
  const columns = Array.from({ length: count }, (_, i) => `index${i}`);
  const steps = `features[${py(features[0]!)}]`;
  const rank = stored.sparse[0]!.denseShape.values.length;
  const indices =
    count === 1 && !shapeInferred
      ? `tf.reshape(index0, [-1, ${rank}])`
      : `tf.stack([${[...(inFeatureLists ? [`tf.cast(${steps}.value_rowids(), tf.int64)`] : []), ...columns].join(", ")}], axis=1)`;
  const least = "tf.maximum(tf.reduce_max(indices + 1, axis=0), 0)";
  return [
    ...pythonParts(
      stored,
      ["values", ...columns, "shape"],
      [dtype, ...features.map(() => "int64")],
    ),
    `indices = ${indices}`,
    ...(shapeInferred
      ? [
          "# No shape is stored, so this is the least that holds the indices.",
          `shape = ${inFeatureLists ? `tf.concat([[${steps}.nrows(tf.int64)], ${least}[1:]], axis=0)` : least}`,
        ]
      : []),
    `return [tf.SparseTensor(indices, values, shape)]${shapeInferred ? "" : " if len(shape) > 0 else []"}`,
  ];
}

function pythonRebuild({ stored, values, hasSerializedParts }: Wanted, dtype: string): string[] {
  const strings = stored.features.map(() => "string");
  const fromParts = (triples: string): string[] => [
    "return [",
    `    tf.SparseTensor(tf.io.parse_tensor(i, tf.int64), tf.io.parse_tensor(v, tf.${dtype}), tf.io.parse_tensor(s, tf.int64))`,
    `    for i, v, s in ${triples}`,
    "]",
  ];
  if (stored.form === "sparseSiblings" && !hasSerializedParts) return pythonSiblings(stored, dtype);
  const parts = pythonParts(stored, ["values", "indices", "shapes"], strings);
  if (stored.form === "sparseSiblings")
    return [...parts, ...fromParts("zip(indices, values, shapes)")];
  if (stored.form === "sparseTriple")
    return [...parts, ...fromParts("zip(values[0::3], values[1::3], values[2::3])")];
  if (stored.form === "tensor")
    return [...parts, `return [tf.io.parse_tensor(value, tf.${dtype}) for value in values]`];
  const outer = parseTensor((values as Uint8Array[])[0]!).dtype;
  return [
    ...parts,
    `serialized = [tf.io.parse_tensor(value, tf.${outer}) for value in values]`,
    `return [tf.SparseTensor(*tf.raw_ops.DeserializeSparse(serialized_sparse=one, dtype=tf.${dtype})) for one in serialized]`,
  ];
}

function python(wanted: Wanted, origin: Origin): string[] {
  const { stored, choice } = wanted;
  const [sparse] = stored.sparse;
  const { dtype } = sparse?.values ?? stored.dense[0]!;
  const rank = sparse?.denseShape.values.length;
  return [
    ...("base64" in origin ? ["import base64", ""] : []),
    "import tensorflow as tf",
    "",
    "",
    "def tensors_in(record):",
    ...indented(pythonRebuild(wanted, dtype), "    "),
    "",
    "",
    ...exportNote(origin, "#"),
    ...pythonRecords(origin),
    ...("member" in choice
      ? [`tensor = tensors_in(records[0])[${choice.member}]`]
      : [
          `empty = tf.SparseTensor(tf.zeros([0, ${rank}], tf.int64), tf.zeros([0], tf.${dtype}), [0] * ${rank})`,
          "rows = [row for record in records for row in tensors_in(record) or [empty]]",
          `tensor = tf.io.deserialize_many_sparse(tf.stack([tf.io.serialize_sparse(row) for row in rows]), tf.${dtype})`,
        ]),
    "print(tensor)",
  ];
}

function jsRecords(origin: Origin): string[] {
  if ("base64" in origin)
    return [
      "const records = [",
      ...origin.base64.map((text) => `  Buffer.from("${text}", "base64"),`),
      "];",
    ];
  const { files, skip, take } = origin;
  return [
    "const records = [];",
    `for await (const record of tw.readRecords([${files.map(js).join(", ")}], { skip: ${skip}, limit: ${take} }))`,
    "  records.push(record);",
  ];
}

/** The last lines, which give what has been `found`. As in Python, a shape alone is a tensor with no entries. */
function jsResult({ stored, choice, hasSerializedParts }: Wanted): string[] {
  const hasShape = stored.form === "sparseSiblings" && !stored.shapeInferred && !hasSerializedParts;
  if (!hasShape || "member" in choice)
    return [`return found?.${stored.form === "tensor" ? "dense" : "sparse"} ?? [];`];
  return [
    `const shape = tw.decodeExample(record)[${js(stored.features.at(-1)!)}];`,
    `return found?.sparse ?? (shape?.length ? [tw.sparseTensor([], [], shape, "${stored.sparse[0]!.values.dtype}")] : []);`,
  ];
}

function jsRebuild(wanted: Wanted): string[] {
  const { stored, pairing } = wanted;
  const members = stored.form === "tensor" ? "dense" : "sparse";
  const [name] = stored.features;
  if (pairing) {
    return [
      "const features = tw.decodeExample(record);",
      "// Under these names the library knows them for one tensor.",
      "const parts = {",
      ...customaryNames(pairing).map(([customary, own]) => `  ${customary}: features[${js(own)}],`),
      "};",
      'const found = tw.findTensors(tw.encodeExample(parts)).find(({ form }) => form === "sparseSiblings");',
      ...jsResult(wanted),
    ];
  }
  if (name === undefined) return [`return tw.findTensors([record])[0]?.${members} ?? [];`];
  return [
    `const found = tw.findTensors(record).find((one) => one.features[0] === ${js(name)}${stored.inFeatureLists ? " && one.inFeatureLists" : ""});`,
    ...jsResult(wanted),
  ];
}

function javascript(wanted: Wanted, origin: Origin): string[] {
  const { stored, choice } = wanted;
  const [sparse] = stored.sparse;
  const zeros = [...(sparse?.denseShape.values ?? [])].map(() => 0).join(", ");
  return [
    'import * as tw from "tensorwire";',
    "",
    "function tensorsIn(record) {",
    ...indented(jsRebuild(wanted), "  "),
    "}",
    "",
    ...exportNote(origin, "//"),
    ...jsRecords(origin),
    ...("member" in choice
      ? [`export const tensor = tensorsIn(records[0])[${choice.member}];`]
      : [
          `const empty = tw.sparseTensor([], [], [${zeros}], "${sparse!.values.dtype}");`,
          "const rows = records.map(tensorsIn).flatMap((found) => (found.length > 0 ? found : [empty]));",
          "const values = rows.flatMap((row) => tw.serializeSparse(row).values);",
          'export const tensor = tw.deserializeManySparse({ dtype: "string", shape: [rows.length, 3], values });',
        ]),
    "console.log(tensor);",
  ];
}

export async function tensorCode(
  index: RowIndex,
  opening: Opening,
  wanted: Wanted,
  language: Language,
): Promise<string> {
  const origin = await originOf(index, opening, wanted.rows);
  return `${(language === "python" ? python : javascript)(wanted, origin).join("\n")}\n`;
}
