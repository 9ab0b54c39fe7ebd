// A read that is abandoned holds its file until it is collected, which may be long after. So only
// the files that were read last are kept open, and another is opened again when it is next read.

import { closeSync, fstatSync, openSync } from "node:fs";
import { resolve } from "node:path";

const MOST_OPEN = 128;

/** The longest unused first. */
const open = new Map<ReadableFile, number>();

export class ReadableFile {
  private readonly path: string;
  private identity: string | undefined;

  constructor(path: string) {
    this.path = resolve(path);
  }

  /** Good until the next call on any file. */
  descriptor(): number {
    const descriptor = open.get(this) ?? this.open();
    open.delete(this);
    open.set(this, descriptor);
    return descriptor;
  }

  close(): void {
    const descriptor = open.get(this);
    if (open.delete(this)) closeSync(descriptor!);
  }

  private open(): number {
    if (open.size >= MOST_OPEN) open.keys().next().value!.close();
    const descriptor = openSync(this.path, "r");
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    if ((this.identity ??= `${dev} ${ino}`) === `${dev} ${ino}`) return descriptor;
    closeSync(descriptor);
    throw new Error("the file has changed since it was opened");
  }
}
