// Finds the rows in which some value of a feature passes a test.

import { type Feature, readRecords, readSequenceExamples, type SourceOptions } from "tensorwire";
import { isListKey, nameOf } from "../shared/format.js";
import type { Filter } from "../shared/model.js";
import type { Dataset } from "./dataset.js";
import { hasFeatures } from "./record.js";

type Value = bigint | number | string;

const COMPARISONS = {
  "=": (a: Value, b: Value) => a <= b && a >= b, // Unlike ===, it compares a BigInt with a number.
  "<": (a: Value, b: Value) => a < b,
  "≤": (a: Value, b: Value) => a <= b,
  ">": (a: Value, b: Value) => a > b,
  "≥": (a: Value, b: Value) => a >= b,
  contains: (a: Value, b: Value) => String(a).toLowerCase().includes(String(b).toLowerCase()),
};

function testOf({ operator, value: typed }: Filter): (steps: Feature[]) => boolean {
  const hasValues = (steps: Feature[]): boolean => steps.some((step) => step?.length);
  if (operator === "is missing") return (steps) => !hasValues(steps);
  const compare = COMPARISONS[operator === "≠" ? "=" : operator];
  const number = typed.trim() === "" ? NaN : Number(typed);
  const integer = /^\s*-?\d+\s*$/.test(typed) ? BigInt(typed) : number;
  const decoder = new TextDecoder();
  const passes = (step: Feature): boolean => {
    if (step === null) return false;
    if (Array.isArray(step)) return step.some((bytes) => compare(decoder.decode(bytes), typed));
    if (Number.isNaN(number) && !/^\s*nan\s*$/i.test(typed) && step.length > 0)
      throw new Error(`This feature holds numbers, and "${typed}" is not one.`);
    if (!(step instanceof Float32Array)) return step.some((value) => compare(value, integer));
    const wanted = Math.fround(number);
    return step.some((value) =>
      Number.isNaN(wanted) ? Number.isNaN(value) : compare(value, wanted),
    );
  };
  return operator === "≠"
    ? (steps) => hasValues(steps) && !steps.some(passes)
    : (steps) => steps.some(passes);
}

/** Adds to `matches` as it goes. */
export async function findRows(
  dataset: Dataset,
  filter: Filter,
  matches: number[],
  watch: SourceOptions,
): Promise<void> {
  const [test, name] = [testOf(filter), nameOf(filter.key)];
  await dataset.settled();
  const { sources, rowCount } = dataset;
  let row = 0;
  // Damage takes a row, and so does a record that cannot be decoded.
  const options = { ...watch, onDamage: () => row++ };
  const consider = (steps: Feature[]): boolean => {
    if (row < rowCount && test(steps)) matches.push(row);
    return ++row < rowCount;
  };
  if (!hasFeatures(dataset.status.payload)) {
    for await (const record of readRecords(sources, options)) if (!consider([[record]])) break;
    return;
  }
  for await (const { context, featureLists } of readSequenceExamples(sources, {
    ...options,
    features: [name],
  })) {
    if (!consider(isListKey(filter.key) ? (featureLists[name] ?? []) : [context[name] ?? null]))
      break;
  }
}
