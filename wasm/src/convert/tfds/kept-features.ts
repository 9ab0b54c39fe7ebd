// What still holds of a TFDS input's features.json after a conversion.

import { type CoreEdits, KINDS } from "#internal";
import { isSet, isUnder, namesInEdits } from "../edits.js";
import { DTYPES, dictNode, type FeatureNode, sequenceNode, tensorNode } from "./nodes.js";

/** The features that TFDS stores for one nested sequence, or one tensor of unknown sizes. */
const RAGGED_OR_PAIRED = /^(ragged_flat_values|ragged_row_lengths_\d+|value|shape)$/;

export interface Changes {
  /** For each feature of the input that is in the output, its name there. */
  newNames: ReadonlyMap<string, string>;
  edits: CoreEdits;
  exploded: readonly string[];
}

/** Where a node is. */
interface Place {
  /** As the input's records have it. */
  name: string;
  /** Those that lead to it in the output's tree. */
  keys: string[];
  /** Of the sequences around it. */
  lengths: (string | undefined)[];
  /** A sequence around it has been exploded. */
  isInStep: boolean;
}

export class KeptFeatures {
  /** The tree's top level, without the features that have gone or left their groups. */
  readonly top: [string, FeatureNode][];
  /** For each feature of the output that is in `top`, the keys that lead to it. */
  readonly paths = new Map<string, string[]>();
  /** By the input's names, each inside the sequences that were around it. */
  readonly leaves = new Map<string, FeatureNode>();

  constructor(
    tree: FeatureNode | undefined,
    private readonly changes: Changes,
  ) {
    const place = { name: "", keys: [], lengths: [], isInStep: false };
    const root = tree?.featuresDict && this.keep(tree, place);
    this.top = Object.entries(root?.featuresDict?.features ?? {});
  }

  private keep(node: FeatureNode, place: Place): FeatureNode | undefined {
    const { name, keys, lengths, isInStep } = place;
    const { featuresDict, sequence } = node;
    if (featuresDict) return this.keepGroup(node, place);
    const isCut = !isInStep && isUnder(name, this.changes.exploded);
    if (sequence) {
      if (isCut) return this.keep(sequence.feature, { ...place, isInStep: true });
      const inner = { ...place, lengths: [...lengths, sequence.length] };
      const feature = this.keep(sequence.feature, inner);
      return feature && { ...node, sequence: { ...sequence, feature } };
    }
    // A tensor that is exploded loses its own first size.
    const leaf = isCut || isSet(name, this.changes.edits) ? undefined : this.afterCast(name, node);
    if (!leaf) return undefined;
    this.leaves.set(name, lengths.reduceRight(sequenceNode, leaf));
    const isInPlace = this.changes.newNames.get(name) === keys.join("/");
    const stored = isInPlace ? [keys.join("/")] : this.partsOf(name, node);
    for (const one of stored) this.paths.set(one, keys);
    return stored.length > 0 ? leaf : undefined;
  }

  private keepGroup(node: FeatureNode, place: Place): FeatureNode | undefined {
    const prefix = place.keys.length > 0 ? `${place.name}/` : "";
    const children = new Map<string, FeatureNode>();
    for (const [oldKey, child] of Object.entries(node.featuresDict!.features ?? {})) {
      const name = prefix + oldKey;
      const renamed = this.changes.newNames.get(name);
      const key = renamed?.startsWith(prefix) ? renamed.slice(prefix.length) : oldKey;
      const isFree = key === oldKey || !node.featuresDict!.features![key]?.featuresDict;
      const kept = this.keep(child, {
        ...place,
        name,
        keys: [...place.keys, isFree ? key : oldKey],
      });
      if (kept) children.set(key, kept);
    }
    return children.size > 0 ? { ...node, ...dictNode(children) } : undefined;
  }

  /** A cast keeps the shape of plain values. */
  private afterCast(name: string, node: FeatureNode): FeatureNode | undefined {
    const cast = this.changes.edits.cast.find((one) => one.name === name);
    if (!cast) return node;
    const dtype = DTYPES[KINDS[cast.kind]!];
    const tensor = node.tensor as { encoding?: string } | undefined;
    if (tensor && (tensor.encoding ?? "none") === "none")
      return { ...node, tensor: { ...tensor, dtype } };
    return "classLabel" in node || "text" in node ? tensorNode(dtype, []) : undefined;
  }

  /** Of what TFDS stores as several features. An edit of any one breaks it up. */
  private partsOf(name: string, node: FeatureNode): string[] {
    const { newNames, edits } = this.changes;
    const isPart = (one: string): boolean =>
      one.startsWith(`${name}/`) &&
      ("translation" in node || RAGGED_OR_PAIRED.test(one.slice(name.length + 1)));
    if (newNames.has(name) || namesInEdits(edits).some((one) => isPart(one.name))) return [];
    return [...newNames.keys()].filter(isPart);
  }
}
