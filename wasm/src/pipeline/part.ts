// A read may be done in parts, as by threads. Each part reports to the whole through its options,
// which even a user's own reader passes on.

/** `Symbol.for`, since a user's module may have loaded another copy of the library. */
export const PART = Symbol.for("tensorwire.part");

/** What a part has seen of the names that the read mentions. */
export interface NameReport {
  selected: readonly string[];
  seen: string[];
  /** For each name of the expression, the kinds that it has had (core/query/filter.h). */
  kinds: Uint8Array;
}

export interface Part {
  /** Records and damage with lower numbers, in the first file, have been dealt with. */
  resumeAt?: number;
  /** Before each output and at the end of a file: the number of the first record not yet dealt with. */
  onPosition?: (record: number) => void;
  onNames: (report: NameReport) => void;
}

export const partOf = (options: object): Part | undefined => (options as { [PART]?: Part })[PART];
