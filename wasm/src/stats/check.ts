import { checkOptions, isObject } from "../base/check.js";
import { invalid, mustBe, TensorwireError } from "../base/errors.js";
import { namesIn } from "../base/flag-text.js";
import { checkText } from "../base/text.js";
import { allowancesOf, collectingShardFaults } from "../base/warnings.js";
import { withoutQueries } from "../base/words.js";
import { PAYLOADS } from "../engine/bindings.js";
import { call } from "../engine/runtime.js";
import type { RecordListing, Reference } from "../engine/stats-bindings.js";
import {
  maxRetriesOf,
  namesInExpression,
  pipelineOptions,
  pumpOptions,
} from "../read/pipeline/options.js";
import { declarationsOf } from "../read/declared.js";
import { openSource } from "../read/pipeline/open.js";
import { Workspace } from "../io/sort/workspace.js";
import type { Source } from "../base/types/source.js";
import type { Warning } from "../base/types/warning.js";
import { statisticsOf } from "./compute.js";
import { profileOf, reportedFiles } from "./profile.js";
import { Repeats } from "./repeats.js";
import { readIfJson, referenceFrom } from "./saved.js";
import type { CheckOptions, CheckReport } from "./types.js";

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

/** If the reference is data, its identities are added to `repeats`. */
async function readReference(
  against: CheckOptions["against"],
  options: CheckOptions,
  names: readonly string[],
  repeats: () => Repeats,
): Promise<{ reference?: Reference; isData?: true }> {
  const { signal, features } = options;
  if (against === undefined) return {};
  if (isObject(against) && ("version" in against || "features" in against))
    return { reference: referenceFrom(against, features) };
  let inputs = await openSource(against as Source, options, "reference");
  if (inputs.length === 1 && !inputs[0]!.records) {
    const found = await readIfJson(inputs[0]!, { maxRetries: maxRetriesOf(options), signal });
    if ("json" in found) return { reference: referenceFrom(found.json, features, inputs[0]!.name) };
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
  const statistics = await statisticsOf(inputs, whole, { names, add: repeats().addReference });
  return { reference: referenceFrom(statistics, features), isData: true };
}

/** Reads every record once, and says what is wrong with them, by themselves or against a reference. */
export function checkData(source: Source, options: CheckOptions = {}): Promise<CheckReport> {
  return runChecks(source, options);
}

export async function runChecks(
  source: Source,
  options: CheckOptions,
  listing?: RecordListing,
): Promise<CheckReport> {
  // The others are copied to each thread, which a source may not be.
  const { against, ...given } = checkOptions(options);
  const shardFaults: Warning[] = [];
  const rest = { ...given, ...collectingShardFaults(given, shardFaults) };
  const { maxDrift = 0.1, unique = false } = rest;
  pumpOptions(rest);
  pipelineOptions(rest, PAYLOADS);
  if (typeof maxDrift !== "number" || !(maxDrift >= 0 && maxDrift <= 1))
    throw mustBe("maxDrift", "a number from 0 to 1", maxDrift);
  if (typeof unique !== "boolean") throw mustBe("unique", "true or false", unique);
  const names = (namesIn(rest.uniqueBy, "uniqueBy") ?? []).map((name) =>
    checkText(name, "uniqueBy"),
  );
  const required = requiredIn(rest);
  const ignore = listOf(rest.ignore, "ignore");
  const ignoresOverlap = call((core) => core.isIgnored(ignore, "overlap", names.join(",")));
  const inputs = await openSource(source, rest);
  const workspace = new Workspace(rest.signal);
  try {
    let sorted: Repeats | undefined;
    const repeats = (): Repeats => (sorted ??= new Repeats(workspace));
    const { reference, isData } = await readReference(against, rest, names, repeats);
    const wantsDuplicates = unique || names.length > 0;
    if (reference && !isData && names.length > 0 && !ignoresOverlap)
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
      await declarationsOf(source, inputs, rest),
      workspace.resources,
      identity && repeats().add,
    );
    const tallies = await sorted?.find();
    const messages = (isDoubled: boolean): string[] =>
      shardFaults
        .filter(({ code }) => (code === "DOUBLED_FILES") === isDoubled)
        .map(({ message }) => withoutQueries(message));
    const outcome = {
      reference,
      maxDrift,
      ignore,
      keys: names,
      duplicates: wantsDuplicates ? tallies?.duplicates : undefined,
      overlap: tallies?.overlap,
      missingShards: messages(false),
      doubledFiles: messages(true),
    };
    const context = { files: reportedFiles(inputs), declared: [] };
    return ask((whole) => whole.findings(outcome, context)) as CheckReport;
  } finally {
    workspace.resources.release();
  }
}
