// The files of a TFDS folder that describe its features: features.json, and each label's classes.

import { declaredBy, namesIn, type TfdsFeatures } from "#internal";
import { type Schema, type Source, TensorwireError } from "tensorwire";
import { editsOf, isUnder } from "../edits.js";
import type { ConvertOptions } from "../types.js";
import { declaredNode, imagesNode, inferredNode, sizesOf } from "./inferred-features.js";
import { KeptFeatures } from "./kept-features.js";
import { dictNode, type FeatureNode } from "./nodes.js";

/** What was known of the input's features. */
export interface Known {
  tree: FeatureNode | undefined;
  features: TfdsFeatures;
}

const misfit = (reason: string, feature?: string): TensorwireError =>
  new TensorwireError("MISMATCH", reason, { feature });

function checkFits({ features, featureLists }: Schema): void {
  if (featureLists.length > 0)
    throw misfit("TFDS has no feature lists; --explode steps makes a record of each step");
  if (features.every(({ kind }) => kind === null))
    throw misfit("the records have no features, so TFDS could not read them");
  for (const { name, kinds } of features)
    if (kinds.length > 1)
      throw misfit(
        `${JSON.stringify(name)} is ${kinds.map(({ kind }) => kind).join(" and ")}, and in TFDS a feature has one kind; give it one with --cast`,
        name,
      );
}

function labelsFile(keys: readonly string[], classes: readonly string[]): [string, string] {
  const odd = classes.find((name) => name !== name.trim() || name === "" || /[\r\n]/.test(name));
  if (odd !== undefined)
    throw misfit(`TFDS cannot store the class name ${JSON.stringify(odd)}; take its spaces off`);
  const stem = keys.map((key) => key.replace(/[/\\]/g, ".")).join("-");
  return [`${stem}.labels.txt`, classes.map((name) => `${name}\n`).join("")];
}

/** Each file's name and text. `schema` is that of `written`, all the output's records. */
export async function featureFiles(
  written: Source,
  schema: Schema,
  known: Known,
  options: ConvertOptions,
): Promise<[name: string, text: string][]> {
  checkFits(schema);
  const edits = editsOf(options);
  const features = schema.features.filter(({ kind }) => kind !== null);
  const oldName = (name: string): string =>
    edits.rename.find(({ to }) => to === name)?.from ?? name;
  const isCast = (old: string): boolean => edits.cast.some(({ name }) => name === old);
  const exploded = namesIn(options.explode, "explode") ?? [];
  const given = declaredBy(options);
  // With --explode, a layout is there to say how many values a step has.
  const newNames = new Map(
    features
      .map(({ name }) => [oldName(name), name] as const)
      .filter(([old]) => !given.has(old) || exploded.length > 0),
  );
  const kept = new KeptFeatures(known.tree, { newNames, edits, exploded });
  const others = features.filter(({ name }) => !kept.paths.has(name));
  const { signal, maxRecordBytes, maxFeatureNames } = options;
  const sizes = await sizesOf(written, others, { signal, maxRecordBytes, maxFeatureNames });

  const top = new Map(kept.top);
  for (const feature of others) {
    const { name } = feature;
    if (top.has(name)) throw misfit(`${JSON.stringify(name)} is both a feature and a group`, name);
    const old = oldName(name);
    const declared = isCast(old) ? undefined : (given.get(old) ?? known.features.get(old));
    const isCut = isUnder(old, exploded);
    const shape = declared?.shape.slice(isCut && feature.kind !== "bytes" ? 1 : 0) ?? [];
    const own =
      (newNames.has(old) ? kept.leaves.get(old) : undefined) ??
      (declared && !("parts" in declared)
        ? declaredNode(feature, { ...declared, shape })
        : inferredNode(feature, sizes));
    top.set(name, own);
    const hasImages = Object.keys(feature.imageFormats).length > 0 && !declared;
    if (hasImages && !imagesNode(feature, sizes)) {
      const message = `TFDS will give ${JSON.stringify(name)} as bytes, since not all its values are JPEG or PNG files of one bit depth`;
      options.onWarning?.({ code: "VALUES", message, files: [] });
    }
  }
  const labels = [...newNames].flatMap(([old, name]) => {
    const classes = known.features.get(old)?.classes;
    return classes && !isCast(old) ? [labelsFile(kept.paths.get(name) ?? [name], classes)] : [];
  });
  return [["features.json", `${JSON.stringify(dictNode(top), null, 2)}\n`], ...labels];
}
