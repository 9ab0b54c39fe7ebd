import { existsSync } from "node:fs";
import path from "node:path";
import { asPattern, visibleTo } from "../file-names.js";

/** The longest leading part that exists is taken as it is, whatever characters it has. */
export function splitPattern(name: string): { folder: string; pattern: string } {
  const parts = name.split(process.platform === "win32" ? /[\\/]/ : "/");
  const folderOf = (count: number): string =>
    count > 0 ? `${parts.slice(0, count).join("/")}/` : "./";
  let fixed = 0;
  while (fixed < parts.length - 1 && existsSync(folderOf(fixed + 1))) fixed++;
  return { folder: folderOf(fixed), pattern: asPattern(parts.slice(fixed).join("/")) };
}

/** The files and folders that match, or undefined if the name is no pattern. */
export async function globMatches(name: string): Promise<string[] | undefined> {
  const { glob, isDynamicPattern } = await import("tinyglobby");
  const { folder, pattern } = splitPattern(name);
  if (!isDynamicPattern(pattern)) return undefined;
  const matches = await glob(pattern, { cwd: folder, onlyFiles: false, expandDirectories: false });
  return matches
    .filter(visibleTo(pattern))
    .map((match) => path.join(folder, match.replace(/\/$/, "")));
}
