// What a read has besides its caller's options. The library, the command and the page attach it to a source.

import type { CoreMessageType } from "../../engine/bindings.js";
import type { RowFact } from "../../base/types/io.js";
import type { SingleSource, Source } from "../../base/types/source.js";
import type { CoreDeclared } from "../../engine/stats-bindings.js";
import type { Feeding } from "./feeding.js";

/** A name that some record must have, unless unknown features are allowed. */
export interface NeededName {
  name: string;
  /** A name that begins with it and a slash will do. */
  isGroup?: boolean;
  /** Records are told apart by it, so it is needed whatever is allowed. */
  isKey?: boolean;
}

/** What a part has seen of the names that the read mentions. */
export interface NameReport {
  selected: readonly string[];
  seen: string[];
  /** For each name of the expression, the kinds that it has had (core/query/filter.h). */
  kinds: Uint8Array;
}

/** A read may be done in parts, as by threads. This is how a part reports to the whole. */
export interface Part {
  /** Records and damage with lower numbers, in the first file, have been dealt with. */
  resumeAt?: number;
  /** Before each output and at the end of a file: the number of the first record not yet dealt with. */
  onPosition?: (record: number) => void;
  onNames: (report: NameReport) => void;
}

export interface ReadContext {
  needs?: readonly NeededName[] | undefined;
  /** Asked after each batch. If true, the read ends as at a limit. Leaving the loop instead would skip its checks. */
  hasEnough?: (() => boolean) | undefined;
  /** The options `shuffle` and `shard`, for the readers that take them. `convert` has a `shuffle` of its own. */
  feeding?: Feeding | undefined;
  part?: Part | undefined;
  /** In place of TFDS's metadata and the options `raw` and `sparse`, once those have been read. */
  declared?: readonly CoreDeclared[] | undefined;
  /** For `readJsonLines`: the records' message, where its definitions have been read already. */
  messageTypes?: CoreMessageType[] | undefined;
  /** And what the first pass of the format "rows" has found, where that has been made already. */
  rowFacts?: RowFact[] | undefined;
}

const contexts = new WeakMap<object, ReadContext>();

/** `source` must be a new one, from `asSource` or `deferredSource`. */
export function withContext(source: SingleSource, context: ReadContext): SingleSource {
  contexts.set(source as object, context);
  return source;
}

export const contextOf = (source: Source): ReadContext => contexts.get(source as object) ?? {};

export const alsoNeeding = (context: ReadContext, needs: readonly NeededName[]): ReadContext => ({
  ...context,
  needs: [...(context.needs ?? []), ...needs],
});

/**
 * A user's module in `readInThreads` passes on nothing but its options, so there they carry the part.
 * It is `Symbol.for` since that module may have loaded another copy of the library.
 */
export const PART = Symbol.for("tensorwire.part");

export const partOf = (options: object): Part | undefined => (options as { [PART]?: Part })[PART];
