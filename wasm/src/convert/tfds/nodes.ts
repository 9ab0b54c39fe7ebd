// The nodes of features.json: TFDS's feature.proto, in protobuf's JSON.

export interface FeatureNode {
  pythonClassName: string;
  featuresDict?: { features?: Record<string, FeatureNode> };
  sequence?: { feature: FeatureNode; length?: string };
  [kind: string]: unknown;
}

/** Of each kind of feature. */
export const DTYPES = { int64: "int64", float: "float32", bytes: "string" };

const node = (name: string, content: Partial<FeatureNode>): FeatureNode => ({
  pythonClassName: `tensorflow_datasets.core.features.${name}`,
  ...content,
});

const shapeOf = (sizes: readonly number[]): object => ({ dimensions: sizes.map(String) });

export const dictNode = (features: Iterable<[string, FeatureNode]>): FeatureNode =>
  node("features_dict.FeaturesDict", { featuresDict: { features: Object.fromEntries(features) } });

/** A length that varies is -1. */
export const sequenceNode = (feature: FeatureNode, length: number | string = -1): FeatureNode =>
  node("sequence_feature.Sequence", { sequence: { feature, length: String(length) } });

export const tensorNode = (
  dtype: string,
  shape: readonly number[],
  encoding = "none",
): FeatureNode =>
  node("tensor_feature.Tensor", { tensor: { shape: shapeOf(shape), dtype, encoding } });

export const textNode = (): FeatureNode => node("text_feature.Text", { text: {} });

export const imageNode = (shape: readonly number[], dtype = "uint8"): FeatureNode =>
  node("image_feature.Image", { image: { shape: shapeOf(shape), dtype } });

/** The names go into a file of their own. */
export const classNode = (classes: readonly string[]): FeatureNode =>
  node("class_label_feature.ClassLabel", { classLabel: { numClasses: String(classes.length) } });
