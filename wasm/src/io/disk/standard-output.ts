import { fstatSync, writeSync } from "node:fs";
import { nodeStreamOutput } from "../output.js";
import type { Output } from "../../base/types/io.js";

/** Whether Node would write it synchronously, which it does without noticing a short write. */
export function isStandardOutputAFile(): boolean {
  const stats = fstatSync(1);
  return !stats.isFIFO() && !stats.isSocket() && !process.stdout.isTTY;
}

/** Writes all the bytes, or throws. */
export function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writeSync(descriptor, bytes, written);
}

/** Replacing the file behind such a name would lose what has been appended to it. */
export const namesStandardOutput = (name: unknown): boolean =>
  name === "-" || name === "/dev/stdout" || name === "/dev/fd/1";

let shared: Output | undefined;

/** Every write is whole or fails. It stays open after a commit, for whatever is printed next. */
export function standardOutput(): Output {
  return (shared ??= {
    name: "standard output",
    write: isStandardOutputAFile()
      ? (_, bytes) => new Promise((resolve) => resolve(writeFully(1, bytes)))
      : nodeStreamOutput(process.stdout).write,
    commit: () => Promise.resolve({ files: [] }),
    discard: () => Promise.resolve(),
  });
}
