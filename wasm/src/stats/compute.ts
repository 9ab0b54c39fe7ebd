import { checkCount, checkOptions } from "../base/check.js";
import { mustBe } from "../base/errors.js";
import { checkText } from "../base/text.js";
import { Resources } from "../engine/resources.js";
import { openSource } from "../read/pipeline/open.js";
import { declarationsOf } from "../read/declared.js";
import { toCoreDeclared } from "../values/tensor/declared.js";
import type { Input } from "../base/types/io.js";
import type { Source } from "../base/types/source.js";
import { type OnIdentities, profileOf, reportedFiles } from "./profile.js";
import type { Statistics, StatsOptions } from "./types.js";

const MOST_EXACT = 10_000;

/** With `identities`, the same pass also tells the records apart, and nothing is declared. */
export async function statisticsOf(
  inputs: readonly Input[],
  options: StatsOptions,
  identities?: { names: readonly string[]; add: OnIdentities },
): Promise<Statistics> {
  const { by } = options;
  const top = Math.min(options.top ?? 20, MOST_EXACT);
  const resources = new Resources();
  try {
    const profile = { values: true, by, identity: identities?.names };
    const known = identities
      ? { declared: [], needs: [], tfds: new Map() }
      : await declarationsOf([], inputs, options);
    const ask = await profileOf(inputs, { ...options, profile }, known, resources, identities?.add);
    const context = { files: reportedFiles(inputs), declared: toCoreDeclared(known.tfds) };
    return ask((whole) => whole.statistics({ by, top }, context)) as Statistics;
  } finally {
    resources.release();
  }
}

/** Reads every record once, and gives the figures of each feature. */
export async function computeStats(
  source: Source,
  options: StatsOptions = {},
): Promise<Statistics> {
  const { by, top = 0 } = checkOptions(options);
  if (by !== undefined && typeof by !== "string") throw mustBe("by", "a feature's name", by);
  checkText(by ?? "", "by");
  checkCount(top, "top");
  return statisticsOf(await openSource(source, options), options);
}
