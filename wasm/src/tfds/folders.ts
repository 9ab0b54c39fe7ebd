// Folders that TensorFlow Datasets has written, among the files that a search has found.

import { invalid, TensorwireError } from "../base/errors.js";
import { groupBy } from "../base/names.js";
import { plural } from "../base/words.js";
import type { Patience } from "../io/input.js";
import { folderAndFile, hasCompanionEnding } from "../io/names.js";
import { parseShard } from "../io/shards.js";
import type { Input } from "../types/io.js";
import type { TfdsFeatures } from "../types/tfds.js";
import type { OnWarning } from "../types/warning.js";
import { readFeatures } from "./features.js";
import { readJson } from "./json.js";
import { splitsIn, type TfdsSplit } from "./splits.js";

const INFO = "dataset_info.json";

interface Folder {
  path: string;
  /** By their names below it. */
  files: Map<string, Input>;
  splits: TfdsSplit[];
}

async function foldersAmong(
  inputs: readonly Input[],
  patience: Patience,
  onWarning: OnWarning,
): Promise<Folder[]> {
  const folders: Folder[] = [];
  for (const info of inputs.filter(({ name }) => folderAndFile(name!)[1] === INFO)) {
    const [path] = folderAndFile(info.name!);
    const inside = inputs.filter(({ name }) => name!.startsWith(path));
    const files = new Map(
      inside.map((input) => [input.name!.slice(path.length).replaceAll("\\", "/"), input]),
    );
    if (inside.every(({ name }) => hasCompanionEnding(name!)) && !info.listed!.split) continue;
    try {
      const splits = splitsIn(await readJson(info, patience));
      if (splits.length > 0) folders.push({ path, files, splits });
    } catch (error) {
      if (!(error instanceof TensorwireError) || info.listed!.split) throw error;
      onWarning({
        code: "NOT_EXAMINED",
        message: `${error.message}; the records are read without it`,
        files: [info.name!],
      });
    }
  }
  return folders;
}

const presentIn = ({ files }: Folder, { shards }: TfdsSplit): Input[] =>
  [...shards.keys()].flatMap((file) => files.get(file) ?? []);

/** Gives each shard what the metadata says of it. */
function annotate(folder: Folder, patience: Patience): void {
  const { files } = folder;
  let known: Promise<TfdsFeatures> | undefined;
  const features = (): Promise<TfdsFeatures> =>
    (known ??= files.has("features.json")
      ? readFeatures(files.get("features.json")!, files, patience)
      : Promise.resolve(new Map()));
  for (const { name: split, shards } of folder.splits)
    for (const [file, records] of shards)
      if (files.has(file)) files.get(file)!.tfds = { split, records, features };
}

/** Shards whose names say how many there are get the warning of any shard set. */
function warnOfMissing({ path, files }: Folder, split: TfdsSplit, onWarning: OnWarning): void {
  const missing = [...split.shards.keys()]
    .filter((file) => !files.has(file) && !parseShard(file))
    .map((file) => path + file);
  const message = `${plural(missing.length, "shard")} of the split ${split.name} missing, beginning with ${missing[0]}`;
  if (missing.length > 0)
    onWarning({ code: "MISSING_SHARDS", message, files: missing.slice(0, 1000) });
}

function describeWhole(folder: Folder, onWarning: OnWarning): void {
  const name = folder.path.replace(/(?<=.)[/\\]$/, "") || ".";
  const note = (message: string): void =>
    onWarning({ code: "NOTE", message, files: [folder.path + INFO] });
  const present = folder.splits.filter((split) => presentIn(folder, split).length > 0);
  for (const split of folder.splits) {
    if (present.includes(split)) warnOfMissing(folder, split, onWarning);
    else note(`${name} has no file of its split ${split.name}, which ${INFO} lists`);
  }
  if (present.length > 1)
    note(
      `the splits ${present.map((split) => split.name).join(", ")} are read together; name one as ${name}:${present[0]!.name}`,
    );
}

function chooseSplit(
  folders: Folder[],
  { name: file, split: wanted }: NonNullable<Input["listed"]>,
  onWarning: OnWarning,
): Input[] {
  const [folder, other] = folders;
  if (!folder) throw invalid(`the folder has no ${INFO} of TFDS, so it has no splits`, { file });
  if (other)
    throw invalid(
      `the folder holds ${folders.length} data sets; name one, as ${folder.path.slice(0, -1)}:${wanted}`,
      { file },
    );
  const split =
    folder.splits.find(({ name }) => name === wanted) ??
    folder.splits.find(({ name }) => name.toLowerCase() === wanted!.toLowerCase());
  if (!split)
    throw invalid(
      `there is no such split; there are ${folder.splits.map(({ name }) => name).join(", ")}`,
      { file },
    );
  const shards = presentIn(folder, split);
  if (shards.length === 0)
    throw new TensorwireError("IO", `${INFO} lists this split, but none of its files is there`, {
      file,
    });
  warnOfMissing(folder, split, onWarning);
  return shards;
}

/** The files of one search, with their metadata; of `FOLDER:split`, only that split's. */
export async function withTfdsMetadata(
  inputs: readonly Input[],
  patience: Patience,
  onWarning: OnWarning,
): Promise<readonly Input[]> {
  const search = inputs[0]!.listed!;
  const folders = await foldersAmong(inputs, patience, onWarning);
  for (const folder of folders) annotate(folder, patience);
  if (search.split !== undefined) return chooseSplit(folders, search, onWarning);
  for (const folder of folders) describeWhole(folder, onWarning);
  return inputs;
}

/** What the metadata says of the features, if it says the same for all the inputs. */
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
