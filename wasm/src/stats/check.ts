import { checkOptions, isObject } from "../base/check.js";
import { invalid, mustBe, TensorwireError } from "../base/errors.js";
import { namesIn } from "../base/flag-text.js";
import { checkText } from "../base/text.js";
import { allowancesOf, collectingShardFaults } from "../base/warnings.js";
import { withoutQueries } from "../base/words.js";
import { PAYLOADS } from "../engine/bindings.js";
import type { CoreReference, Listing } from "../engine/stats-bindings.js";
import {
  maxRetriesOf,
  namesInExpression,
  pipelineOptions,
  pumpOptions,
} from "../pipeline/options.js";
import { openSource } from "../pipeline/open.js";
import { Workspace } from "../sort/workspace.js";
import type { Source } from "../types/source.js";
import type { Warning } from "../types/warning.js";
import { statisticsOf } from "./compute.js";
import { placesIn, profileOf } from "./profile.js";
import { Repeats } from "./repeats.js";
import { readIfJson, referenceFrom } from "./saved.js";
import { type CheckOptions, type CheckReport, CHECKS, type Finding } from "./types.js";

/** Commas do not divide these, since expressions have their own. */
function listOf(value: unknown, what: string): string[] {
  const items: unknown[] = Array.isArray(value)
    ? [...(value as unknown[])]
    : value === undefined
      ? []
      : [value];
  if (items.every((item) => typeof item === "string")) return items;
  throw mustBe(what, "a string or an array of them", value);
}

function requiredIn(options: CheckOptions): string[] {
  const required = listOf(options.require, "require");
  for (const where of required) {
    try {
      namesInExpression({ ...options, where });
    } catch (error) {
      if (!(error instanceof TensorwireError)) throw error;
      throw invalid(`require ${JSON.stringify(where)}: ${error.reason}`);
    }
  }
  return required;
}

/** Any other comma is part of a name. */
const BEFORE_A_CHECK = new RegExp(`,\\s*(?=(?:${CHECKS.join("|")})(?:[:,]|$))`, "i");

function ignoredIn({
  ignore,
}: CheckOptions): (finding: Pick<Finding, "check" | "feature">) => boolean {
  const rules = listOf(ignore, "ignore")
    .flatMap((text) => text.split(BEFORE_A_CHECK))
    .map((rule) => {
      const [name, ...rest] = rule.split(":");
      const check = CHECKS.find((one) => one.toLowerCase() === name!.trim().toLowerCase());
      if (!check)
        throw mustBe(
          "ignore",
          `CHECK or CHECK:FEATURE, where the checks are ${CHECKS.join(", ")}`,
          rule,
        );
      return { check, feature: rest.length > 0 ? rest.join(":") : undefined };
    });
  return (found) =>
    rules.some(
      ({ check, feature }) => check === found.check && (feature ?? found.feature) === found.feature,
    );
}

/** The reference's features. If it is data, its identities are added to `repeats`. */
async function readReference(
  against: CheckOptions["against"],
  options: CheckOptions,
  names: readonly string[],
  repeats: () => Repeats,
): Promise<{ features?: CoreReference[]; isData?: true }> {
  const { signal } = options;
  if (against === undefined) return {};
  if (isObject(against) && ("version" in against || "features" in against))
    return { features: referenceFrom(against) };
  let inputs = await openSource(against as Source, options, "reference");
  if (inputs.length === 1 && !inputs[0]!.records) {
    const found = await readIfJson(inputs[0]!, { maxRetries: maxRetriesOf(options), signal });
    if ("json" in found) return { features: referenceFrom(found.json, inputs[0]!.name) };
    inputs = [found.data];
  }
  const whole = {
    ...options,
    where: undefined,
    skip: undefined,
    limit: undefined,
    by: undefined,
    top: 0,
    // The data may have a selected feature that the reference lacks, which is a finding.
    allow: [...allowancesOf(options), "unknown-features" as const],
  };
  return {
    features: referenceFrom(
      await statisticsOf(inputs, whole, { names, add: repeats().addReference }),
    ),
    isData: true,
  };
}

function repeatMessage(check: "duplicate" | "overlap", names: readonly string[]): string {
  const same =
    names.length > 0
      ? `has the same ${names.map((name) => JSON.stringify(name)).join(" and ")} as`
      : "is the same as";
  if (check === "overlap")
    return `The record ${same} one of the reference. If one set is to test what the other trains, take it out of one of them.`;
  return `The record ${same} an earlier one. Keep only the first of each with convert --unique${names.length > 0 ? "-by" : ""}.`;
}

/** Reads every record once, and says what is wrong with them, by themselves or against a reference. */
export function checkData(source: Source, options: CheckOptions = {}): Promise<CheckReport> {
  return runChecks(source, options);
}

export async function runChecks(
  source: Source,
  options: CheckOptions,
  listing?: Listing,
): Promise<CheckReport> {
  // The others are copied to each thread, which a source may not be.
  const { against, ...given } = checkOptions(options);
  const shardFaults: Warning[] = [];
  const rest = { ...given, ...collectingShardFaults(given, shardFaults) };
  const { maxDrift = 0.1, unique = false, features: selected } = rest;
  pumpOptions(rest);
  pipelineOptions(rest, PAYLOADS);
  if (typeof maxDrift !== "number" || !(maxDrift >= 0 && maxDrift <= 1))
    throw mustBe("maxDrift", "a number from 0 to 1", maxDrift);
  if (typeof unique !== "boolean") throw mustBe("unique", "true or false", unique);
  const names = (namesIn(rest.uniqueBy, "uniqueBy") ?? []).map((name) =>
    checkText(name, "uniqueBy"),
  );
  const required = requiredIn(rest);
  const isIgnored = ignoredIn(rest);
  const inputs = await openSource(source, rest);
  const placeOf = placesIn(inputs);
  const workspace = new Workspace(rest.signal);
  try {
    let sorted: Repeats | undefined;
    const repeats = (): Repeats => (sorted ??= new Repeats(workspace));
    const { features, isData } = await readReference(against, rest, names, repeats);
    const reference = features?.filter(({ name }) => selected?.includes(name) ?? true);
    const wantsDuplicates = unique || names.length > 0;
    const overlap = { check: "overlap", feature: names.join(",") } as const;
    if (features && !isData && names.length > 0 && !isIgnored(overlap))
      throw invalid(
        "saved statistics have no keys, so overlap cannot be checked; give the data itself as the reference, or --ignore overlap",
      );
    const identity = wantsDuplicates || isData ? names : undefined;
    const profile = {
      values: reference !== undefined,
      checks: { required, reference, listing },
      identity,
    };
    const ask = await profileOf(
      inputs,
      { ...rest, profile },
      workspace.resources,
      identity && repeats().add,
    );
    const all = ask((whole) => whole.findings(reference ?? [], maxDrift)).map(
      ({ check, feature, count, records, message }): Finding => ({
        check: CHECKS[check]!,
        feature: feature || null,
        count,
        records: records.map(placeOf),
        message,
      }),
    );
    const { records } = ask((whole) => whole.totals());
    if (records === 0 && reference?.length) {
      const message =
        "There are no records, though the reference has some. Find why none were written or kept.";
      all.push({ check: "missing", feature: null, count: 0, records: [], message });
    }
    const tallies = await sorted?.find();
    for (const check of wantsDuplicates
      ? (["duplicate", "overlap"] as const)
      : (["overlap"] as const)) {
      const tally = tallies?.[check];
      if (!tally?.count) continue;
      const feature = names.length > 0 ? names.join(",") : null;
      all.push({
        check,
        feature,
        count: tally.count,
        records: tally.first().map(placeOf),
        message: repeatMessage(check, names),
      });
    }
    for (const fault of shardFaults) {
      const advice =
        fault.code === "DOUBLED_FILES"
          ? "If that is meant, give --allow doubled-files."
          : "Fetch or write the data again; if a part is meant, give --allow missing-shards.";
      const message = `${withoutQueries(fault.message)}. ${advice}`;
      all.push({ check: "shards", feature: null, count: 0, records: [], message });
    }
    const findings = all.filter((finding) => !isIgnored(finding));
    return { ok: findings.length === 0, records, findings };
  } finally {
    workspace.resources.release();
  }
}
