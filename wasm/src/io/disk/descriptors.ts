// A read that is abandoned holds its file until it is collected, which may be long after. So only
// the files that were read last are kept open, and another is opened again when it is next read.

import { closeSync, openSync } from "node:fs";

const MOST_OPEN = 128;

/** The longest unused first. */
const open = new Map<ReadableFile, number>();

export class ReadableFile {
  /** `onOpen` may refuse what is found at the path, by throwing. */
  constructor(
    private readonly path: string,
    private readonly onOpen: (descriptor: number) => void,
  ) {}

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
    try {
      this.onOpen(descriptor);
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
    return descriptor;
  }
}
