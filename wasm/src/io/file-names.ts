// The names of files, on a disk and in a bucket alike. What they mean is the core's to say
// (core/dataset/file_names.h and shards.h); globs and URLs are the host's.

import { platform } from "../base/platform.js";
import { type CoreWarning, WARNING_CODES } from "../engine/dataset-bindings.js";
import { call, callAbout } from "../engine/runtime.js";
import type { Input, Listing } from "../base/types/io.js";
import type { Warning } from "../base/types/warning.js";

export const isBucket = (source: unknown): boolean =>
  (typeof source === "string" || source instanceof URL) &&
  /^(s3[an]?|gs):\/\//i.test(String(source));

export const TFDS_INFO = "dataset_info.json";

export const toWarning = (warning: CoreWarning): Warning => ({
  ...warning,
  code: WARNING_CODES[warning.code]!,
});

/** Whether a search skips this part of a path. */
export const isHidden = (name: string, listing: Listing = "data"): boolean =>
  call((core) => core.isHidden(name, listing === "all"));

/** Whether files of such a name often lie beside data. */
export const isCompanionName = (name: string): boolean =>
  call((core) => core.isCompanionName(name));

/** Of a name such as train-00001-of-00004.gz. */
export const parseShard = (name: string): { stem: string; extension: string } | undefined =>
  call((core) => core.parseShard(name, false));

export const shardName = (path: string, index: number, count: number, isTable = false): string =>
  call((core) => core.shardName(path, index, count, isTable));

/** What two copies of one data set have in common, even if one is compressed or is a single file. */
export const baseName = (name: string): string => call((core) => core.baseName(name));

/** `FOLDER:train` names a split of a TFDS folder, and `FOLDER:train[:80%]+test` slices of some. */
export const parseFolderSplit = (name: string): { folder: string; split: string } | undefined =>
  call((core) => core.parseFolderSplit(name));

/** The files of a set such as `train@4`. `list` must give at least those that begin with its stem. */
export async function shardSet(
  name: string,
  list: (stem: string) => string[] | Promise<string[]>,
): Promise<string[]> {
  const set = call((core) => core.parseShard(name, true));
  const files = set ? await list(set.stem) : [];
  return callAbout(name, (core) => core.shardsOfSet(name, files));
}

/** For a file that was read to its end with no damage. A file that was cut between two records has none. */
export function wrongLength(
  { name, expectedRecords }: Input,
  records: number,
): Warning | undefined {
  if (records === (expectedRecords ?? records)) return undefined;
  return toWarning(call((core) => core.wrongLength(name!, records, expectedRecords!)));
}

/** Parentheses are plain text, as in "copy (1)", unless they hold choices or follow an operator. */
export const asPattern = (text: string): string =>
  text.replace(/(?<![@!?+*\\])\(([^()|\\]*)\)/g, "\\($1\\)");

/** A wildcard matches no hidden name, unless the pattern spells out how that name begins. */
export function visibleTo(pattern: string): (match: string) => boolean {
  const asked = pattern.match(/(?<=^|[/{,(|])[._][^/*?[{(,|)}\\]*/g) ?? [];
  return (match) =>
    match
      .split("/")
      .every((part) => !isHidden(part) || asked.some((beginning) => part.startsWith(beginning)));
}

/** The last part of a path or a URL, and all before it. */
export function folderAndFile(name: string): [folder: string, file: string] {
  const at = name.search(/[^/\\]*$/);
  return [name.slice(0, at), name.slice(at)];
}

/**
 * The parts of each input's path below the folder that was named or, if several things were named,
 * below the one that holds them all. What is in no folder, such as a stream, has none.
 */
export function relativeNames(inputs: readonly Input[]): string[][] {
  const partsOf = (name: string): string[] =>
    isBucket(name) || !platform.files
      ? name.split("/").filter(Boolean)
      : platform.files.partsOf(name);
  const isPlaced = ({ path, name, listed }: Input): boolean =>
    (path ?? listed) !== undefined || isBucket(name);
  const roots = [
    ...new Set(
      inputs.filter(isPlaced).map(({ listed, name }) => listed?.root ?? folderAndFile(name!)[0]),
    ),
  ].map(partsOf);
  let shared = 0;
  while (
    roots.length > 0 &&
    roots.every((root) => shared < root.length && root[shared] === roots[0]![shared])
  )
    shared++;
  return inputs.map((input) => (isPlaced(input) ? partsOf(input.name!).slice(shared) : []));
}
