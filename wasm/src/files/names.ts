// The one place that turns a name into files: a path, a folder, a shard set or a glob.

import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { ioError, TensorwireError } from "../base/errors.js";
import { streamInput } from "../io/chunks.js";
import { isHidden, parseFolderSplit } from "../io/names.js";
import { parseShard, type Shard, shardSet } from "../io/shards.js";
import type { Input, Listing } from "../types/io.js";
import { globMatches, splitPattern } from "./glob.js";
import { identityIn } from "./identity.js";
import { fileInput, pathOf } from "./input.js";

/** The file itself, or every file under the folder that is not hidden, in name order. */
function filesAt(name: string, listing: Listing, above: readonly string[] = []): string[] {
  const stats = statSync(name, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [name];
  if (above.includes(identityIn(stats)))
    throw new TensorwireError("IO", "it links back to a folder that holds it", { file: name });
  return readdirSync(name)
    .filter((entry) => !isHidden(entry, listing))
    .sort()
    .flatMap((entry) => filesAt(path.join(name, entry), listing, [...above, identityIn(stats)]));
}

/** The shards on the disk that have this stem, whatever their count and ending. */
export function shardsOf(stem: string): Shard[] {
  const { dir, base } = path.parse(`${stem}@`);
  if (!statSync(dir || ".", { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir || ".")
    .filter((entry) => `${parseShard(entry)?.stem}@` === base && !entry.endsWith("._COPYING_"))
    .sort()
    .map((entry) => parseShard(path.join(dir, entry))!);
}

async function filesNamed(
  name: string,
  listing: Listing,
): Promise<{ files: string[]; root: string; split?: string }> {
  const orFail = (files: string[], reason: string): string[] => {
    if (files.length === 0) throw new TensorwireError("IO", reason, { file: name });
    return files;
  };
  if (existsSync(name))
    return { files: orFail(filesAt(name, listing), "the folder has no files"), root: name };
  const named = parseFolderSplit(name);
  if (named && statSync(named.folder, { throwIfNoEntry: false })?.isDirectory())
    return { ...(await filesNamed(named.folder, listing)), split: named.split };
  const shards = await shardSet(name, shardsOf);
  if (shards.length > 0) return { files: shards, root: path.dirname(name) };
  const matches = await globMatches(name);
  if (!matches) return { files: [name], root: name }; // Opening it says what is wrong.
  // A pattern with ** matches both a folder and what is in it.
  const files = new Set(matches.flatMap((match) => filesAt(match, listing)));
  return { files: orFail([...files].sort(), "no file matches"), root: splitPattern(name).folder };
}

/** A path that exists wins over every other reading of the name. */
export async function inputsNamed(name: string | URL, listing: Listing): Promise<Input[]> {
  if (name === "-" && !existsSync(name)) return [streamInput(process.stdin, "standard input")];
  let given: string | undefined;
  try {
    const { files, ...found } = await filesNamed((given = pathOf(name)), listing);
    const listed = { ...found, name: given, lacks: (file: string) => !existsSync(file) };
    return files.map((file) =>
      Object.assign(fileInput(file), file === given ? { source: name } : { source: file, listed }),
    );
  } catch (cause) {
    throw ioError(cause, (cause as NodeJS.ErrnoException).path ?? given);
  }
}
