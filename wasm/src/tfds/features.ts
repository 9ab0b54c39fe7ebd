// features.json: from TFDS's tree of features to what each name in the records holds.

import { isObject } from "../base/check.js";
import { TensorwireError } from "../base/errors.js";
import type { Patience } from "../io/input.js";
import { type DType, DTYPE_NAMES } from "../types/dtype.js";
import type { Input } from "../types/io.js";
import type { TfdsFeature, TfdsFeatures } from "../types/tfds.js";
import { type Json, numbersIn, objectIn, readJson, readText } from "./json.js";

const DEEPEST = 64;

/** Where a feature is in the tree, and the length of each sequence around it. */
interface Place {
  path: string[];
  lengths: number[];
}

/** The keys of feature.proto, by the Python classes that TFDS named before version 4.5. */
const KEYS = new Map(
  Object.entries({
    FeaturesDict: "featuresDict",
    Sequence: "sequence",
    Dataset: "sequence",
    Tensor: "tensor",
    Scalar: "tensor",
    ClassLabel: "classLabel",
    Image: "image",
    Video: "video",
    Audio: "audio",
    BBoxFeature: "boundingBox",
    Text: "text",
    Translation: "translation",
    TranslationVariableLanguages: "translation",
  }),
);

function kindAndContent(feature: Json): [string | undefined, Json] {
  const key = [...KEYS.values()].find((one) => one in feature);
  if (key) return [key, objectIn(feature[key])];
  const className = String(feature.type ?? feature.pythonClassName).replace(/.*\./s, "");
  const { json } = objectIn(feature.jsonFeature);
  const content = objectIn(typeof json === "string" ? JSON.parse(json) : feature.content);
  const kind = KEYS.get(className);
  return [
    kind,
    kind === "featuresDict" && !json && isOldFeature(Object.values(content)[0])
      ? { features: content }
      : content,
  ];
}

const isOldFeature = (value: unknown): boolean => isObject(value) && typeof value.type === "string";

const shapeIn = ({ shape }: Json): number[] =>
  numbersIn(Array.isArray(shape) ? shape : objectIn(shape).dimensions);

const dtypeIn = ({ dtype }: Json, usual?: DType): DType | undefined =>
  dtype === undefined
    ? usual
    : DTYPE_NAMES.find(
        (name) => name === (dtype === "str" || dtype === "object" ? "string" : dtype),
      );

const unknownSizes = (shape: number[]): number => shape.filter((size) => size === -1).length;

class Flattener {
  readonly features = new Map<string, TfdsFeature>();
  /** The name of each class label, with that of the file which lists its classes. */
  readonly labels: [name: string, file: string][] = [];

  add(feature: unknown, { path, lengths }: Place): void {
    if (path.length + lengths.length > DEEPEST)
      throw new RangeError(`its features nest more than ${DEEPEST} deep`);
    const [kind, content] = kindAndContent(objectIn(feature));
    const place = { path, lengths };
    const text: TfdsFeature = { dtype: "string", shape: [] };
    if (kind === "featuresDict") {
      for (const [name, child] of Object.entries(objectIn(content.features)))
        this.add(child, { path: [...path, name], lengths });
    } else if (kind === "sequence") {
      this.add(content.feature, { path, lengths: [...lengths, Number(content.length ?? -1)] });
    } else if (kind === "classLabel") {
      const name = this.put({ dtype: "int64", shape: [] }, place);
      this.labels.push([
        name,
        `${path.map((part) => part.replaceAll("/", ".")).join("-")}.labels.txt`,
      ]);
    } else if (kind === "image") {
      this.put({ ...text, imageShape: shapeIn(content) }, place);
    } else if (kind === "video") {
      const [frames = -1, ...imageShape] = shapeIn(content);
      this.put({ ...text, imageShape }, { path, lengths: [...lengths, frames] });
    } else if (kind === "boundingBox") {
      this.put({ dtype: "float32", shape: [4] }, place);
    } else if (kind === "translation") {
      const isVariable =
        content.variableLanguagesPerExample === true ||
        String(objectIn(feature).type).endsWith("VariableLanguages");
      const names = isVariable
        ? ["language", "translation"]
        : (content.languages as unknown[]).map(String);
      for (const name of names)
        this.put(text, { path: [...path, name], lengths: isVariable ? [...lengths, -1] : lengths });
    } else if (kind === "tensor") {
      this.addTensor(content, place);
    }
    // Text may be stored as token numbers, and sound as samples or as a file, and the metadata does not say which.
  }

  private addTensor(content: Json, place: Place): void {
    const [dtype, shape, { encoding }] = [dtypeIn(content), shapeIn(content), content];
    if (!dtype) return;
    if (encoding !== "bytes" && encoding !== "zlib") return void this.put({ dtype, shape }, place);
    if (unknownSizes(shape) < 2) return void this.put({ dtype, shape, encoding }, place);
    // Then each tensor's shape is stored beside it.
    this.put({ dtype, shape: [-1], encoding }, { ...place, path: [...place.path, "value"] });
  }

  /** Returns the name under which the records have it. */
  private put(feature: TfdsFeature, { path, lengths }: Place): string {
    const isRagged = lengths.length > 1;
    const name = path.join("/") + (isRagged ? "/ragged_flat_values" : "");
    const shape = feature.encoding
      ? feature.shape
      : [...(isRagged ? [-1] : lengths), ...feature.shape];
    if (!shape.every((size) => Number.isSafeInteger(size) && size >= -1))
      throw new RangeError(`the shape of ${JSON.stringify(name)} is not valid`);
    this.features.set(name, { ...feature, shape: unknownSizes(shape) > 1 ? [-1] : shape });
    return name;
  }
}

/** `beside` gives the other files of the folder, by name. */
export async function readFeatures(
  file: Input,
  beside: ReadonlyMap<string, Input>,
  patience: Patience,
): Promise<TfdsFeatures> {
  const tree = await readJson(file, patience);
  const flat = new Flattener();
  try {
    flat.add(tree, { path: [], lengths: [] });
  } catch (cause) {
    throw new TensorwireError(
      "MALFORMED",
      `these are not features as TFDS writes them: ${(cause as Error).message}`,
      { file: file.name },
    );
  }
  for (const [name, labels] of flat.labels) {
    if (!beside.has(labels)) continue;
    const lines = (await readText(beside.get(labels)!, patience)).split("\n");
    flat.features.get(name)!.classes = lines.map((line) => line.trim()).filter(Boolean);
  }
  return flat.features;
}
