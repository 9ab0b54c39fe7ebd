import { checkCount, checkOptions } from "../base/check.js";
import { mustBe } from "../base/errors.js";
import { checkText } from "../base/text.js";
import { Resources } from "../engine/resources.js";
import type { CoreFeature, CoreGroup } from "../engine/stats-bindings.js";
import { openSource } from "../pipeline/open.js";
import { tfdsFeaturesOf } from "../tfds/folders.js";
import type { TfdsFeatures } from "../types/tfds.js";
import type { Input } from "../types/io.js";
import type { Source } from "../types/source.js";
import { baselineOf, figuresOf, valueOf } from "./figures.js";
import { type OnIdentities, placesIn, profileOf } from "./profile.js";
import type { FeatureStatistics, GroupStatistics, Statistics, StatsOptions } from "./types.js";

const MOST_EXACT = 10_000;

type Figures = Pick<Statistics, "records" | "features" | "featureLists">;

function figuresOfGroup(
  { records, features }: CoreGroup,
  convert: (feature: CoreFeature, records: number) => FeatureStatistics,
): Figures {
  const only = (isList: boolean): FeatureStatistics[] =>
    features.filter((one) => one.isList === isList).map((one) => convert(one, records));
  return { records, features: only(false), featureLists: only(true) };
}

/** With `identities`, the same pass also tells the records apart. */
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
    const ask = await profileOf(inputs, { ...options, profile }, resources, identities?.add);
    const placeOf = placesIn(inputs);
    const plain = (feature: CoreFeature, records: number): FeatureStatistics =>
      figuresOf(feature, records, top, placeOf);
    const whole = figuresOfGroup(
      ask((all) => all.whole(top)),
      (feature, records) => ({ ...plain(feature, records), baseline: baselineOf(feature) }),
    );
    if (by === undefined) return { version: 1, ...whole };
    const groups = ask((all) => all.groups(top)).map((group): GroupStatistics => {
      const values = group.values.map(valueOf);
      return {
        value: values.length > 1 ? values : (values[0] ?? null),
        ...figuresOfGroup(group, plain),
      };
    });
    return { version: 1, ...whole, by, groups };
  } finally {
    resources.release();
  }
}

function addTfdsMetadata(
  { features, by = "", groups = [] }: Statistics,
  declared: TfdsFeatures,
): void {
  const addName = (item: { value: unknown; name?: string }, feature: string): void => {
    const name =
      typeof item.value === "number" ? declared.get(feature)?.classes?.[item.value] : undefined;
    if (name !== undefined) item.name = name;
  };
  for (const feature of features)
    if (declared.has(feature.name)) feature.tfds = declared.get(feature.name)!;
  for (const { name, top } of [...features, ...groups.flatMap((group) => group.features)])
    for (const item of top) addName(item, name);
  for (const group of groups) addName(group, by);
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
  const inputs = await openSource(source, options);
  const statistics = await statisticsOf(inputs, options);
  addTfdsMetadata(statistics, await tfdsFeaturesOf(inputs, options.onWarning));
  return statistics;
}
