import type { Nested } from "../tensor/from-js.js";

export type FeatureDType = "int64" | "float32" | "string";

/** Each but the uniform one names an int64 feature of the same record. */
export type Partition =
  | { kind: "RowSplits" | "RowLengths" | "RowStarts" | "RowLimits" | "ValueRowIds"; key: string }
  | { kind: "UniformRowLength"; length: number };

/** One of the classes of `tf.io`, with its arguments in camel case. */
export type FeatureSpec = { dtype: FeatureDType } & (
  | { kind: "FixedLenFeature"; shape: readonly number[]; defaultValue?: Nested | null }
  | {
      kind: "FixedLenSequenceFeature";
      shape: readonly number[];
      allowMissing?: boolean;
      defaultValue?: Nested | null;
    }
  | { kind: "VarLenFeature" }
  | {
      kind: "SparseFeature";
      indexKey: string | readonly string[];
      valueKey: string;
      size: number | bigint | readonly (number | bigint)[];
      alreadySorted?: boolean;
    }
  | {
      kind: "RaggedFeature";
      valueKey?: string | null;
      /** Outermost first. */
      partitions?: readonly Partition[];
      rowSplitsDtype?: "int32" | "int64";
      /** Makes no difference: partitions are always checked. */
      validate?: boolean;
    }
);

export type FeatureSpecs = Readonly<Record<string, FeatureSpec>>;
