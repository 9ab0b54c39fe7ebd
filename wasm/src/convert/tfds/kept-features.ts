// What still holds of a TFDS input's features.json after a conversion.

import { dictNode, type FeatureNode, sequenceNode } from "./nodes.js";

/** The features that TFDS stores for one nested sequence, tensor of unknown sizes or translation. */
const RAGGED_OR_PAIRED = /^(ragged_flat_values|ragged_row_lengths_\d+|value|shape)$/;

export interface Changes {
  /** For each feature of the output that has the input's values, its name in the input. */
  oldNames: ReadonlyMap<string, string>;
  exploded: readonly string[];
}

export class KeptFeatures {
  /** The tree's top level, without the features that have gone, changed or been renamed. */
  readonly top: [string, FeatureNode][];
  /** For each feature of the output that is in `top`, the keys that lead to it. */
  readonly paths = new Map<string, string[]>();
  /** By the input's names, each inside the sequences that were around it. */
  readonly leaves = new Map<string, FeatureNode>();

  constructor(
    tree: FeatureNode | undefined,
    private readonly changes: Changes,
  ) {
    const root = tree?.featuresDict && this.keep(tree, [], [], false);
    this.top = Object.entries(root?.featuresDict?.features ?? {});
  }

  private keep(
    node: FeatureNode,
    keys: string[],
    lengths: (string | undefined)[],
    isInStep: boolean,
  ): FeatureNode | undefined {
    const name = keys.join("/");
    const { featuresDict, sequence } = node;
    if (featuresDict) {
      const children = Object.entries(featuresDict.features ?? {}).flatMap(([key, child]) => {
        const kept = this.keep(child, [...keys, key], lengths, isInStep);
        return kept ? [[key, kept] as [string, FeatureNode]] : [];
      });
      return children.length > 0 ? { ...node, ...dictNode(children) } : undefined;
    }
    const isCut =
      !isInStep && this.changes.exploded.some((own) => `${name}/`.startsWith(`${own}/`));
    if (sequence) {
      if (isCut) return this.keep(sequence.feature, keys, lengths, true);
      const feature = this.keep(sequence.feature, keys, [...lengths, sequence.length], isInStep);
      return feature && { ...node, sequence: { ...sequence, feature } };
    }
    if (isCut) return undefined; // Its own first size has gone, or that of a sequence further up.
    this.leaves.set(name, lengths.reduceRight(sequenceNode, node));
    const stored = this.storedNames(name, node);
    for (const one of stored) this.paths.set(one, keys);
    return stored.length > 0 ? node : undefined;
  }

  private storedNames(name: string, node: FeatureNode): string[] {
    const { oldNames } = this.changes;
    if (oldNames.get(name) === name) return [name];
    const isPart = (rest: string): boolean => "translation" in node || RAGGED_OR_PAIRED.test(rest);
    return [...oldNames].flatMap(([own, old]) =>
      own === old && own.startsWith(`${name}/`) && isPart(own.slice(name.length + 1)) ? own : [],
    );
  }
}
