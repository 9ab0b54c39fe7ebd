// Turns an s3:// or gs:// address into objects, by the rules of names on the disk.

import { TensorwireError } from "../../base/errors.js";
import {
  asPattern,
  folderAndFile,
  isHidden,
  parseFolderSplit,
  shardSet,
  TFDS_INFO,
  visibleTo,
} from "../file-names.js";
import type { Access, Input, Listing } from "../../base/types/io.js";
import { Bucket } from "./bucket.js";

interface Found {
  names: string[];
  root: string;
  split?: string;
  hidden?: Set<string>;
  hasFolder?: (name: string) => boolean;
}

const isVisible = (path: string, listing: Listing): boolean =>
  !path.split("/").some((part) => isHidden(part, listing));

async function inFolder(bucket: Bucket, key: string, listing: Listing): Promise<Found> {
  const prefix = key.replace(/(?<=[^/])$/, "/");
  const root = bucket.base + prefix;
  // A folder's files come before those of a folder whose name goes on, as on a disk.
  const order = (name: string): string => name.replaceAll("/", "\0");
  const all = await bucket.list(prefix);
  const withMetadata = new Set(
    all.map(folderAndFile).flatMap(([folder, file]) => (file === TFDS_INFO ? folder : [])),
  );
  const hidden = new Set<string>();
  const names = all.filter((name) => {
    if (isVisible(name.slice(root.length), listing)) return true;
    const [folder] = folderAndFile(name);
    if (withMetadata.has(folder) && isVisible(folder.slice(root.length), listing)) hidden.add(name);
    return hidden.has(name);
  });
  const folders = new Set(all.map((name) => folderAndFile(name)[0]));
  const hasFolder = (name: string): boolean => folders.has(`${name}/`);
  return { names: names.sort((a, b) => (order(a) < order(b) ? -1 : 1)), root, hidden, hasFolder };
}

async function inShardSet(bucket: Bucket, address: string): Promise<Found> {
  const names = await shardSet(address, (stem) =>
    bucket.list(`${stem.slice(bucket.base.length)}-`),
  );
  return { names, root: folderAndFile(address)[0] };
}

/** A folder that matches stands for the files in it. Undefined if the key is no pattern. */
async function matching(bucket: Bucket, listing: Listing): Promise<Found | undefined> {
  const fixed = /^(.*?)(?:[*?[{\\]|[@!+]\(|\([^)]*\|)/s.exec(bucket.key)?.[1];
  if (fixed === undefined) return undefined;
  const folder = fixed.replace(/[^/]*$/, "");
  const root = bucket.base + folder;
  const pattern = asPattern(bucket.key.slice(folder.length).replace(/\/$/, ""));
  const { default: picomatch } = await import("picomatch");
  const [fits, isShown] = [picomatch(pattern, { posix: true }), visibleTo(pattern)];
  const names = (await bucket.list(fixed)).filter((name) => {
    const parts = name.slice(root.length).split("/");
    return parts.some((_, i) => {
      const [match, rest] = [parts.slice(0, i + 1).join("/"), parts.slice(i + 1).join("/")];
      return fits(match) && isShown(match) && isVisible(rest, listing);
    });
  });
  return { names: names.sort(), root };
}

async function search(bucket: Bucket, address: string, listing: Listing): Promise<Found> {
  const folder = await inFolder(bucket, bucket.key, listing);
  if (folder.names.length > 0) return folder;
  const named = parseFolderSplit(bucket.key);
  const dataSet = named && (await inFolder(bucket, named.folder, listing));
  if (dataSet?.names.length) return { ...dataSet, split: named!.split };
  const shards = await inShardSet(bucket, address);
  if (shards.names.length > 0) return shards;
  const matches = await matching(bucket, listing);
  if (matches?.names.length) return matches;
  throw new TensorwireError("IO", matches ? "no object matches" : "no such object or folder", {
    file: address,
  });
}

/** For an empty object. Without the right to list, that cannot be told, which is an error. */
const marksFolder = async (bucket: Bucket): Promise<boolean> =>
  (await bucket.list(`${bucket.key}/`)).length > 0;

export const bucketInput = (address: string, access: Access): Input =>
  new Bucket(address, access).input(address);

/** An object of just that name wins over every other reading of it, unless it only marks a folder. */
export async function bucketInputs(
  address: string,
  listing: Listing,
  access: Access,
): Promise<Input[]> {
  const bucket = new Bucket(address, access);
  if (/[^/]$/.test(bucket.key)) {
    const found = await bucket.lookUp(bucket.key);
    if (found === "found" || (found === "empty" && !(await marksFolder(bucket))))
      return [Object.assign(bucket.input(address), { source: address })];
    if (found !== "empty" && !found.mayBeAbsent)
      throw new TensorwireError("IO", found.reason, { file: address });
  }
  const { names, ...found } = await search(bucket, address, listing);
  const listed = { ...found, name: address, lacks: (name: string) => bucket.lacks(name) };
  return names.map((name) => Object.assign(bucket.input(name), { source: name, listed }));
}
