// TFDS's declaration of a feature that its input did not have one for, from all its values.

import { type FeatureSchema, readExamples, type Source, type SourceOptions } from "tensorwire";
import type { TfdsFeature } from "#internal";
import { mediaOf } from "../folder-layout.js";
import {
  classNode,
  DTYPES,
  type FeatureNode,
  imageNode,
  sequenceNode,
  tensorNode,
  textNode,
} from "./nodes.js";

/** TFDS decodes these two to three dimensions. */
const isImages = ({ imageFormats: { jpeg = 0, png = 0 }, values, text }: FeatureSchema): boolean =>
  !text && values > 0 && jpeg + png === values;

const fixedLength = ({ length, absent, kindless }: FeatureSchema): number | undefined =>
  length && length.min === length.max && length.min > 0 && absent + kindless === 0
    ? length.min
    : undefined;

const common = (a: number, b: number): number => (a === b ? a : -1);

/** Each NAME/shape; and of images the height, width, channels and bits. One that varies is -1. */
export async function sizesOf(
  source: Source,
  features: readonly FeatureSchema[],
  options: SourceOptions,
): Promise<Map<string, number[]>> {
  const isShape = (one: FeatureSchema): boolean =>
    one.name.endsWith("/shape") && one.kind === "int64" && fixedLength(one) !== undefined;
  const names = features.filter((one) => isImages(one) || isShape(one)).map(({ name }) => name);
  const found = new Map<string, number[]>();
  if (names.length === 0) return found;
  for await (const example of readExamples(source, { ...options, features: names })) {
    for (const [name, values] of Object.entries(example)) {
      if (values instanceof BigInt64Array) {
        const sizes = Array.from(values, Number);
        found.set(name, found.get(name)?.map((size, i) => common(size, sizes[i]!)) ?? sizes);
      }
      for (const value of Array.isArray(values) ? values : []) {
        const image = mediaOf(value);
        if (image?.type !== "image") continue;
        const first = [image.height, image.width, 1, image.bits];
        const [height, width, channels, bits] = found.get(name) ?? first;
        found.set(name, [
          common(height!, image.height),
          common(width!, image.width),
          1 + ((channels! - 1) | (image.channels - 1)), // Colour if any has it, and alpha likewise.
          common(bits!, image.bits),
        ]);
      }
    }
  }
  return found;
}

/** From what `raw`, class folders or the older form of features.json say. */
export function declaredNode(feature: FeatureSchema, declared: TfdsFeature): FeatureNode {
  const { dtype, shape, encoding, classes, imageShape } = declared;
  const item = classes ? classNode(classes) : imageShape && imageNode(imageShape);
  if (item) return fixedLength(feature) === 1 && shape.length === 0 ? item : sequenceNode(item);
  if (feature.kind !== "bytes" || !encoding) return tensorNode(dtype, shape);
  const raw = tensorNode(dtype, shape, encoding);
  return fixedLength(feature) === 1 ? raw : sequenceNode(raw);
}

/** Nothing unless TFDS can decode all the values alike. */
export function imagesNode(
  feature: FeatureSchema,
  sizes: ReadonlyMap<string, number[]>,
): FeatureNode | undefined {
  const [height, width, channels, bits = -1] = (isImages(feature) && sizes.get(feature.name)) || [];
  if (bits < 0) return undefined;
  // TensorFlow gives no JPEG an alpha channel, and decodes nothing to grey with one.
  const decoded = channels === 1 || channels === 3 ? channels : feature.imageFormats.jpeg ? 3 : 4;
  return imageNode([height!, width!, decoded], `uint${bits}`);
}

/** What some records lack, or have in another length, is a sequence. */
export function inferredNode(
  feature: FeatureSchema,
  sizes: ReadonlyMap<string, number[]>,
): FeatureNode {
  const { name, kind, text } = feature;
  const [dtype, length] = [DTYPES[kind!], fixedLength(feature)];
  const item = imagesNode(feature, sizes) ?? (text ? textNode() : tensorNode(dtype, []));
  const shape = kind === "bytes" ? undefined : sizes.get(`${name}/shape`);
  const elements = shape?.reduce((product, size) => product * size, 1);
  // TFDS finds one size from the number of values, if it is the first.
  if (shape?.slice(1).every((size) => size > 0) && (shape[0] === -1 || elements === length))
    return tensorNode(dtype, shape);
  if (length === 1) return item;
  return length && kind !== "bytes" ? tensorNode(dtype, [length]) : sequenceNode(item, length);
}
