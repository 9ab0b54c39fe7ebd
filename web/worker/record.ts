// One record, decoded as far as its kind allows.

import { faultsOfRecord } from "#internal";
import {
  decodeSequenceExample,
  encodeExample,
  type Example,
  type Feature,
  findTensors,
  type Payload,
  type StoredTensor,
  TensorwireError,
} from "tensorwire";
import { featureKey, listKey, messageOf } from "../shared/format.js";

/** What a few bytes may make the page allocate. */
export const LIMITS = { maxImpliedElements: 2 ** 22 };

/** The name under which a record that is not an Example is shown. */
export const WHOLE = "record";

const NOT_AN_EXAMPLE = "It is not an Example.";

export interface Decoded {
  features: Example;
  lists: Record<string, Feature[]>;
  /** By the key of the feature that has their values. */
  tensors: Map<string, StoredTensor>;
  problems: string[];
  badBoxes: number[];
}

export const hasFeatures = (payload: Payload): boolean => payload.endsWith("Example");

/** By the rules of `check`. */
function addFaults(record: Decoded, bytes: Uint8Array, isExample: boolean): void {
  for (const { detail, box } of faultsOfRecord(bytes, isExample)) {
    record.problems.push(detail);
    if (box >= 0) record.badBoxes.push(box);
  }
}

export function decodeRecord(bytes: Uint8Array, payload: Payload): Decoded {
  const record: Decoded = {
    features: { [WHOLE]: [bytes] },
    lists: {},
    tensors: new Map(),
    problems: [],
    badBoxes: [],
  };
  try {
    if (hasFeatures(payload)) {
      const { context, featureLists } = decodeSequenceExample(bytes);
      const isEmpty = Object.keys(context).length + Object.keys(featureLists).length === 0;
      // An empty Example takes at most the four bytes of two empty maps.
      if (isEmpty && bytes.length > 4) record.problems.push(NOT_AN_EXAMPLE);
      else [record.features, record.lists] = [context, featureLists];
    }
    addFaults(record, bytes, hasFeatures(payload));
    for (const stored of findTensors(hasFeatures(payload) ? bytes : [bytes], LIMITS)) {
      if (stored.invalid) continue; // It cannot be drawn, and is among the problems.
      if (stored.form === "raw") continue; // It stays bytes, whose layout can be changed.
      const name = stored.features[0] ?? WHOLE;
      record.tensors.set((stored.inFeatureLists ? listKey : featureKey)(name), stored);
    }
  } catch (error) {
    const isMalformed = error instanceof TensorwireError && error.code === "MALFORMED";
    record.problems.push(isMalformed ? NOT_AN_EXAMPLE : messageOf(error));
  }
  return record;
}

export const stepCount = ({ lists }: Decoded): number =>
  Object.values(lists).reduce((most, steps) => Math.max(most, steps.length), 0);

/** One step of each feature list, as if it were a record. */
export function stepOf({ lists }: Decoded, step: number): Decoded {
  const present = Object.entries(lists).filter(([, steps]) => step < steps.length);
  const features = Object.fromEntries(present.map(([name, steps]) => [name, steps[step]!]));
  const record: Decoded = { features, lists: {}, tensors: new Map(), problems: [], badBoxes: [] };
  const filled = Object.entries(features).filter(([, values]) => values?.length);
  addFaults(record, encodeExample(Object.fromEntries(filled)), true);
  for (const [name, values] of Object.entries(features)) {
    try {
      const [stored] = Array.isArray(values) ? findTensors(values, LIMITS) : [];
      if (stored && !stored.invalid) record.tensors.set(featureKey(name), stored);
    } catch (error) {
      record.problems.push(messageOf(error));
    }
  }
  return record;
}

export function numbersOf(feature: Feature | undefined): number[] {
  return feature && !Array.isArray(feature)
    ? Array.from<number | bigint, number>(feature, Number)
    : [];
}

export const kindOf = (feature: NonNullable<Feature>): string =>
  Array.isArray(feature) ? "bytes" : feature instanceof Float32Array ? "float" : "int64";

/** The numbers of the first feature that is named as one of `words`, near `name` or on its own. */
export function sibling(features: Example, name: string, ...words: string[]): number[] {
  const stem = name.replace(/[/_](encoded|raw|bytes|data)$/, "");
  const names = [`${name}/`, `${name}_`, `${stem}/`, `${stem}_`, ""].flatMap((prefix) =>
    words.map((word) => prefix + word),
  );
  const found = names.find((one) => Object.hasOwn(features, one));
  return found === undefined ? [] : numbersOf(features[found]);
}
