// What an output may replace, and what may lie beside it. Files are compared, not names, so links
// and redirections count too.

import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { invalid, ioError } from "../base/errors.js";
import { warningListener } from "../base/warnings.js";
import { isCompanionName } from "../io/names.js";
import { baseName, copiesAmong, parseShard, setName } from "../io/shards.js";
import type { Input, OutputRules } from "../types/io.js";
import { identityOf } from "./identity.js";
import { shardsOf } from "./names.js";

type Read = Pick<Input, "name" | "identity">;

function refuseAny(inputs: readonly Read[], targets: (string | number)[], fate: string): void {
  const identities = new Set(targets.map(identityOf));
  const input = inputs.find(({ identity }) => identity !== undefined && identities.has(identity));
  if (input) throw invalid(`${input.name} is an input, and ${fate}`);
}

export function refuseStandardOutputAmong(inputs: readonly Read[]): void {
  refuseAny(inputs, [1], "would be overwritten by standard output, which is the same file");
}

/** Of shards it covers all with that stem, since their number may not be known yet. */
export function refuseOverwrite(inputs: readonly Read[], path: string, rules: OutputRules): void {
  try {
    const shards = rules.shards || rules.overwrite ? shardsOf(path) : [];
    const names = shards.filter(({ ending }) => ending === "").map(({ name }) => name);
    refuseAny(inputs, rules.shards ? names : [path, ...names], "would be overwritten");
  } catch (cause) {
    throw ioError(cause, path);
  }
}

/** Nothing if the folder is not there yet, or is open for writing alone. */
export function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The files that a reader of the folder would get besides the output, and that have its stem. */
function copiesBeside(path: string, { shards }: OutputRules): string[] {
  const [folder, own] = [dirname(path), basename(path)];
  const ownShard = shards ? undefined : parseShard(own);
  const isCopy = (entry: string): boolean => {
    const shard = parseShard(entry);
    if (entry === own) return Boolean(shards);
    if (baseName(entry) !== baseName(shards ? `${own}-00000-of-00001` : own)) return false;
    if (!shard) return Boolean(shards ?? ownShard);
    if (isCompanionName(entry) || entry.endsWith("._COPYING_")) return false;
    // A set may be written a shard at a time.
    return setName(shard) !== (ownShard ? setName(ownShard) : `${own}@${shards}`);
  };
  return entriesOf(folder)
    .filter(isCopy)
    .map((entry) => join(folder, entry))
    .filter((file) => identityOf(file) !== undefined);
}

/** The earlier shards that the output replaces. Fails if any file would stay beside it and repeat its records. */
export function replacedShards(path: string, rules: OutputRules): string[] {
  const copies = copiesBeside(path, rules);
  const isOldShard = (file: string): boolean => {
    const shard = parseShard(basename(file));
    return shard?.stem === basename(path) && shard.ending === "";
  };
  const staying = copies.filter((file) => !rules.overwrite || !isOldShard(file));
  if (staying.length > 0) {
    const advice = staying.every(isOldShard)
      ? "--overwrite replaces it"
      : "remove it, or choose another name";
    const message = `${copiesAmong(staying).join(" and ")} would stay beside the new ${path}, and a reader of the folder would get the records of both; ${advice}`;
    warningListener(rules)({ code: "DOUBLED_FILES", message, files: staying.slice(0, 1000) });
  }
  return rules.overwrite ? copies.filter(isOldShard) : [];
}
