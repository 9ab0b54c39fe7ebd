// The types of what wasm/bindings exports for schemas, statistics and checks (core/stats/report.h).

import type { CoreLimits } from "../base/limits.js";
import type { CoreArray } from "./array.js";
import type { Handle, Result, Sink } from "./results.js";

export interface CorePlace {
  file: number;
  record: number;
}

/** core/detect/declared_tensor.h */
export interface CoreDeclared {
  name: string;
  dtype: number;
  shape: BigInt64Array;
  encoding: number;
  imageShape: BigInt64Array;
  classes: readonly string[];
  parts: readonly string[];
}

export interface ReportContext {
  files: { name: string | undefined; compression?: number; records?: number; message?: number }[];
  declared: readonly CoreDeclared[];
}

/** What a check needs of the data set that it compares with. Only the core looks inside `state`. */
export interface Reference {
  state: Uint8Array;
  names: string[];
}

/** Has the findings about one feature list up to `most` records. Those about whole records have the name "". */
export interface RecordListing {
  feature: string;
  most: number;
}

export interface ProfileOptions {
  /** Whether distributions are wanted. */
  values: boolean;
  by?: string | undefined;
  checks?:
    | { required: string[]; reference: Reference | undefined; listing: RecordListing | undefined }
    | undefined;
  /** The names whose values identify a record; none for its whole content. */
  identity?: readonly string[] | undefined;
}

/** Identities come as the records are read, laid out as in core/stats/profiler.h. The state comes last. */
export interface ProfilePart {
  identities?: CoreArray;
  state?: Uint8Array;
}

export interface CoreTally {
  count: number;
  first: CorePlace[];
}

export interface CheckOutcome {
  reference: Reference | undefined;
  maxDrift: number;
  ignore: string[];
  keys: string[];
  duplicates: CoreTally | undefined;
  overlap: CoreTally | undefined;
  missingShards: string[];
  doubledFiles: string[];
}

interface Mergeable extends Handle {
  /** Parts are merged in their order. */
  merge(state: Uint8Array, start: CorePlace, limits: CoreLimits): Result<undefined>;
}

/** Each report is an object of the public type. */
export interface Profile extends Mergeable {
  lacksFeatures(): boolean;
  statistics(options: { by: string | undefined; top: number }, context: ReportContext): object;
  findings(outcome: CheckOutcome, context: ReportContext): object;
}

export interface StatsBindings<SinkOptions> {
  Summary: new () => Mergeable & { schema(context: ReportContext): object };
  Profile: new () => Profile;
  summarySink(options: SinkOptions & { declared: readonly CoreDeclared[] }): Sink<Uint8Array>;
  profileSink(
    options: SinkOptions & ProfileOptions & { declared: readonly CoreDeclared[] },
  ): Sink<ProfilePart>;
  finishProfile(sink: Sink<ProfilePart>): ProfilePart;
  readReference(
    json: Uint8Array,
    options: { features: readonly string[] | undefined },
  ): Result<Reference>;
  isIgnored(rules: string[], check: string, feature: string): Result<boolean>;
  faultsOfRecord(record: [Uint8Array], hasFeatures: boolean): { detail: string; box: number }[];
}
