// A feature's statistics as the bars of a chart, each with the condition that finds its records.

import { countWhere, floatText, fromBase64, tryDecodeText } from "#internal";
import type { FeatureStatistics, StatsValue } from "tensorwire";
import { isBetween, isValue, type Value } from "./conditions.js";

export interface Bar {
  label: string;
  /** Of values, so a list may count more than once. */
  count: number;
  condition?: string | undefined;
  /** The share of the other data set's values. Between its saved ranks that is an estimate. */
  other?: { share: number; isExact: boolean } | undefined;
}

/** The other data set's baseline, with values in place of their text. */
interface Baseline {
  values: number;
  frequencies: { value: Value; count: number }[];
  cumulative: { value: Value; count: number }[];
}

const FEW_NUMBERS = 20;
const MOST_STRINGS = 100;
const FEW_CLASSES = 100;

/** Whether its values look like the numbers of classes: small integers with few gaps, all of which were counted. */
function hasClasses({ kind, top, distinct, values, min, max, tfds }: FeatureStatistics): boolean {
  if (kind !== "int64" || distinct !== top.length || distinct === 0) return false;
  const span = Number(max) - Number(min) + 1;
  const areNumbers = Number(min) >= -1 && Number(min) <= 1 && span <= 2 * distinct;
  return areNumbers && (tfds?.classes !== undefined || span <= FEW_CLASSES || values >= 2 * span);
}

/** The numbers between the least and the greatest class that no record has. */
export function absentClasses(feature: FeatureStatistics): number[] {
  if (!hasClasses(feature)) return [];
  const present = new Set(feature.top.map(({ value }) => Number(value)));
  const [min, max] = [Number(feature.min), Number(feature.max)];
  return Array.from({ length: max - min }, (_, i) => min + i).filter((one) => !present.has(one));
}

function baselineOf({ kind, values, baseline }: FeatureStatistics): Baseline {
  const parse = kind === "bytes" ? fromBase64 : kind === "int64" ? BigInt : Number;
  const [frequencies, cumulative] = [baseline!.frequencies, baseline!.cumulative].map((list) =>
    list.map(({ value, count }) => ({ value: parse(value), count })),
  );
  return { values, frequencies: frequencies!, cumulative: cumulative! };
}

const numberText = (value: bigint | number): string =>
  typeof value === "bigint" ? String(value) : floatText(value);

/** Undefined for a string of which only the beginning is known. */
function wholeValue(value: StatsValue, kind: FeatureStatistics["kind"]): Value | undefined {
  if (typeof value !== "object") return kind === "int64" ? BigInt(value) : value;
  return "base64" in value && value.size === undefined ? fromBase64(value.base64) : undefined;
}

function labelOf(value: Value | StatsValue): string {
  if (typeof value === "string")
    return value.trim() === value && value !== "" ? value : JSON.stringify(value);
  if (typeof value !== "object") return numberText(value);
  if (value instanceof Uint8Array)
    return [...value].map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
  return "text" in value ? `${value.text}…` : `${value.size} bytes`;
}

/** The same for equal values, however each is held. */
const keyOf = (value: Value): string =>
  labelOf(value instanceof Uint8Array ? (tryDecodeText(value) ?? value) : value);

/** How many of its values are at or below one, and whether that is known exactly. */
function rankIn(
  { cumulative }: Baseline,
  value: bigint | number,
  orEqual = true,
): [rank: number, isExact: boolean] {
  const exact = (one: unknown): number | bigint =>
    typeof one === "number" ? Math.fround(one) : (one as bigint);
  const at = countWhere(cumulative, (one) =>
    orEqual ? exact(one.value) <= value : exact(one.value) < value,
  );
  const [below, above] = [cumulative[at - 1], cumulative[at]];
  const rank = below?.count ?? 0;
  return [rank, !below || !above || above.count === rank + 1];
}

function valueBars(feature: FeatureStatistics, other: Baseline | undefined): Bar[] {
  const { name, kind, distinct } = feature;
  const top = kind === "bytes" ? feature.top.slice(0, MOST_STRINGS) : feature.top;
  const counts = new Map(other?.frequencies.map(({ value, count }) => [keyOf(value), count]));
  const hasAll = other && [...counts.values()].reduce((a, b) => a + b, 0) === other.values;
  const shareOf = (value: Value | undefined): Bar["other"] => {
    const count =
      value === undefined ? undefined : (counts.get(keyOf(value)) ?? (hasAll ? 0 : undefined));
    return count === undefined ? undefined : { share: count / other!.values, isExact: true };
  };
  const inOrder = kind !== "bytes" && (distinct <= FEW_NUMBERS || hasClasses(feature));
  const absent = absentClasses(feature).map((value): (typeof top)[number] => ({ value, count: 0 }));
  const items = inOrder ? [...top, ...absent].sort((a, b) => (a.value < b.value ? -1 : 1)) : top;
  const values = items.map(({ value }) => wholeValue(value, kind));
  const bars = items.map((item, i): Bar => {
    const value = values[i];
    return {
      label: labelOf(value ?? item.value) + (item.name === undefined ? "" : ` ${item.name}`),
      count: item.count,
      condition: value === undefined ? undefined : isValue(name, value),
      other: shareOf(value),
    };
  });
  const rest =
    feature.values -
    feature.nan -
    feature.infinite -
    top.reduce((sum, { count }) => sum + count, 0);
  if (distinct > top.length)
    return [...bars, { label: `${distinct - top.length} other values`, count: rest }];
  const own = new Set(values.flatMap((value) => (value === undefined ? [] : keyOf(value))));
  const theirs = [...counts].filter(([key]) => !own.has(key));
  return [
    ...bars,
    ...theirs.map(([label, count]) => ({
      label,
      count: 0,
      other: { share: count / other!.values, isExact: true },
    })),
  ];
}

function rangeBars(
  { name, kind, histogram }: FeatureStatistics,
  other: Baseline | undefined,
): Bar[] {
  const exact = (value: number | bigint): number | bigint =>
    kind === "int64" ? BigInt(value) : value;
  const bars = histogram.map(({ min, max, count }): Bar => {
    const [low, high] = [exact(min), exact(max)];
    const label = low === high ? numberText(low) : `${numberText(low)} to ${numberText(high)}`;
    return { label, count, condition: isBetween(name, low, high) };
  });
  if (!other?.cumulative.length || bars.length === 0) return bars;
  // The other's values between two bars go to the higher one.
  const ranks = [
    [0, true] as const,
    rankIn(other, histogram[0]!.min, false),
    ...histogram.map(({ max }) => rankIn(other, max)),
    [other.cumulative.at(-1)!.count, true] as const,
  ];
  return [{ label: "lower", count: 0 }, ...bars, { label: "higher", count: 0 }]
    .map((bar, i) => {
      const [[from, isFromExact], [to, isToExact]] = [ranks[i]!, ranks[i + 1]!];
      return {
        ...bar,
        other: { share: (to - from) / other.values, isExact: isFromExact && isToExact },
      };
    })
    .filter(({ count, other: { share } }) => count > 0 || share > 0);
}

/** There are none for images, tensors and strings that never repeat. */
export function barsOf(feature: FeatureStatistics, compared?: FeatureStatistics): Bar[] {
  const { name, kind, top, distinct, nan, infinite } = feature;
  const other = compared?.values && compared.kind === kind ? baselineOf(compared) : undefined;
  if (kind === "bytes") {
    const isWorthIt =
      top.length > 0 && (top[0]!.count > 1 || distinct <= FEW_NUMBERS) && !feature.images;
    const isLongBinary = ({ value }: (typeof top)[number]): boolean =>
      typeof value === "object" && "base64" in value && Boolean(value.size);
    return isWorthIt && !feature.sparse && !top.every(isLongBinary)
      ? valueBars(feature, other)
      : [];
  }
  const hasCategories =
    top.length > 0 && (distinct <= FEW_NUMBERS || feature.tfds?.classes || hasClasses(feature));
  const bars =
    hasCategories && (!other || other.frequencies.length > 0)
      ? valueBars(feature, other)
      : rangeBars(feature, other);
  if (nan > 0) bars.push({ label: "NaN", count: nan, condition: isValue(name, NaN) });
  if (infinite > 0)
    bars.push({
      label: "infinite",
      count: infinite,
      condition: `${isValue(name, Infinity)} or ${isValue(name, -Infinity)}`,
    });
  return bars;
}
