// Folders that TensorFlow Datasets has written, among the files that a search has found. Their
// metadata lists the shards, so it decides which files are data and which are missing.

import { invalid, TensorwireError } from "../base/errors.js";
import { groupBy } from "../base/names.js";
import { plural } from "../base/words.js";
import type { Patience } from "../io/input.js";
import { folderAndFile, isCompanionName, TFDS_INFO as INFO } from "../io/names.js";
import type { Input, Search } from "../types/io.js";
import type { TfdsFeatures } from "../types/tfds.js";
import type { OnWarning } from "../types/warning.js";
import { readFeatures } from "./features.js";
import { readJson } from "./json.js";
import { parseSlices, recordsOf, type SplitSlice } from "./slices.js";
import { splitsIn, type TfdsSplit } from "./splits.js";

const FRAME_BYTES = 16;

interface Folder {
  path: string;
  /** By their names below it. */
  files: Map<string, Input>;
  splits: TfdsSplit[];
  /** False if a glob has chosen some shards, and the metadata only lies beside them. */
  isMatched: boolean;
}

/** A file's records from `from` up to `to`, or to its end. */
export interface ShardPart {
  input: Input;
  from: number;
  to?: number | undefined;
}

const presentIn = ({ files }: Folder, { shards }: TfdsSplit): Input[] =>
  [...shards.keys()].flatMap((file) => files.get(file) ?? []);

const shownName = ({ path }: Folder): string => path.replace(/(?<=.)[/\\]$/, "") || ".";

async function foldersAmong(inputs: readonly Input[], patience: Patience): Promise<Folder[]> {
  const folders: Folder[] = [];
  for (const info of inputs.filter(({ name }) => folderAndFile(name!)[1] === INFO)) {
    const [path] = folderAndFile(info.name!);
    const inside = inputs.filter(({ name }) => name!.startsWith(path));
    const files = new Map(
      inside.map((input) => [input.name!.slice(path.length).replaceAll("\\", "/"), input]),
    );
    const isNamed = info.listed!.split !== undefined;
    if (!isNamed && inside.every(({ name }) => isCompanionName(name!))) continue;
    const isMatched = !info.listed!.hidden?.has(info.name!);
    const splits = await readJson(info, patience)
      .then(splitsIn)
      .catch((error: unknown) => {
        if (isMatched || !(error instanceof TensorwireError)) throw error;
        return [];
      });
    const folder = { path, files, splits, isMatched };
    // Metadata that names none of the files is about others, as when they have been converted.
    const isInUse = (split: TfdsSplit): boolean => isNamed || presentIn(folder, split).length > 0;
    if (folder.splits.some(isInUse)) folders.push(folder);
  }
  return folders;
}

/** Gives each shard what the metadata says of it. */
function annotate(folder: Folder, patience: Patience): void {
  const { files } = folder;
  let known: Promise<TfdsFeatures> | undefined;
  const features = (): Promise<TfdsFeatures> =>
    (known ??= files.has("features.json")
      ? readFeatures(files.get("features.json")!, files, patience)
      : Promise.resolve(new Map()));
  for (const split of folder.splits) {
    const { name, shards, payloadBytes } = split;
    const stored = presentIn(folder, split).reduce((sum, { size }) => sum + size!, 0);
    const frames = [...shards.values()].reduce((sum: number, count) => sum + count!, 0);
    const hasOddSize = Math.abs(payloadBytes! + FRAME_BYTES * frames - stored) > 0;
    const tfds = { folder: shownName(folder), split: name, hasOddSize, features };
    for (const [file, expectedRecords] of shards)
      if (files.has(file)) Object.assign(files.get(file)!, { tfds, expectedRecords });
  }
}

/** The shards that hold a slice of a split, or all of it. */
function partsOf(
  { path, files }: Folder,
  { name, shards }: TfdsSplit,
  bounds: SplitSlice["bounds"],
  search: Search,
  onWarning: OnWarning,
): ShardPart[] {
  const lengths = [...shards.values()];
  if (bounds && lengths.includes(undefined))
    throw invalid(`${INFO} gives no lengths, so the split cannot be sliced`, { file: search.name });
  const range = bounds && recordsOf(bounds, lengths as number[], search.name);
  const [parts, missing]: [ShardPart[], string[]] = [[], []];
  let first = 0;
  for (const [file, length = 0] of shards) {
    const [from, to] = range ? [Math.max(range.begin - first, 0), range.end - first] : [0, length];
    first += length;
    if (range && from >= Math.min(to, length)) continue;
    const input = files.get(file);
    if (input) parts.push({ input, from, to: to < length ? to : undefined });
    // A glob may leave out shards that are there.
    else if (search.lacks(path + file)) missing.push(path + file);
  }
  const more = missing.length > 1 ? ", …" : "";
  const message = `${plural(missing.length, "shard")} of the split ${name} missing: ${missing[0]}${more}`;
  if (missing.length > 0)
    onWarning({ code: "MISSING_SHARDS", message, files: missing.slice(0, 1000) });
  return parts;
}

/** For a folder that is named without a split. One that was never downloaded is not missed. */
function describeWhole(folder: Folder, search: Search, onWarning: OnWarning): void {
  const name = shownName(folder);
  const note = (message: string): void =>
    onWarning({ code: "NOTE", message, files: [folder.path + INFO] });
  const present = folder.splits.filter((split) => presentIn(folder, split).length > 0);
  for (const split of folder.splits) {
    if (present.includes(split)) partsOf(folder, split, undefined, search, onWarning);
    else if (folder.isMatched)
      note(`${name} has no file of its split ${split.name}, which ${INFO} lists`);
  }
  if (present.length > 1)
    note(
      `${name} has the splits ${present.map((split) => split.name).join(", ")}; name one as ${name}:${present[0]!.name}`,
    );
}

function chooseSplits(folders: Folder[], search: Search, onWarning: OnWarning): ShardPart[] {
  const [[folder, other], file] = [folders, search.name];
  if (!folder) throw invalid(`the folder has no ${INFO} of TFDS, so it has no splits`, { file });
  if (other)
    throw invalid(
      `the folder holds ${folders.length} data sets; name one, as ${shownName(folder)}:${search.split}`,
      { file },
    );
  const parts = parseSlices(search.split!, file).flatMap(({ split: wanted, bounds }) => {
    const split =
      folder.splits.find(({ name }) => name === wanted) ??
      folder.splits.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    if (split) return partsOf(folder, split, bounds, search, onWarning);
    if (wanted.toLowerCase() !== "all")
      throw invalid(
        `there is no such split; there are ${folder.splits.map(({ name }) => name).join(", ")}`,
        { file },
      );
    if (bounds) throw invalid("as in TFDS, only one split can be sliced, not all", { file });
    return folder.splits.flatMap((each) => partsOf(folder, each, undefined, search, onWarning));
  });
  if (parts.length > 0) return parts;
  throw new TensorwireError("IO", `${INFO} lists this split, but none of its files is there`, {
    file,
  });
}

/**
 * What to read of the files of one search, with their metadata; of `FOLDER:split`, only that split's.
 * `unlisted` are the other files of TFDS folders.
 */
export async function withTfdsMetadata(
  inputs: readonly Input[],
  patience: Patience,
  onWarning: OnWarning,
): Promise<{ parts: ShardPart[]; unlisted: Input[] }> {
  const search = inputs[0]!.listed!;
  const folders = await foldersAmong(inputs, patience);
  for (const folder of folders) annotate(folder, patience);
  if (search.split !== undefined)
    return { parts: chooseSplits(folders, search, onWarning), unlisted: [] };
  for (const folder of folders) describeWhole(folder, search, onWarning);
  const visible = inputs.filter(({ name, tfds }) => tfds ?? !search.hidden?.has(name!));
  const isUnlisted = ({ name, tfds }: Input): boolean =>
    !tfds && folders.some(({ path, isMatched }) => isMatched && folderAndFile(name!)[0] === path);
  return {
    parts: visible.filter((input) => !isUnlisted(input)).map((input) => ({ input, from: 0 })),
    unlisted: visible.filter(isUnlisted),
  };
}

/** Test data must not end up among training data unless that is asked for. */
export function refuseMixedSplits(inputs: readonly Input[]): void {
  const unnamed = inputs.filter(({ tfds, listed }) => tfds && listed!.split === undefined);
  for (const found of groupBy(unnamed, ({ listed }) => listed!.name)) {
    const [{ listed, tfds }] = found as [Input];
    const distinct = (part: "folder" | "split"): string[] => [
      ...new Set(found.map((input) => input.tfds![part])),
    ];
    const [folders, splits] = [distinct("folder"), distinct("split")];
    const example = `name one, as ${tfds!.folder}:${tfds!.split}`;
    if (splits.length > 1 || folders.length > 1)
      throw invalid(
        folders.length > 1
          ? `it holds ${folders.length} data sets; ${example}`
          : `it holds the splits ${splits.join(", ")}; ${example}, or all of them, as ${tfds!.folder}:all`,
        { file: listed!.name },
      );
  }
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
