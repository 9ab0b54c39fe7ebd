// The input of a conversion to TFDS, as the splits that it has, with what its metadata says.

import { join } from "node:path";
import {
  accessOf,
  asSource,
  checkForUse,
  decodeText,
  folderAndFile,
  type Input,
  isCompanionName,
  listInputs,
  readWhole,
  relativeNames,
  sift,
  tfdsFeaturesOf,
} from "#internal";
import type { Source } from "tensorwire";
import { isFolderOfSplits } from "../import/classes.js";
import { Sifted } from "../inputs.js";
import type { Job } from "../job.js";
import type { ConvertOptions } from "../types.js";
import type { Known } from "./features.js";
import type { FeatureNode } from "./nodes.js";

export interface Sources extends Known {
  /** Each is converted on its own. With the option `split` there is one, whose name is not used. */
  splits: [name: string, source: Source | Sifted][];
  /** The input's dataset_info.json, if it has one. */
  info: Record<string, unknown>;
}

/** As in pets/train/cat/1.png. */
function splitFolders(found: readonly Input[]): Sources["splits"] {
  const paths = relativeNames(found).filter(
    (parts) =>
      parts.length > 1 || !isCompanionName(parts[0] ?? "") || /^metadata\./i.test(parts[0]!),
  );
  const root = found[0]!.listed?.root;
  const isOneFolder = root !== undefined && found.every(({ listed }) => listed?.root === root);
  if (!isOneFolder || paths.some((parts) => parts.length < 2) || !isFolderOfSplits(paths))
    return [];
  const folders = [...new Set(paths.map((parts) => parts[0]!))];
  return folders.map((folder) => [folder.replace(/\W/g, "_"), join(root, folder)]);
}

export async function sourcesOf(
  source: Source,
  options: ConvertOptions,
  job: Job,
): Promise<Sources> {
  const found = await listInputs(
    source,
    accessOf(options),
    options.from === "files" ? "all" : "data",
  );
  const plain = { tree: undefined, features: new Map(), info: {} };
  const whole: Sources = { ...plain, splits: [["train", asSource(found)]] };
  if (options.from === "files") {
    const splits = options.split === undefined ? splitFolders(found) : [];
    return splits.length > 0 ? { ...plain, splits } : whole;
  }
  const infos = found.filter(({ name = "" }) => folderAndFile(name)[1] === "dataset_info.json");
  if (infos.length === 0 || (options.from ?? "tfrecord") !== "tfrecord") return whole;
  const shards = await sift(found, options, job.warn);
  if (shards.some(({ tfds }) => !tfds))
    return { ...plain, splits: [["train", new Sifted(shards)]] };

  // The splits of one data set stay apart here, but two data sets would be mixed.
  if (new Set(shards.map(({ tfds }) => tfds!.features)).size > 1)
    await checkForUse(shards, options);
  const features = await tfdsFeaturesOf(shards, job.warn);
  const read = async (file: Input | undefined): Promise<unknown> =>
    file && JSON.parse(decodeText(await readWhole(file, job)).replace(/^\uFEFF/, ""));
  const [folder] = folderAndFile(shards[0]!.name!);
  const beside = (file: string): Input | undefined =>
    found.find(({ name }) => name === folder + file);
  // If it is unsound, tfdsFeaturesOf has said so.
  const tree = await read(beside("features.json")).catch(() => undefined);
  const names = [...new Set(shards.map(({ tfds }) => tfds!.split))];
  const ofSplit = (name: string): Input[] =>
    shards
      .filter(({ tfds }) => tfds!.split === name)
      .map((shard) => Object.assign(shard, { tfds: { ...shard.tfds!, mixedSplits: undefined } }));
  return {
    features,
    tree: tree as FeatureNode | undefined,
    info: ((await read(beside("dataset_info.json"))) ?? {}) as Sources["info"],
    splits:
      options.split === undefined
        ? names.map((name) => [name, new Sifted(ofSplit(name))])
        : [["train", new Sifted(shards)]],
  };
}
