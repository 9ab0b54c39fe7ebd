// Globs, with the rule of Hadoop and Spark for which names are not data.

import { existsSync } from "node:fs";
import path from "node:path";

/** Dot files, markers such as _SUCCESS, and uploads in progress; but not a partition such as _id=1. */
export const isHidden = (name: string): boolean => /^\.|^_[^=]*$|\._COPYING_$/s.test(name);

/** The longest leading part that exists is taken as it is, whatever characters it has. */
export function splitPattern(name: string): { folder: string; pattern: string } {
  const parts = name.split(process.platform === "win32" ? /[\\/]/ : "/");
  const folderOf = (count: number): string =>
    count > 0 ? `${parts.slice(0, count).join("/")}/` : "./";
  let fixed = 0;
  while (fixed < parts.length - 1 && existsSync(folderOf(fixed + 1))) fixed++;
  // Parentheses are plain text, as in "copy (1)", unless they hold choices or follow an operator.
  const pattern = parts
    .slice(fixed)
    .join("/")
    .replace(/(?<![@!?+*\\])\(([^()|\\]*)\)/g, "\\($1\\)");
  return { folder: folderOf(fixed), pattern };
}

/**
 * The files and folders that match, or undefined if the name is no pattern. A wildcard matches no
 * hidden name, unless the pattern spells out how that name begins.
 */
export async function globMatches(name: string): Promise<string[] | undefined> {
  const { glob, isDynamicPattern } = await import("tinyglobby");
  const { folder, pattern } = splitPattern(name);
  if (!isDynamicPattern(pattern)) return undefined;
  const asked = pattern.match(/(?<=^|[/{,(|])[._][^/*?[{(,|)}\\]*/g) ?? [];
  const isWanted = (part: string): boolean =>
    !isHidden(part) || asked.some((beginning) => part.startsWith(beginning));
  const matches = await glob(pattern, { cwd: folder, onlyFiles: false, expandDirectories: false });
  return matches
    .filter((match) => match.split("/").every(isWanted))
    .map((match) => path.join(folder, match.replace(/\/$/, "")));
}
