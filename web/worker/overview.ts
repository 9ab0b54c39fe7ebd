// The whole data set at a glance. Counts and ranges are exact; histograms are of a sample.

import { type Feature, type FeatureSchema, inferSchema, type SourceOptions } from "tensorwire";
import { asText, clipped, featureKey, listKey, rounded } from "../shared/format.js";
import type { Bar, Overview } from "../shared/model.js";
import { type Dataset, SKIPPING } from "./dataset.js";
import { decodeRecord } from "./record.js";
import { rowOf } from "./rows.js";

const SAMPLE = { records: 2000, bytes: 64 * 2 ** 20, valuesPerList: 64 };
const BINS = 20;
const LONGEST_CATEGORY = 200;
const MOST_PROBLEMS = 100;

function binned(numbers: number[], integers: boolean): Bar[] {
  const finite = numbers.filter(Number.isFinite).sort((a, b) => a - b);
  const [min, max] = [finite[0], finite.at(-1)!];
  if (min === undefined) return [];
  const width = integers ? Math.ceil((max - min + 1) / BINS) : (max - min) / BINS;
  const total = width === 0 ? 1 : integers ? Math.floor((max - min) / width) + 1 : BINS;
  const text = integers ? String : rounded;
  const bars = Array.from({ length: total }, (_, i) => {
    const [from, to] = [min + i * width, Math.min(min + (i + 1) * width - Number(integers), max)];
    return { label: to > from ? `${text(from)} to ${text(to)}` : text(from), count: 0 };
  });
  for (const number of finite)
    bars[Math.min(Math.floor((number - min) / width) || 0, total - 1)]!.count++;
  return bars;
}

function commonest(texts: string[]): Bar[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  const bars = [...counts].map(([text, count]) => ({ label: clipped(text, 60), count }));
  return bars.sort((a, b) => b.count - a.count).slice(0, BINS);
}

class Tally {
  private readonly numbers: number[] = [];
  private readonly texts: string[] = [];
  private readonly isCategory;

  constructor(private readonly feature: FeatureSchema) {
    this.isCategory = feature.text && Number(feature.range?.max) <= LONGEST_CATEGORY;
  }

  add(values: Feature): void {
    for (const value of spread<number | bigint | Uint8Array>(values ?? [])) {
      if (!(value instanceof Uint8Array)) this.numbers.push(Number(value));
      else if (this.isCategory) this.texts.push(asText(value) ?? "");
      else this.numbers.push(value.length);
    }
  }

  histogram(): { of: string; bars: Bar[] } {
    if (this.isCategory) return { of: "commonest values", bars: commonest(this.texts) };
    const { kind } = this.feature;
    return {
      of: kind === "bytes" ? "sizes in bytes" : "values",
      bars: binned(this.numbers, kind !== "float"),
    };
  }
}

/** Evenly spaced items, so that one long list does not cost or count too much. */
function spread<T>(items: ArrayLike<T>): T[] {
  const length = Math.min(items.length, SAMPLE.valuesPerList);
  return Array.from({ length }, (_, i) => items[Math.floor((i * items.length) / length)]!);
}

export async function overviewOf(dataset: Dataset, watch: SourceOptions): Promise<Overview> {
  await dataset.settled();
  const { status, rowCount } = dataset;
  const schema = await inferSchema(dataset.sources, { ...SKIPPING, ...watch });
  const tallies = new Map([
    ...schema.features.map((one) => [featureKey(one.name), new Tally(one)] as const),
    ...schema.featureLists.map((one) => [listKey(one.name), new Tally(one)] as const),
  ]);
  const affordable = Math.ceil((SAMPLE.bytes * schema.records) / Math.max(schema.bytes, 1));
  const wanted = Math.min(rowCount, SAMPLE.records, affordable);
  const mayBeWrong =
    schema.tensors.length > 0 || schema.features.some(({ name }) => /^image/.test(name));
  const problems: Overview["problems"] = [];
  let sampled = 0;
  for (let i = 0; i < wanted; i++) {
    watch.signal?.throwIfAborted();
    const row = Math.floor((i * rowCount) / wanted);
    const bytes = await dataset.at(row);
    if (!(bytes instanceof Uint8Array)) continue;
    sampled++;
    const record = decodeRecord(bytes, status.payload);
    for (const [name, values] of Object.entries(record.features))
      tallies.get(featureKey(name))?.add(values);
    for (const [name, steps] of Object.entries(record.lists))
      for (const step of spread(steps)) tallies.get(listKey(name))?.add(step);
    const found = mayBeWrong && problems.length < MOST_PROBLEMS ? await rowOf(row, record) : record;
    for (const text of found.problems) problems.push({ row, text });
  }
  const histograms = new Map([...tallies].map(([key, tally]) => [key, tally.histogram()]));
  return { schema, histograms, sampled, problems: problems.slice(0, MOST_PROBLEMS) };
}
