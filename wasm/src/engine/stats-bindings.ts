// The types of what wasm/bindings exports for statistics and checks.

import type { CoreLimits } from "../base/limits.js";
import type { CoreArray } from "./array.js";
import type { Handle, Result, Sink } from "./results.js";

const IMAGE_FORMATS = ["jpeg", "png", "gif", "webp", "bmp", "tiff", "avif"] as const;

/** How many images there are of each format that occurs. */
export type ImageFormats = Partial<Record<(typeof IMAGE_FORMATS)[number], number>>;

export const imageFormatsOf = (counts: number[]): ImageFormats =>
  Object.fromEntries(
    IMAGE_FORMATS.flatMap((format, i) => (counts[i] ? [[format, counts[i]]] : [])),
  );

export interface CorePlace {
  file: number;
  record: number;
}

/** A string that is not printable text, or is long, comes as its first bytes. */
export type CoreValue = bigint | number | string | { bytes: Uint8Array; size: number };

export interface Counted<T> {
  value: T;
  count: number;
}

export interface CoreExtremes<T = number> {
  min: T;
  max: T;
  minAt: CorePlace;
  maxAt: CorePlace;
}

export interface CoreValues {
  count: number;
  nan: number;
  infinite: number;
  zeros: number;
  mean: number | null;
  std: number | null;
  /** For strings, of their sizes. */
  range: CoreExtremes<number | bigint> | null;
  quantiles: (number | bigint)[];
  histogram: { min: number | bigint; max: number | bigint; count: number }[];
  distinct: number;
  exact: boolean;
  categorical: boolean;
  frequencies: Counted<CoreValue>[];
  /** How many of those a later comparison needs. */
  compared: number;
  cumulative: Counted<number | bigint>[];
}

export interface CoreFeature {
  name: string;
  isList: boolean;
  kind: number;
  /** How many lists it has of bytes, float and int64. */
  kinds: number[];
  present: number;
  kindless: number;
  empty: number;
  length: CoreExtremes | null;
  steps: CoreExtremes | null;
  values: CoreValues | null;
  images: { formats: number[]; width: CoreExtremes | null; height: CoreExtremes | null } | null;
  sparse: {
    tensors: number;
    invalid: number;
    shape: CoreExtremes<bigint>[];
    shapeInferred: boolean;
    entries: CoreExtremes | null;
    totalEntries: number;
    cells: number;
  } | null;
}

export interface CoreGroup {
  values: CoreValue[];
  records: number;
  features: CoreFeature[];
}

/** One feature of the data set that another is checked against (core/stats/drift.h). */
export interface CoreReference {
  name: string;
  isList: boolean;
  kind: number;
  present: number;
  /** How many records there are, and how many of them have the feature with a kind. */
  records: number;
  having: number;
  /** That of all its lists, or 0. */
  length: number;
  values: number;
  categorical: boolean;
  frequencies: Counted<bigint | number | Uint8Array>[];
  cumulative: Counted<bigint | number | Uint8Array>[];
}

/** Has the findings about one feature list up to `most` records. Those about whole records have the name "". */
export interface Listing {
  feature: string;
  most: number;
}

export interface ProfileOptions {
  /** Whether distributions are wanted. */
  values: boolean;
  by?: string | undefined;
  checks?:
    | { required: string[]; reference: CoreReference[] | undefined; listing: Listing | undefined }
    | undefined;
  /** The names whose values identify a record; none for its whole content. */
  identity?: readonly string[] | undefined;
}

/** Identities come as the records are read, in the words of core/stats/profiler.h, and the state last. */
export interface ProfilePart {
  identities?: CoreArray;
  state?: Uint8Array;
}

export interface Profile extends Handle {
  /** Parts are merged in their order. */
  merge(state: Uint8Array, start: CorePlace, limits: CoreLimits): Result<undefined>;
  totals(): { records: number; hasFeatures: boolean };
  groups(top: number): CoreGroup[];
  whole(top: number): CoreGroup;
  findings(
    reference: CoreReference[],
    maxDrift: number,
  ): { check: number; feature: string; count: number; records: CorePlace[]; message: string }[];
}

export interface StatsBindings<SinkOptions> {
  Profile: new () => Profile;
  profileSink(options: SinkOptions & ProfileOptions): Sink<ProfilePart>;
  finishProfile(sink: Sink<ProfilePart>): ProfilePart;
  faultsOfRecord(record: [Uint8Array], hasFeatures: boolean): { detail: string; box: number }[];
}
