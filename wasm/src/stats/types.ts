// The options and results of computeStats and checkData. docs/statistics.md says more of each.

import type { PayloadOptions } from "../read/pipeline/options.js";
import type { ImageFormats, Range } from "../read/schema.js";
import type { ThreadOptions } from "../read/threads/spread.js";
import type { Kind } from "../base/types/batch.js";
import type { Source } from "../base/types/source.js";
import type { DType } from "../base/types/dtype.js";
import type { TensorOptions } from "../values/tensor/declared.js";
import type { TfdsFeature } from "../base/types/tfds.js";

export interface StatsOptions extends PayloadOptions, ThreadOptions, TensorOptions {
  /** Also gives the figures for each value of this feature. */
  by?: string | undefined;
  /** How many of each feature's commonest values to give. Default 20. */
  top?: number | undefined;
}

/** Records are numbered in their file, from 0. A source with no name has the file null. */
export interface RecordPlace {
  file: string | null;
  record: number;
}

/** The least and the greatest, each with the first record to have it. */
export interface Extremes extends Range {
  minAt: RecordPlace;
  maxAt: RecordPlace;
}

/**
 * An int64 is a BigInt only where a number could not hold it. Bytes are a string if they are printable
 * text. Of more than 256, the first 256 are given, with the `size` of all.
 */
export type StatsValue =
  number | bigint | string | { base64: string; size?: number } | { text: string; size: number };

/** In a feature list, `kinds`, `kindless`, `empty` and `length` are of steps. */
export interface FeatureStatistics {
  name: string;
  /** The commonest kind, whose values the figures below are of; null if no record gives one. */
  kind: Kind | null;
  /** How many lists it has of each kind that occurs. */
  kinds: Partial<Record<Kind, number>>;
  present: number;
  absent: number;
  kindless: number;
  empty: number;
  length: Extremes | null;
  /** For a feature list, how many steps a record has. */
  steps?: Extremes;
  values: number;
  nan: number;
  infinite: number;
  zeros: number;
  /** From here to `histogram`, of finite numbers. `std` is of the population. */
  mean: number | null;
  std: number | null;
  min: number | bigint | null;
  max: number | bigint | null;
  minAt: RecordPlace | null;
  maxAt: RecordPlace | null;
  /** Each is the least value that has that share of all at or below it. */
  quantiles: Record<"0.01" | "0.25" | "0.5" | "0.75" | "0.99", number | bigint> | null;
  /** Up to 20 bars, each with its least and greatest value. Empty ones are left out. */
  histogram: (Range<number | bigint> & { count: number })[];
  distinct: number;
  /** Whether there are at most 10,000 distinct values. If not, `distinct` and `quantiles` are estimates, and `top` is empty. */
  exact: boolean;
  /** `name` is that of the class, where TFDS's metadata gives one. */
  top: { value: StatsValue; count: number; name?: string }[];
  /** Present in a TFDS folder whose metadata describes it. */
  tfds?: TfdsFeature;
  /** For strings, their sizes in bytes. */
  size?: Extremes;
  images?: { formats: ImageFormats; width: Extremes | null; height: Extremes | null };
  /** Of the dense tensors that it holds, in their commonest dtype. Of numbers inside its bytes, `elements` has the figures. */
  tensor?: {
    dtype: DType;
    tensors: number;
    shape: Range<number | bigint>[];
    elements?: Pick<
      FeatureStatistics,
      | "values"
      | "nan"
      | "infinite"
      | "zeros"
      | "mean"
      | "std"
      | "min"
      | "max"
      | "minAt"
      | "maxAt"
      | "quantiles"
      | "histogram"
      | "distinct"
      | "exact"
      | "top"
    >;
  };
  /** Of the sparse tensors whose values it holds. `invalid` counts records, which the other figures leave out. */
  sparse?: {
    tensors: number;
    invalid: number;
    shape: Range<number | bigint>[];
    shapeInferred: boolean;
    entries: Extremes | null;
    totalEntries: number;
    density: number | null;
  };
  /** What a later check compares with. Each value is a string here, which no JSON reader can round. */
  baseline?: {
    categorical: boolean;
    /** The commonest values, with strings in base64. */
    frequencies: { value: string; count: number }[];
    /** Values evenly spaced in rank, each with how many are at or below it. */
    cumulative: { value: string; count: number }[];
  };
}

export interface GroupStatistics {
  /** What its records have under the name: one value, a list of several, or null for none. */
  value: StatsValue | StatsValue[] | null;
  /** That of the class, where TFDS's metadata gives one. */
  name?: string;
  records: number;
  features: FeatureStatistics[];
  featureLists: FeatureStatistics[];
}

/** As JSON, this is a stored format. */
export interface Statistics {
  version: 1;
  records: number;
  /** In the byte order of their names. For SequenceExamples, the context. */
  features: FeatureStatistics[];
  featureLists: FeatureStatistics[];
  by?: string;
  groups?: GroupStatistics[];
}

export type CheckName =
  | "kind"
  | "nan"
  | "length"
  | "image"
  | "box"
  | "sparse"
  | "require"
  | "missing"
  | "unexpected"
  | "newValue"
  | "drift"
  | "duplicate"
  | "overlap"
  | "shards";

export interface CheckOptions extends PayloadOptions, ThreadOptions, TensorOptions {
  /** The reference: a data set, its statistics, or a JSON file of them. `where`, `skip` and `limit` do not apply to it. */
  against?: Source | Statistics | undefined;
  /** Expressions that every record must meet. */
  require?: string | readonly string[] | undefined;
  /** Findings to leave out, each as `check` or `check:feature`. */
  ignore?: string | readonly string[] | undefined;
  /** The largest distance that is not drift. Default 0.1. */
  maxDrift?: number | undefined;
  /** Finds repeated records. */
  unique?: boolean | undefined;
  /** Finds records with the same values under these names, and goes by them for overlap too. */
  uniqueBy?: string | readonly string[] | undefined;
}

export interface Finding {
  check: CheckName;
  /** Null if it is about whole records. */
  feature: string | null;
  /** How many records have the fault; for drift, how many have the feature. */
  count: number;
  /** The first 20 of them; none for drift. */
  records: RecordPlace[];
  /** What is wrong, as the first of them has it, and what to do. */
  message: string;
}

export interface CheckReport {
  ok: boolean;
  /** How many were checked. */
  records: number;
  findings: Finding[];
}
