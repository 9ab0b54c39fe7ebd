// The types of what wasm/bindings exports of core/dataset.

import type { TfdsFeature } from "../base/types/tfds.js";
import type { Failure, Handle, Result } from "./results.js";

/** core/dataset/warning.h */
export const WARNING_CODES = [
  "MISSING_SHARDS",
  "SOME_SHARDS",
  "DOUBLED_FILES",
  "SHARD_LENGTH",
  "NOTE",
] as const;

export interface CoreWarning {
  code: number;
  message: string;
  files: string[];
}

/** core/dataset/found_files.h */
export interface FoundFiles {
  searches: readonly { name: string; split?: string | undefined }[];
  files: {
    name: string;
    search: number | undefined;
    size: number | undefined;
    identity: string;
    isHidden: boolean;
  }[];
  lacks(beside: number, name: string): boolean;
}

/** A file's records from `from` up to `to`, or to its end. */
export interface DatasetPart {
  file: number;
  from: number;
  to: number | undefined;
}

/** core/dataset/dataset.h */
export interface Dataset {
  parts: DatasetPart[];
  shards: (
    { info: number; split: string; records: number | undefined; hasOddSize: boolean } | undefined
  )[];
  warnings: CoreWarning[];
  mixedSplits: Failure | undefined;
}

export interface DatasetOpener extends Handle {
  metadataFiles(): number[];
  addMetadata(file: number, content: Uint8Array): Result<undefined>;
  choose(): Result<number[]>;
  exclude(file: number): void;
  finish(format: string): Dataset;
}

/** With `counts` it draws each record's part, with `wanted` whether it is in a sample, and otherwise 32 bits. */
export interface DrawOptions {
  seed: number;
  counts?: number[];
  wanted?: number;
  total?: number;
}

/** A file to read, and the remainder that the numbers of one worker's records in it leave. */
export interface FileTurn {
  file: number;
  remainder: number;
  divisor: number;
}

export interface DatasetBindings {
  nearestName(name: string, names: string[]): string | undefined;
  checkTfRecordName(name: string): Result<undefined>;
  compressionOfName(name: string): number;
  isHidden(name: string, onlyDotFiles: boolean): boolean;
  isCompanionName(name: string): boolean;
  formatOfName(name: string): number;
  formatName(format: number): string;
  formatsOf(files: FoundFiles["files"]): number[];
  mayBeCompanion(file: FoundFiles["files"][number]): boolean;
  liesBesideTables(name: string, format: number, isFormatGiven: boolean): boolean;
  checkHasNoLog(
    folder: string,
    root: string,
    isFolder: (path: string) => boolean,
  ): Result<undefined>;
  partitionValuesIn(path: string): [key: string, value: string][];
  baseName(name: string): string;
  shardName(path: string, index: number, count: number, isTable: boolean): string;
  isShardOf(name: string, path: string): boolean;
  parseShard(name: string, isSet: boolean): { stem: string; extension: string } | undefined;
  parseFolderSplit(name: string): { folder: string; split: string } | undefined;
  shardsOfSet(name: string, files: string[]): Result<string[]>;
  /** `shards` is 0 for a single file, and -1 if their number is not known yet. */
  copiesBeside(path: string, shards: number, files: string[]): string[];
  replacementOf(
    path: string,
    copies: string[],
    overwrite: boolean,
  ): { replaced: string[]; staying: CoreWarning | undefined };
  wrongLength(name: string, records: number, expected: number): CoreWarning;
  tfdsFeatures(
    json: Uint8Array,
  ): Result<{ name: string; feature: TfdsFeature; labelsFile: string }[]>;
  classNamesIn(text: Uint8Array): string[];
  DatasetOpener: new (found: FoundFiles) => DatasetOpener;
  Draws: new (options: DrawOptions) => Handle & { next(count: number): Uint32Array };
  Strata: new (
    shares: number[],
    seed: number,
  ) => Handle & {
    count(keys: Uint32Array): Result<unknown>;
    settle(): number[];
    next(keys: Uint32Array): Result<Uint32Array>;
  };
  exactCounts(shares: number[], total: number): number[];
  partsOfGroups(shares: number[], keys: Uint32Array): Uint32Array;
  readOrder(
    files: number,
    share: { seed: number | undefined; index: number; count: number; byFile: boolean },
  ): Result<FileTurn[]>;
}
