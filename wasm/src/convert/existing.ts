// Files that are already where a conversion will write, and that say it is not the one that was meant.

import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import {
  baseName,
  entriesOf,
  fileInput,
  formatOf,
  identityOf,
  invalid,
  isHidden,
  lacksHeader,
  parseShard,
} from "#internal";
import { MANIFEST } from "./folder-layout.js";
import type { Job } from "./job.js";
import { isSharded, type Plan } from "./plan.js";

/** With the output left off a command line, the last input would be taken for it. */
export async function refuseForgottenInput(name: string, plan: Plan): Promise<void> {
  const { from, inputs } = plan;
  const stats = existsSync(name) ? statSync(name) : undefined;
  if (
    isSharded(plan) ? stats?.isDirectory() && entriesOf(name).length > 0 : !stats && /\*/.test(name)
  )
    throw invalid(
      `it is a ${stats ? "folder" : "pattern"}, and may be one of the inputs; name an output after it, or give --overwrite to use that name`,
      { file: name },
    );
  if (isSharded(plan) || !stats?.isFile() || (stats.size === 0 && !parseShard(name))) return;
  const isTfRecord = stats.size === 0 || !(await lacksHeader(fileInput(name), {}));
  const isNamedAlike =
    formatOf(name) === from || inputs.some((input) => extname(input.name ?? "") === extname(name));
  if (from === "tfrecord" || from === "events" ? isTfRecord : !isTfRecord && isNamedAlike)
    throw invalid(
      "it is in the inputs' format, and may be one of them; name an output after it, or give --overwrite to replace it",
      { file: name },
    );
}

/** The file of that name or a shard of that stem, however it is compressed. */
function fileAt(path: string): string | undefined {
  const [folder, own] = [dirname(path), baseName(basename(path))];
  const entry = entriesOf(folder).find((name) => baseName(name) === own);
  return entry && join(folder, entry);
}

/** For each part that is there under the pattern, one of its files; and whether the folder has anything else. */
function partsAt(pattern: string): { parts: Map<string, string>; hasOthers: boolean } {
  const [, folder = "", before = "", after = ""] =
    /^((?:.*?[/\\])??)([^/\\]*?)\{split\}([^/\\{]*)/s.exec(baseName(pattern)) ?? [];
  const names = entriesOf(folder || ".").filter((name) => !isHidden(name));
  const parts = new Map<string, string>();
  let hasOthers = false;
  for (const stem of new Set(names.map(baseName))) {
    const part = stem.slice(before.length, stem.length - after.length);
    const file = stem === before + part + after && fileAt(pattern.replaceAll("{split}", part));
    if (file) parts.set(part, file);
    else hasOthers = true;
  }
  return { parts, hasOthers };
}

/** A part of an earlier split that stays beside the new ones has some of their records. */
export async function refuseOldParts(pattern: string, plan: Plan, job: Job): Promise<void> {
  const { parts, hasOthers } = partsAt(pattern);
  const read = new Set(plan.protectedFiles.map(({ identity }) => identity));
  const isAlike = async (path: string): Promise<boolean> => {
    if (plan.to === "files") return entriesOf(path).includes(MANIFEST);
    if (identityOf(path) === undefined || read.has(identityOf(path))) return false;
    if (plan.to === "tfrecord") return !(await lacksHeader(fileInput(path), {}));
    return extname(baseName(path)) === extname(baseName(pattern).replaceAll("{split}", "x"));
  };
  const alike: [part: string, path: string][] = [];
  for (const part of parts) if (await isAlike(part[1])) alike.push(part);
  const old = alike.filter(([part]) => plan.parts.every(({ name }) => name !== part));
  // A test set that was held out may lie there too. It was an earlier split if it has one of the
  // new parts, or if the folder has nothing but parts.
  const wasSplit =
    old.length < alike.length || (old.length > 1 && old.length === parts.size && !hasOthers);
  if (old.length === 0 || !wasSplit) return;
  const files = old.map(([, path]) => path);
  const message = `the earlier part ${old.map(([part]) => part).join(", ")} (${files[0]}) would stay, and may have records of the new parts; remove it, or write to another folder`;
  job.warn({ code: "DOUBLED_FILES", message, files });
}
