// What the importers of media share: reading files that the data names, and gathering their records.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { allows, call, identityOf, ioError, plural, type RecordSource } from "#internal";
import { TensorwireError } from "tensorwire";
import { partsWithin } from "../folder-layout.js";
import type { Context, File } from "./common.js";

/** Is refused before it is read, if it could not be in a record. */
export function readMedia(path: string, { rules: { limits } }: Context): Uint8Array {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a file");
  if (stats.size > limits.maxRecordBytes)
    throw new TensorwireError(
      "LIMIT",
      `it has ${stats.size} bytes, over the limit maxRecordBytes of ${limits.maxRecordBytes}`,
    );
  return readFileSync(path);
}

export const OUTSIDE_LINK =
  "it is a link that leads out of the folder (if that is meant, give --allow outside-links)";

/** With a separator at its end. The same call resolves each file, since Node's other one may spell a path differently. */
export const realFolder = (folder: string): string => join(realpathSync.native(folder), sep);

/** Reads the files that a table names. No name leads outside the folder, nor a link unless that is allowed. */
export class MediaFolder {
  private readonly real;
  /** The identities of those that have been read. */
  readonly used = new Set<string | undefined>();

  constructor(
    private readonly folder: string,
    private readonly context: Context,
  ) {
    try {
      this.real = realFolder(folder);
    } catch (cause) {
      throw ioError(cause, folder);
    }
  }

  read(name: string): Uint8Array {
    const refuse = (problem: string): Error => new Error(`${JSON.stringify(name)} ${problem}`);
    const parts = partsWithin(name);
    if (!parts) throw refuse(`is not a path inside ${this.folder}`);
    try {
      const path = realpathSync.native(join(this.real, ...parts));
      if (!path.startsWith(this.real) && !allows(this.context.options, "outside-links"))
        throw new Error(OUTSIDE_LINK);
      const identity = identityOf(path);
      if (this.context.job.outputs.has(identity!))
        throw new Error("it would be overwritten by the output");
      this.used.add(identity);
      return readMedia(path, this.context);
    } catch (cause) {
      const { code, reason } = ioError(cause, undefined);
      throw new TensorwireError(
        code,
        `${JSON.stringify(name)} in ${this.folder} cannot be read: ${reason}`,
      );
    }
  }
}

export function noteSkipped(files: File[], why: string, { job }: Context): void {
  if (files.length > 0)
    job.note(`skipped ${plural(files.length, "file")} ${why}, such as ${files[0]!.name}`);
}

/** One record a block, so that a limit reads no more files than it needs. */
export function sourceOfRecords(
  records: () => AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
  names: readonly string[] = [],
): RecordSource {
  return {
    names,
    hasOtherNames: true,
    async *blocks() {
      for await (const record of records()) {
        const frames = call((core) => core.frameOf(record));
        yield { file: 0, frames, offsets: Int32Array.of(0, frames.length) };
      }
    },
  };
}
