// Answers the core's questions about the files that were found (core/dataset/dataset.h), and
// turns its decision into inputs.

import { TensorwireError } from "../../base/errors.js";
import { groupBy } from "../../base/collections.js";
import { platform } from "../../base/platform.js";
import type { Dataset, DatasetPart, FoundFiles } from "../../engine/dataset-bindings.js";
import { call, callAbout, callOn, currentCore, toError } from "../../engine/runtime.js";
import { readWhole, type RetryOptions } from "../../io/input.js";
import { folderAndFile, toWarning } from "../../io/file-names.js";
import type { Input } from "../../base/types/io.js";
import type { TfdsFeature, TfdsFeatures } from "../../base/types/tfds.js";
import type { OnWarning, Warning } from "../../base/types/warning.js";

const TESTED_AT_ONCE = 8;

/** Whether a file that a search has found is to be skipped. */
export type Unwanted = (input: Input) => boolean | Promise<boolean>;

function describe(inputs: readonly Input[]): FoundFiles {
  const searches = [...new Set(inputs.flatMap(({ listed }) => listed ?? []))];
  const numbers = new Map(searches.map((search, i) => [search, i]));
  return {
    searches,
    files: inputs.map(({ name = "", listed, size, identity = "", once, start }) => ({
      name: listed || !(once || start) ? name : "",
      search: listed && numbers.get(listed),
      size,
      identity,
      isHidden: listed?.hidden?.has(name) ?? false,
    })),
    lacks(beside, name) {
      // Only on the disk and in a listing can a missing file be told from one that was not asked for.
      const { listed, path } = inputs[beside]!;
      return listed ? listed.lacks(name) : path !== undefined && !platform.files!.exists(name);
    },
  };
}

/** features.json and the lists of class names, from the folder of this dataset_info.json. */
async function readFeatures(
  info: Input,
  inputs: readonly Input[],
  retry: RetryOptions,
): Promise<TfdsFeatures> {
  const [folder] = folderAndFile(info.name!);
  const beside = (file: string): Input | undefined =>
    inputs.find(({ name, listed }) => listed === info.listed && name === folder + file);
  const features = new Map<string, TfdsFeature>();
  const file = beside("features.json");
  if (!file) return features;
  const json = await readWhole(file, retry);
  for (const { name, feature, labelsFile } of callAbout(file.name, (core) =>
    core.tfdsFeatures(json),
  )) {
    const labels = labelsFile && beside(labelsFile);
    const text = labels && (await readWhole(labels, retry));
    if (text) feature.classes = call((core) => core.classNamesIn(text));
    features.set(name, feature);
  }
  return features;
}

/** Gives each shard of a TFDS folder what the metadata says of it. */
function annotate(
  inputs: readonly Input[],
  { shards }: Dataset,
  mixedSplits: Error | undefined,
  retry: RetryOptions,
): void {
  const readers = new Map<number, () => Promise<TfdsFeatures>>();
  for (const [file, shard] of shards.entries()) {
    if (!shard) continue;
    const { info, split, hasOddSize, records } = shard;
    let known: Promise<TfdsFeatures> | undefined;
    const features =
      readers.get(info) ?? (() => (known ??= readFeatures(inputs[info]!, inputs, retry)));
    readers.set(info, features);
    Object.assign(inputs[file]!, {
      tfds: { split, hasOddSize, mixedSplits, features },
      expectedRecords: records,
    });
  }
}

/** What to read of the inputs, and what there is to say about them. `format` is for the note on skipped files. */
export async function openDataset(
  inputs: readonly Input[],
  retry: RetryOptions,
  format: string,
  isUnwanted: Unwanted,
): Promise<{ parts: DatasetPart[]; warnings: Warning[] }> {
  const found = describe(inputs);
  const names = [...inputs, ...found.searches].map(({ name }) => name);
  const core = currentCore();
  const opener = callOn(core, () => new core.DatasetOpener(found));
  try {
    for (const file of opener.metadataFiles()) {
      const content = await readWhole(inputs[file]!, retry).catch((error: unknown) => {
        // Metadata that only lies beside a glob's matches need not be readable.
        if (!found.files[file]!.isHidden || !(error instanceof TensorwireError)) throw error;
      });
      if (content) callOn(core, () => opener.addMetadata(file, content), names);
    }
    const doubtful = callOn(core, () => opener.choose(), names);
    for (let i = 0; i < doubtful.length; i += TESTED_AT_ONCE) {
      const some = doubtful.slice(i, i + TESTED_AT_ONCE);
      const unwanted = await Promise.all(some.map(async (file) => isUnwanted(inputs[file]!)));
      for (const file of some.filter((_, at) => unwanted[at])) opener.exclude(file);
    }
    const dataset = callOn(core, () => opener.finish(format));
    annotate(inputs, dataset, dataset.mixedSplits && toError(dataset.mixedSplits, names), retry);
    return { parts: dataset.parts, warnings: dataset.warnings.map(toWarning) };
  } finally {
    opener.delete();
  }
}

/** What TFDS's metadata says of the features, if it says the same for all the inputs. */
export async function tfdsFeaturesOf(
  inputs: readonly Input[],
  onWarning: OnWarning | undefined,
): Promise<TfdsFeatures> {
  const readers = [...new Set(inputs.map(({ tfds }) => tfds?.features))];
  const unused = (message: string): TfdsFeatures => {
    onWarning?.({
      code: "NOT_EXAMINED",
      message: `${message}, so no shapes or class names are taken from TFDS's metadata`,
      files: [],
    });
    return new Map();
  };
  if (!readers.some(Boolean)) return new Map();
  try {
    const all = await Promise.all(readers.map(async (read) => (await read?.()) ?? new Map()));
    const isShared = groupBy(all, (features) => JSON.stringify([...features])).length === 1;
    return isShared ? all[0]! : unused("the inputs do not share one features.json");
  } catch (error) {
    if (!(error instanceof TensorwireError)) throw error;
    return unused(error.message);
  }
}
