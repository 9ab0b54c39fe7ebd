// Decoded records, one at a time and in batches of columns: plain data, safe to keep and to post.
// A batch has Apache Arrow's memory layout.

/** A feature's values. Null means that it is present, with no kind. */
export type Feature = BigInt64Array | Float32Array | Uint8Array[] | null;

/** Features by name. It has no prototype, since "__proto__" is a legal name. */
export type Example = Record<string, Feature>;

export interface SequenceExample {
  context: Example;
  /** A feature for each step. */
  featureLists: Record<string, Feature[]>;
}

export type Kind = "bytes" | "float" | "int64";

interface Rows {
  /** A bit for each row, lowest first, clear where the row is null. Null if no row is. */
  validity: Uint8Array | null;
  /** Row i has the values, or steps, from `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Int32Array;
}

/** One feature of every row. A row is null where the feature is absent or has no kind. */
export type Column = Rows &
  (
    | { kind: "int64"; values: BigInt64Array }
    | { kind: "float"; values: Float32Array }
    /** Value j is the bytes of `values` from `valueOffsets[j]` up to `valueOffsets[j + 1]`. */
    | { kind: "bytes"; values: Uint8Array; valueOffsets: Int32Array }
    /** No record so far has given the feature a kind, so every row is null. */
    | { kind: null; values: null }
  );

/** One feature list of every row. A row is null where the list is absent. */
export interface FeatureListColumn extends Rows {
  /** The steps of all the rows. */
  steps: Column;
}

/** It has the names that occur in its rows, and any that were selected. */
export interface Batch {
  length: number;
  /** The features of Examples, or the context of SequenceExamples. */
  columns: Record<string, Column>;
  featureLists: Record<string, FeatureListColumn>;
}
