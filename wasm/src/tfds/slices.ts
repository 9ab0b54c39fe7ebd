// TFDS's way of naming records: `train`, `train[:100]`, `train[10%:20%]`, `train[2shard]`, and sums such as `train+test`.

import { invalid } from "../base/errors.js";

export interface SplitSlice {
  split: string;
  /** Absent for the whole split. */
  bounds?: { from: number | undefined; to: number | undefined; unit: string };
}

const BOUND = /^(?:(-?\d[\d_]*(?:\.\d+)?)(%|shard)?)?$/;

function parseSlice(text: string, file: string): SplitSlice {
  const [, split, selector] = /^([\w.-]+)(?:\[(.*)\])?$/s.exec(text) ?? [];
  if (split !== undefined && selector === undefined) return { split };
  const bounds = selector?.split(":").map((bound) => BOUND.exec(bound)) ?? [];
  const [from, to] = bounds.map((bound) =>
    bound?.[1] === undefined ? undefined : Number(bound[1].replaceAll("_", "")),
  );
  const [unit = "", other] = new Set(bounds.flatMap((bound) => bound?.[2] ?? []));
  const isWhole = [from, to].every((bound) => Number.isInteger(bound ?? 0));
  if (bounds.every(Boolean) && other === undefined && (isWhole || unit === "%")) {
    if (bounds.length === 2) return { split: split!, bounds: { from, to, unit } };
    if (bounds.length === 1 && unit === "shard")
      return { split: split!, bounds: { from, to: from === -1 ? undefined : from! + 1, unit } };
  }
  throw invalid(
    `${JSON.stringify(text)} is not a split or a slice, such as train, train[:100] or train[10%:20%]`,
    { file },
  );
}

/** `file` is for messages. */
export const parseSlices = (text: string, file: string): SplitSlice[] =>
  text
    .replace(/\s/g, "")
    .split("+")
    .map((part) => parseSlice(part, file));

/** As Python's `round`, which takes a half to the even neighbour. */
function roundToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

/** The records from `begin` up to `end`, counted through shards of these lengths. */
export function recordsOf(
  { from, to, unit }: NonNullable<SplitSlice["bounds"]>,
  lengths: number[],
  file: string,
): { begin: number; end: number } {
  const total = sum(lengths);
  const [most, noun] =
    unit === "%" ? [100, "%"] : unit ? [lengths.length, " shards"] : [total, " records"];
  const position = (bound: number): number => {
    if (Math.abs(bound) > most)
      throw invalid(`the slice reaches beyond the split's ${most}${noun}`, { file });
    if (unit === "shard") return sum(lengths.slice(0, bound));
    const records = unit ? roundToEven((bound * total) / 100) : bound;
    return records < 0 ? total + records : records;
  };
  const [begin, end] = [position(from ?? 0), to === undefined ? total : position(to)];
  if (begin < end) return { begin, end };
  throw invalid(`the slice has none of the split's ${total} records`, { file });
}
