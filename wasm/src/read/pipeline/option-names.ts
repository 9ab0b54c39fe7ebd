// A misspelled option would silently change the result, so one that no function has is an error.

import { checkOptions } from "../../base/check.js";
import { invalid } from "../../base/errors.js";
import { nearestName } from "../../engine/nearest.js";
import { TABLE_OPTIONS } from "./table-options.js";

/** Those of every function that reads a source. */
export const SOURCE_OPTIONS = `allow compression fetch headers maxDepth maxFeatureNames
  maxImpliedElements maxRecordBytes maxRetries onDamage onProgress onWarning signal splitBytes
  threads`.split(/\s+/);

/** One object may serve several readers, so each of them accepts all of these. */
const READER_OPTIONS = [
  ...SOURCE_OPTIONS,
  ...TABLE_OPTIONS,
  ...`abbreviate against background batchSize by dropRemainder features format from ignore limit
    maxBatchBytes maxDrift message payload proto raw require reuseBuffers schema select shard show
    shuffle skip sparse tensors top unique uniqueBy unordered where`.split(/\s+/),
];

/** For options of other readers that would choose other records than this one gives. */
export function refuseIgnored(options: object, reader: string, names: string[]): void {
  const name = names.find((one) => (options as Record<string, unknown>)[one]);
  if (name) throw invalid(`${reader} gives every record in order, and takes no option "${name}"`);
}

export function checkOptionNames(options: object, known: readonly string[] = READER_OPTIONS): void {
  const name = Object.keys(checkOptions(options)).find((key) => !known.includes(key));
  if (name === undefined) return;
  const meant =
    name === "seed" ? "shuffle: { seed }" : JSON.stringify(nearestName(name, known) ?? "");
  throw invalid(
    `there is no option ${JSON.stringify(name)}${meant === '""' ? "" : `; did you mean ${meant}?`}`,
  );
}
