// What an output may replace, and what may lie beside it. Files are compared, not names, so links
// and redirections count too.

import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { invalid, ioError } from "../../base/errors.js";
import { warningListener } from "../../base/warnings.js";
import { call } from "../../engine/runtime.js";
import { toWarning } from "../file-names.js";
import type { Input, OutputRules } from "../../base/types/io.js";
import { identityOf } from "./identity.js";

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
    const names = (rules.shards || rules.overwrite ? filesBeside(path) : []).filter((file) =>
      call((core) => core.isShardOf(file, path)),
    );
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

const filesBeside = (path: string): string[] =>
  entriesOf(dirname(path)).map((entry) => join(dirname(path), entry));

/** The earlier shards that the output replaces. Fails if any file would stay beside it and repeat its records. */
export function replacedShards(path: string, rules: OutputRules): string[] {
  const { shards = 0, overwrite = false } = rules;
  const copies = call((core) =>
    core.copiesBeside(path, shards === "some" ? -1 : shards, filesBeside(path)),
  ).filter((file) => identityOf(file) !== undefined);
  const { replaced, staying } = call((core) => core.replacementOf(path, copies, overwrite));
  if (staying) warningListener(rules)(toWarning(staying));
  return replaced;
}
