// Telling files apart by what they are, since one file has many names and one name many files in turn.

import { type BigIntStats, fstatSync, readSync, statSync } from "node:fs";
import type { FileVersion } from "../../base/types/io.js";

const ENDING_BYTES = 4096;

export const identityIn = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;

/** Of a path or a descriptor. Undefined unless it is a regular file, the only kind that writing can harm. */
export function identityOf(file: string | number): string | undefined {
  try {
    const stats =
      typeof file === "number"
        ? fstatSync(file, { bigint: true })
        : statSync(file, { bigint: true });
    return stats.isFile() ? identityIn(stats) : undefined;
  } catch {
    return undefined; // What cannot be looked at is reported when it is used.
  }
}

/** FNV-1a of the bytes before `end`. */
function hashOfEnding(descriptor: number, end: number): number {
  const bytes = new Uint8Array(Math.min(end, ENDING_BYTES));
  const size = readSync(descriptor, bytes, 0, bytes.length, end - bytes.length);
  let hash = 0x811c9dc5;
  for (let i = 0; i < size; i++) hash = Math.imul(hash ^ bytes[i]!, 0x01000193);
  return hash;
}

export function versionOf(descriptor: number): FileVersion {
  const stats = fstatSync(descriptor, { bigint: true });
  const size = Number(stats.size);
  const ending = hashOfEnding(descriptor, size);
  return { identity: identityIn(stats), size, modified: stats.mtimeNs, ending };
}

/**
 * Whether the file is still that version, or that with more appended, as a log would be. Clocks are
 * coarse, so with `thorough` its ending is compared even if its size and time are the same.
 */
export function isVersion(descriptor: number, version: FileVersion, thorough: boolean): boolean {
  const stats = fstatSync(descriptor, { bigint: true });
  const growth = Number(stats.size) - version.size;
  if (identityIn(stats) !== version.identity || growth < 0) return false;
  if (growth === 0 && stats.mtimeNs !== version.modified) return false;
  return (growth === 0 && !thorough) || hashOfEnding(descriptor, version.size) === version.ending;
}
