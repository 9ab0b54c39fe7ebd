// From the command line's inputs to the library's sources.

import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SingleSource, Split } from "tensorwire";
import { plural } from "./format.js";
import { note, wrongCall } from "./terminal.js";

const SHARD = /^(.*)-(\d{5,})-of-(\d{5,})(.*)$/s;
const SHARD_SET = /^(.*)@(\d+)([^/\\]*)$/s;
const MISSING_SHARDS_NAMED = 5;

export const isAddress = (input: string): boolean => /^https?:\/\//i.test(input);

/** Hidden files, and markers such as _SUCCESS, which Hadoop and Spark also pass over. */
const isHidden = (name: string): boolean => /^[._]/.test(name);

function filesIn(folder: string): string[] {
  const paths = readdirSync(folder)
    .filter((name) => !isHidden(name))
    .sort()
    .map((name) => join(folder, name));
  return paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? filesIn(path) : [path],
  );
}

/** `train@4` is train-00000-of-00004 and so on; `train@4.gz` has that ending. */
function shardSet(input: string): string[] {
  const [, stem, count, ending] = SHARD_SET.exec(input) ?? [];
  const folder = dirname(input);
  if (stem === undefined || !existsSync(folder)) return [];
  const prefix = basename(`${stem}@`).slice(0, -1);
  const belongs = (name: string): boolean => {
    const shard = SHARD.exec(name);
    return (
      shard?.[1] === prefix &&
      Number(shard[3]) === Number(count) &&
      (ending === "" || shard[4] === ending)
    );
  };
  return filesIn(folder).filter(
    (path) => dirname(path) === join(folder) && belongs(basename(path)),
  );
}

async function expand(input: string): Promise<string[]> {
  if (existsSync(input)) {
    const files = statSync(input).isDirectory() ? filesIn(input) : [input];
    if (files.length === 0) throw wrongCall(`${input}: the folder has no files`);
    return files;
  }
  const shards = shardSet(input);
  if (shards.length > 0) return shards;
  const { glob, isDynamicPattern } = await import("tinyglobby");
  if (!isDynamicPattern(input)) throw wrongCall(`${input}: no such file or folder`);
  const matches = await glob(input, { absolute: input.startsWith("/"), expandDirectories: false });
  if (matches.length === 0) throw wrongCall(`${input}: no file matches`);
  return matches.sort();
}

/** Warns of shards that are not among `paths`. One shard that is named alone is taken as meant. */
function warnOfMissingShards(paths: string[], namedAlone: Set<string>): void {
  const sets = new Map<string, RegExpExecArray[]>();
  for (const path of paths) {
    const shard = SHARD.exec(path);
    const key = JSON.stringify([shard?.[1], shard?.[3], shard?.[4]]);
    if (shard) (sets.get(key) ?? sets.set(key, []).get(key)!).push(shard);
  }
  for (const shards of sets.values()) {
    const [path, stem, , count, ending] = shards[0]!;
    if (shards.length === 1 && namedAlone.has(path)) continue;
    const present = new Set(shards.map((shard) => Number(shard[2])));
    const missing: string[] = [];
    for (let i = 0; i < Number(count) && missing.length < MISSING_SHARDS_NAMED; i++) {
      const name = `${stem}-${String(i).padStart(count!.length, "0")}-of-${count}${ending}`;
      if (!present.has(i)) missing.push(name);
    }
    const total = Number(count) - present.size;
    const more = total > missing.length ? ", …" : "";
    if (total > 0) note(`warning: ${plural(total, "shard")} missing: ${missing.join(", ")}${more}`);
  }
}

function parseSplit(line: string): Split {
  try {
    return JSON.parse(line) as Split;
  } catch {
    throw wrongCall(`${line}: this is not a line that split printed`);
  }
}

export async function resolveInputs(inputs: string[]): Promise<SingleSource[]> {
  const sources: SingleSource[] = [];
  for (const input of inputs) {
    if (input === "-") {
      sources.push(Object.assign(process.stdin, { path: "standard input" }));
    } else if (isAddress(input)) {
      sources.push(input);
    } else if (input.startsWith('{"file"') && !existsSync(input)) {
      sources.push(parseSplit(input));
    } else {
      const files = await expand(input).catch((error: NodeJS.ErrnoException) => {
        throw error.syscall ? wrongCall(error.message) : error;
      });
      for (const file of files) sources.push(file);
    }
  }
  warnOfMissingShards(
    sources.filter((source) => typeof source === "string"),
    new Set(inputs),
  );
  return sources;
}
