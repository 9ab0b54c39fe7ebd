// One record, decoded as far as its kind allows.

import {
  declaredTensor,
  type MessageValue,
  pairedTensor,
  type Pairing,
  splitSteps,
  WHOLE,
} from "../inspect/index.js";
import { faultsOfRecord, type TfdsFeatures } from "#internal";
import {
  decodeSequenceExample,
  encodeExample,
  type Example,
  type Feature,
  findTensors,
  type StoredTensor,
  TensorwireError,
} from "tensorwire";
import { featureKey, listKey, messageOf } from "../shared/format.js";

/** What a few bytes may make the page allocate. */
export const LIMITS = { maxImpliedElements: 2 ** 22 };

const NOT_AN_EXAMPLE = "It is not an Example.";

export interface Decoded {
  features: Example;
  lists: Record<string, Feature[]>;
  /** By the key of the feature that has their values. */
  tensors: Map<string, StoredTensor>;
  declared: TfdsFeatures;
  message?: MessageValue | undefined;
  problems: string[];
  badBoxes: number[];
}

const recordOf = (features: Example, declared: TfdsFeatures): Decoded => ({
  features,
  lists: {},
  tensors: new Map(),
  declared,
  problems: [],
  badBoxes: [],
});

/** A failure becomes one of the record's problems. */
export async function noting(record: Decoded, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const isMalformed = error instanceof TensorwireError && error.code === "MALFORMED";
    record.problems.push(
      isMalformed ? error.reason.replace(/^.*Example.*$/s, NOT_AN_EXAMPLE) : messageOf(error),
    );
  }
}

/** The faults are by the rules of `check`. */
function addFaults(record: Decoded, bytes: Uint8Array, isExample: boolean): void {
  for (const { detail, box } of faultsOfRecord(bytes, isExample)) {
    record.problems.push(detail);
    if (box >= 0) record.badBoxes.push(box);
  }
}

function addDeclared({ features, declared, tensors, problems }: Decoded): void {
  for (const [name, layout] of declared) {
    const stored = declaredTensor(name, features[name] ?? null, layout);
    if (stored?.invalid) problems.push(`${name} ${stored.invalid}.`);
    else if (stored) tensors.set(featureKey(name), stored);
  }
}

export async function decodeRecord(
  bytes: Uint8Array,
  isExample: boolean,
  declared: TfdsFeatures,
  pairing?: Pairing,
): Promise<Decoded> {
  const record = recordOf({ [WHOLE]: [bytes] }, declared);
  await noting(record, () => {
    if (isExample) {
      const { context, featureLists } = decodeSequenceExample(bytes);
      const isEmpty = Object.keys(context).length + Object.keys(featureLists).length === 0;
      const { features, lists } = splitSteps(context, declared);
      // An empty Example takes at most the four bytes of two empty maps.
      if (isEmpty && bytes.length > 4) record.problems.push(NOT_AN_EXAMPLE);
      else [record.features, record.lists] = [features, { ...featureLists, ...lists }];
    }
    addFaults(record, bytes, isExample);
    for (const stored of findTensors(isExample ? bytes : [bytes], LIMITS)) {
      const name = stored.features[0] ?? WHOLE;
      // A raw array stays bytes, whose layout can be changed.
      if (stored.form !== "raw")
        record.tensors.set((stored.inFeatureLists ? listKey : featureKey)(name), stored);
    }
    addDeclared(record);
    const paired = pairing && pairedTensor(record.features, pairing);
    if (paired) record.tensors.set(featureKey(pairing.values), paired);
  });
  return record;
}

export const stepCount = ({ lists }: Decoded): number =>
  Object.values(lists).reduce((most, steps) => Math.max(most, steps.length), 0);

/** One step of each feature list, as if it were a record. */
export async function stepOf({ lists, declared }: Decoded, step: number): Promise<Decoded> {
  const present = Object.entries(lists).filter(([, steps]) => step < steps.length);
  const features = Object.fromEntries(present.map(([name, steps]) => [name, steps[step]!]));
  const record = recordOf(
    features,
    new Map(
      [...declared].map(([name, one]) => [
        name,
        one.encoding ? one : { ...one, shape: one.shape.slice(1) },
      ]),
    ),
  );
  const filled = Object.entries(features).filter(([, values]) => values?.length);
  addFaults(record, encodeExample(Object.fromEntries(filled)), true);
  addDeclared(record);
  for (const [name, values] of filled) {
    await noting(record, () => {
      const [stored] = Array.isArray(values) ? findTensors(values, LIMITS) : [];
      if (stored) record.tensors.set(featureKey(name), { ...stored, name, features: [name] });
    });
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
