// What the names of files mean, on a disk and in a bucket alike.

import { platform } from "../base/platform.js";
import type { Input, Listing } from "../types/io.js";

export const isBucket = (source: unknown): boolean =>
  (typeof source === "string" || source instanceof URL) &&
  /^(s3[an]?|gs):\/\//i.test(String(source));

/** As Hadoop and Spark have it: dot files, markers such as _SUCCESS, and uploads in progress; but not a partition such as _id=1. */
export const isHidden = (name: string, listing: Listing = "data"): boolean =>
  listing === "all" ? name.startsWith(".") : /^\.|^_[^=]*$|\._COPYING_$/s.test(name);

const COMPANION_EXTENSIONS =
  /\.(json|txt|idx|index|tfindex|pb|pbtxt|metadata|md|rst|csv|ya?ml|cff|py|ipynb|sh|log|crc|md5|sha\d+(sum)?)$/i;
const COMPANION_NAMES = /(^|[/\\])(LICEN[CS]E|COPYING|NOTICE|README|CITATION|(MD5|SHA\d+)SUMS)$/i;

/** Whether files of such a name often lie beside data. */
export const isCompanionName = (name: string): boolean =>
  COMPANION_EXTENSIONS.test(name) || COMPANION_NAMES.test(name);

export const TFDS_INFO = "dataset_info.json";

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

/** `FOLDER:train` names a split of a TFDS folder, and `FOLDER:train[:80%]+test` slices of some. */
export function parseFolderSplit(name: string): { folder: string; split: string } | undefined {
  const [, folder, split] =
    /^(.+?):([\w.-]+(?:\[[^\]/]*\])?(?: *\+ *[\w.-]+(?:\[[^\]/]*\])?)*)$/s.exec(name) ?? [];
  return folder === undefined ? undefined : { folder, split: split! };
}

/** The last part of a path or an address, and all before it. */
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
