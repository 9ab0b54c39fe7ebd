import type { Nested } from "../../values/tensor/from-js.js";

import type { RaggedTensor, SparseTensor, Tensor } from "../../base/types/tensor.js";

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

export type ParsedFeature = Tensor | SparseTensor | RaggedTensor;
export type ParsedExample = Record<string, ParsedFeature>;

export interface ParsedSequenceExample {
  context: ParsedExample;
  featureLists: ParsedExample;
  /** The number of steps of each dense feature list, before padding. */
  lengths: Record<string, Tensor<"int64">>;
}

/** Of one record with no partitions, a RaggedFeature gives a dense tensor, and of a batch a ragged one. */
type ResultOf<Spec extends FeatureSpec, Ragged> = Spec extends { kind: "RaggedFeature" }
  ? RaggedTensor<Spec["dtype"]> | (Ragged extends true ? never : Tensor<Spec["dtype"]>)
  : Spec extends { kind: "VarLenFeature" | "SparseFeature" }
    ? SparseTensor<Spec["dtype"]>
    : Tensor<Spec["dtype"]>;

/** What these specs parse to. `IsBatch` is false where the records may be a single one. */
export type Parsed<
  Specs extends FeatureSpecs,
  IsBatch extends boolean = true,
> = string extends keyof Specs
  ? ParsedExample
  : { -readonly [Name in keyof Specs]: ResultOf<Specs[Name], IsBatch> } & ParsedExample;

export interface ParsedSequence<
  Context extends FeatureSpecs,
  Lists extends FeatureSpecs,
  IsBatch extends boolean = true,
> extends ParsedSequenceExample {
  context: Parsed<Context, IsBatch>;
  featureLists: Parsed<Lists>;
}
