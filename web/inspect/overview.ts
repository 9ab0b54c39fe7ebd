// The findings of `check` in terms of rows, and a second data set to compare with.

import { asSource, readIfJson, referenceFrom, runChecks } from "#internal";
import { type CheckName, computeStats, type Finding, type Statistics } from "tensorwire";
import { openRequest, type Picked, pickedInputs } from "./opening.js";
import { SKIPPING } from "./row-index.js";
import type { Pass, Watch } from "./subset.js";

/** One of a data set's findings. The number tells apart those with the same check and feature. */
export type FindingKey = [check: CheckName, feature: string | null, number: number];

export interface RowFinding extends Omit<Finding, "records"> {
  key: FindingKey;
  /** The first few. */
  rows: number[];
}

export interface Comparison {
  name: string;
  statistics: Statistics;
  /** Of damage that was skipped, and of missing shards. */
  warnings: string[];
}

/** `files` are a data set, or one file of saved statistics. */
export async function comparisonWith(files: Picked[], watch: Watch): Promise<Comparison> {
  const { name } = files[0]!;
  if (files.length === 1) {
    const [input] = await pickedInputs(files);
    const found = await readIfJson(input!, { maxRetries: 2, signal: watch.signal });
    if ("json" in found) {
      referenceFrom(found.json, undefined, name); // Fails unless these are sound statistics.
      return { name, statistics: JSON.parse(found.json) as Statistics, warnings: [] };
    }
  }
  const { inputs, warnings } = await openRequest({ files });
  let damage = 0;
  const statistics = await computeStats(asSource(inputs), { ...watch, onDamage: () => damage++ });
  return {
    name: inputs.length > 1 ? `${inputs[0]!.name} and ${inputs.length - 1} more` : inputs[0]!.name!,
    statistics,
    warnings:
      damage > 0 ? [...warnings, `Damage was skipped in ${damage} of its places.`] : warnings,
  };
}

export async function findingsOf(
  { inputs, options, rowOf }: Pass,
  against: Comparison | undefined,
  watch: Watch,
  listing?: { feature: string; most: number },
): Promise<RowFinding[]> {
  const settings = { ...SKIPPING, ...options, ...watch, against: against?.statistics };
  const { findings } = await runChecks(asSource(inputs), settings, listing);
  let number = 0;
  return findings.map(({ records, ...found }, i) => {
    const { check, feature } = found;
    number =
      check === findings[i - 1]?.check && feature === findings[i - 1]!.feature ? number + 1 : 0;
    return { ...found, key: [check, feature, number], rows: records.map((place) => rowOf(place)!) };
  });
}

/** All the rows that have the finding. Past the first few, that takes a pass which lists them. */
export async function rowsWith(
  key: FindingKey,
  known: RowFinding[],
  ...[pass, against, watch]: Parameters<typeof findingsOf>
): Promise<number[]> {
  const among = (findings: RowFinding[]): RowFinding | undefined =>
    findings.find((one) => JSON.stringify(one.key) === JSON.stringify(key));
  const found = among(known);
  if (!found) throw new Error("The data no longer has this finding.");
  if (found.rows.length === found.count) return found.rows;
  return among(
    await findingsOf(pass, against, watch, { feature: found.feature ?? "", most: found.count }),
  )!.rows;
}
