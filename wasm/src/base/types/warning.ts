/** What the option `allow` can say is meant. */
export type Allowance = "missing-shards" | "doubled-files" | "unknown-features" | "outside-links";

/** Something that is harmless, or that `allow` permits. */
export interface Warning {
  code: WarningCode;
  message: string;
  /** The files that it is about, if any: at most 1,000. */
  files: string[];
  feature?: string;
}

export type WarningCode =
  /** A shard set lacks some of its files. */
  | "MISSING_SHARDS"
  /** Only some of a set's shards were named, and the others may exist. */
  | "SOME_SHARDS"
  /** Records are there twice: a shard set shares its stem, or a link repeats a file. */
  | "DOUBLED_FILES"
  /** A shard has another number of records than its data set's metadata says. */
  | "SHARD_LENGTH"
  /** No record has a name that was asked for. */
  | "UNKNOWN_FEATURE"
  /** A value was changed, or read in a way that its author may not expect. */
  | "VALUES"
  /** Statistics or checks had nothing to look at, or less than was asked for. */
  | "NOT_EXAMINED"
  /** Nothing is amiss: it says how something was read, or that it was skipped. */
  | "NOTE";

export type OnWarning = (warning: Warning) => void;
