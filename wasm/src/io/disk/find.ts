// The one place that turns a name into files: a path, a folder, a shard set or a glob.

import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { ioError, TensorwireError } from "../../base/errors.js";
import { bytesInput, streamInput } from "../chunks.js";
import { folderAndFile, isHidden, parseFolderSplit, shardSet, TFDS_INFO } from "../file-names.js";
import type { Input, Listing } from "../../base/types/io.js";
import { globMatches, splitPattern } from "./glob.js";
import { identityIn, identityOf } from "./identity.js";
import { fileInput, pathOf } from "./input.js";

/** The file itself, or every file under the folder, in name order. Hidden ones are left out, or added to `hidden` if metadata may list them. */
function filesAt(
  name: string,
  listing: Listing,
  hidden: Set<string>,
  above: readonly string[] = [],
): string[] {
  const stats = statSync(name, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [name];
  if (above.includes(identityIn(stats)))
    throw new TensorwireError("IO", "it links back to a folder that holds it", { file: name });
  const entries = readdirSync(name).sort();
  const hasMetadata = entries.includes(TFDS_INFO);
  return entries.flatMap((entry) => {
    const file = path.join(name, entry);
    if (!isHidden(entry, listing))
      return filesAt(file, listing, hidden, [...above, identityIn(stats)]);
    if (!hasMetadata || identityOf(file) === undefined) return [];
    hidden.add(file);
    return file;
  });
}

/** A link that leads nowhere is an error only once it is known to be wanted. */
function listedInput(name: string): Input {
  try {
    return fileInput(name);
  } catch (error) {
    if (existsSync(name) || !lstatSync(name, { throwIfNoEntry: false })) throw error;
    return { ...bytesInput(new Uint8Array(0), name), isBrokenLink: true };
  }
}

function filesBeside(name: string): string[] {
  const [folder] = folderAndFile(name);
  if (!statSync(folder || ".", { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder || ".")
    .sort()
    .map((entry) => folder + entry);
}

async function filesNamed(
  name: string,
  listing: Listing,
  hidden: Set<string>,
): Promise<{ files: string[]; root: string; split?: string }> {
  const orFail = (files: string[], reason: string): string[] => {
    if (files.length === 0) throw new TensorwireError("IO", reason, { file: name });
    return files;
  };
  if (existsSync(name))
    return { files: orFail(filesAt(name, listing, hidden), "the folder has no files"), root: name };
  const named = parseFolderSplit(name);
  if (named && statSync(named.folder, { throwIfNoEntry: false })?.isDirectory())
    return { ...(await filesNamed(named.folder, listing, hidden)), split: named.split };
  const shards = (await shardSet(name, filesBeside)).map((file) => path.normalize(file));
  if (shards.length > 0) return { files: shards, root: path.dirname(name) };
  const matches = await globMatches(name);
  if (!matches) return { files: [name], root: name }; // Opening it says what is wrong.
  // A pattern with ** matches both a folder and what is in it.
  const files = new Set(matches.flatMap((match) => filesAt(match, listing, hidden)));
  // TFDS's metadata says how long the shards are and which split each is of, even if it does not match.
  const shardFolders = [...files]
    .filter((file) => /\.tfrecord-\d/.test(file))
    .map((file) => path.dirname(file));
  for (const info of [...new Set(shardFolders)].map((folder) => path.join(folder, TFDS_INFO))) {
    if (files.has(info) || !existsSync(info)) continue;
    files.add(info);
    hidden.add(info);
  }
  return { files: orFail([...files].sort(), "no file matches"), root: splitPattern(name).folder };
}

/** A path that exists wins over every other reading of the name. */
export async function inputsNamed(name: string | URL, listing: Listing): Promise<Input[]> {
  if (name === "-" && !existsSync(name)) return [streamInput(process.stdin, "standard input")];
  let given: string | undefined;
  try {
    const hidden = new Set<string>();
    const { files, ...found } = await filesNamed((given = pathOf(name)), listing, hidden);
    const lacks = (file: string): boolean => !existsSync(file);
    const listed = { ...found, name: given, hidden, lacks, hasFolder: existsSync };
    return files.map((file) =>
      file === given
        ? Object.assign(fileInput(file), { source: name })
        : Object.assign(listedInput(file), { source: file, listed }),
    );
  } catch (cause) {
    throw ioError(cause, (cause as NodeJS.ErrnoException).path ?? given);
  }
}
