// The one place that turns a name into files: a path, a folder, a shard set or a glob.

import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { invalid, ioError, TensorwireError } from "../base/errors.js";
import { groupBy } from "../base/names.js";
import { streamInput } from "../io/chunks.js";
import { parseShard, setName, type Shard } from "../io/shards.js";
import type { Input, Listing } from "../types/io.js";
import { globMatches, isHidden, splitPattern } from "./glob.js";
import { identityIn } from "./identity.js";
import { fileInput, pathOf } from "./input.js";

const SHARD_SET = /^(.*)@(\d+)([^/\\]*)$/s;

/** The file itself, or every file under the folder that is not hidden, in name order. */
function filesAt(name: string, listing: Listing, above: readonly string[] = []): string[] {
  const stats = statSync(name, { bigint: true, throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [name];
  if (above.includes(identityIn(stats)))
    throw new TensorwireError("IO", "it links back to a folder that holds it", { file: name });
  return readdirSync(name)
    .filter((entry) => (listing === "media" ? !entry.startsWith(".") : !isHidden(entry)))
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

/** `train@4` is train-00000-of-00004 and so on, with any one ending; `train@4.gz` has that ending. */
function shardSet(name: string): string[] {
  const [, stem, count, ending] = SHARD_SET.exec(name) ?? [];
  if (stem === undefined) return [];
  const shards = shardsOf(stem).filter(
    (shard) => shard.count === Number(count) && (ending === "" || shard.ending === ending),
  );
  const sets = groupBy(shards, setName).map(([first]) => first!);
  if (sets.length < 2) return shards.map((shard) => shard.name);
  const endings = sets.map((set) => (set.ending ? JSON.stringify(set.ending) : "none"));
  const choices = sets.map((set) =>
    set.ending ? setName(set) : `'${set.stem}-*-of-${set.name.slice(-set.width)}'`,
  );
  const reason = `its shards have ${sets.length} endings, ${endings.join(" and ")}, and would be read as many times; name one set, as ${choices.join(" or ")}`;
  throw invalid(reason, { file: name });
}

async function filesNamed(
  name: string,
  listing: Listing,
): Promise<{ files: string[]; root: string }> {
  const orFail = (files: string[], reason: string): string[] => {
    if (files.length === 0) throw new TensorwireError("IO", reason, { file: name });
    return files;
  };
  if (existsSync(name))
    return { files: orFail(filesAt(name, listing), "the folder has no files"), root: name };
  const shards = shardSet(name);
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
    const { files, root } = await filesNamed((given = pathOf(name)), listing);
    return files.map((file) =>
      Object.assign(
        fileInput(file),
        file === given ? { source: name } : { source: file, listed: true, root },
      ),
    );
  } catch (cause) {
    throw ioError(cause, (cause as NodeJS.ErrnoException).path ?? given);
  }
}

/**
 * The parts of each input's path below the folder that was named or, if several things were named,
 * below the one that holds them all. What is not a file on the disk has none.
 */
export function relativeNames(inputs: readonly Input[]): string[][] {
  const partsOf = (name: string): string[] => path.resolve(name).split(path.sep).filter(Boolean);
  const onDisk = inputs.filter((input) => input.path !== undefined);
  const roots = [...new Set(onDisk.map((input) => input.root ?? path.dirname(input.path!)))].map(
    partsOf,
  );
  let shared = 0;
  while (
    roots.length > 0 &&
    roots.every((root) => shared < root.length && root[shared] === roots[0]![shared])
  )
    shared++;
  return inputs.map((input) => (input.path === undefined ? [] : partsOf(input.path).slice(shared)));
}
