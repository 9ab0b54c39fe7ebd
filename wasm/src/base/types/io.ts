// What the library makes of sources and destinations, whatever their kind.

import type { SingleSource } from "./source.js";
import type { TfdsFeatures } from "./tfds.js";
import type { Allowance, OnWarning } from "./warning.js";

/** Gives `size` bytes to write into, good until the next `await`. */
export type Room = (size: number) => Uint8Array;

/** One pass over an input's bytes. */
export interface ByteStream {
  /** Writes the next bytes into some room, and returns how many: 0 at the end. */
  read(room: Room): number | Promise<number>;
  close(): void;
}

export interface ByteRange {
  begin: number;
  end: number;
}

/** Where decompression can begin inside a file, in stored and in plain bytes (core/record/record_reader.h). */
export interface RestartPoint {
  stored: number;
  plain: number;
  state: Uint8Array;
}

/** The state of a file on the disk when it was first read, as plain data for other threads. */
export interface FileVersion {
  identity: string;
  size: number;
  modified: bigint;
  /** A hash of its last bytes, which tells a file that has grown from one that was rewritten. */
  ending: number;
}

/**
 * One file, whatever kind of source it came from. Every pass over it gives the bytes of the same
 * version, or fails, so a job of several passes opens its inputs once and keeps them.
 */
export interface Input {
  /** For messages. */
  readonly name: string | undefined;
  readonly size: number | undefined;
  /** Whether it can be opened with a range. */
  readonly seekable: boolean;
  /** Reading uses it up, as with a pipe. */
  readonly once?: boolean;
  /** What it was made from. */
  source?: SingleSource;
  /** Present if a folder, glob or shard set led to it. */
  listed?: Search;
  /** Present if it is a shard of a TFDS folder whose metadata was found with it. */
  tfds?: {
    split: string;
    /** The error for a job that needs one split, if several were read without being asked for. */
    mixedSplits: Error | undefined;
    /** Its split's files do not add up to the size that the metadata gives. */
    hasOddSize: boolean;
    features: () => Promise<TfdsFeatures>;
  };
  /** How many records metadata says that it has. */
  expectedRecords?: number | undefined;
  /** If it is a slice of a TFDS shard, that shard. */
  whole?: Input;
  /** A search found a link that leads nowhere. It cannot be read. */
  isBrokenLink?: true;
  /** The same for every name of one file on the disk. */
  readonly identity?: string | undefined;
  /** Where another thread can open it, if it is a whole file on the disk. */
  readonly path?: string;
  version?(): FileVersion;
  /** Where it begins, if it is part of a file. Ranges still count from the start of the file. */
  readonly start?: {
    begin: number;
    record: number;
    /** These two are for a compressed file. */
    restart?: RestartPoint;
    end?: number | undefined;
  };
  /** For a URL: asks the server for a range, after which `seekable` is known. */
  readonly probe?: (maxRetries: number, signal: AbortSignal | undefined) => Promise<void>;
  /** Present if its records are made, as from the rows of a table. It then has no bytes to open. */
  readonly records?: { source: RecordSource; file: number };
  open(range?: ByteRange, maxRetries?: number): ByteStream;
}

export interface MentionedName {
  name: string;
  /** The expression asks whether it is null. */
  mayBeAbsent: boolean;
}

/** An assignment, such as "n = len(ids)". */
export interface CoreSetting {
  text: string;
  name: string;
  reads: MentionedName[];
  /** By KINDS, what it has been in the records so far. */
  kind: number;
}

/** `set` comes first. The others go by the names that records then have (core/query/editor.h). */
export interface CoreEdits {
  set: readonly CoreSetting[];
  keep: readonly string[] | undefined;
  drop: readonly string[];
  rename: { from: string; to: string }[];
  cast: { name: string; kind: number }[];
}

/** Some records of one of a source's files. */
export interface RecordBlock {
  file: number;
  /** Together they are a TFRecord file. */
  frames: Uint8Array;
  /** Where each begins, and where the last ends. */
  offsets: Int32Array;
  /** How much of the stored file they stand for, if not their own size. */
  bytesRead?: number;
}

export interface TableColumn {
  name: string;
  /** By KINDS. */
  kind: number;
  isFeatureList: boolean;
}

/** core/text/json_rows.h */
export interface RowFact {
  name: string;
  bits: number;
}

/** Makes the records of some files whose columns were decided together. */
export interface RecordSource {
  /** Of its columns, even those that are left out of the records. */
  readonly names: readonly string[];
  /** Whether records may have other names too. */
  readonly hasOtherNames?: boolean;
  /** What the records are, if that is known. */
  readonly payload?: "Example" | "SequenceExample" | undefined;
  /** The features of the job's output, even those that no record has. */
  readonly kept?: readonly TableColumn[] | undefined;
  /** The features that came as text, and the floats that came with more than 32 bits. */
  readonly texts?: readonly string[] | undefined;
  readonly doubles?: readonly string[] | undefined;
  /** What came as a list, an object or a boolean. */
  readonly forms?: readonly RowFact[] | undefined;
  /** Still to be made, after any filter. */
  readonly edits?: CoreEdits | undefined;
  /** Of these files, in this order. */
  blocks(files: readonly number[]): AsyncGenerator<RecordBlock>;
}

/** What one name stood for. Its inputs share this object. */
export interface Search {
  name: string;
  /** The folder in which the search began. */
  root: string;
  /** Of `FOLDER:split`, with any slices. The inputs are still all the folder's files. */
  split?: string | undefined;
  /** Files with hidden names, which are data only if TFDS's metadata lists them. */
  hidden?: ReadonlySet<string>;
  /** Whether it is known that no file has this name. */
  lacks(name: string): boolean;
  /** Whether it is known that this folder is there, even if its name is hidden. */
  hasFolder?(name: string): boolean;
}

/** What a folder is searched for. Among media and logs, a name such as _DSC0001.jpg is not hidden. */
export type Listing = "data" | "all";

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** How servers are asked. */
export interface Access {
  maxRetries: number;
  signal: AbortSignal | undefined;
  headers?: Headers | undefined;
  fetch?: Fetch | undefined;
}

/** What a path is to become, and what may happen to the files that are there. */
export interface OutputRules {
  /** How many shards are named after the path: a number, or "some" while that is not known. */
  shards?: number | "some" | undefined;
  /** Then the path's extension comes after a shard's number. */
  isTable?: boolean | undefined;
  overwrite?: boolean | undefined;
  allow?: Allowance | readonly Allowance[] | undefined;
  onWarning?: OnWarning | undefined;
}

/** Where one file's bytes go, or those of numbered shards. Calls do not overlap. */
export interface Output {
  readonly name: string | undefined;
  readonly write: (shard: number, bytes: Uint8Array) => Promise<void>;
  /** Makes the output appear. */
  commit(): Promise<{ files: string[]; data?: Uint8Array }>;
  /** The one call that may come while another is under way. */
  discard(reason?: unknown): Promise<void>;
}

/** A temporary file. */
export interface Scratch {
  readonly size: number;
  append(view: ArrayBufferView): void;
  /** Fills `bytes` with some whole views that were appended, from `position` on. */
  read(position: number, bytes: Uint8Array): void;
  /** What has been appended, under a name for messages. */
  asInput(name: string | undefined): Input;
  close(): void;
}
