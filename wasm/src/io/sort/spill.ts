// Chunks in a temporary file, for steps that must see all the records before they give the first.

import { type Chunk, KEY_WORDS } from "./chunk.js";
import type { Workspace } from "./workspace.js";

/** Numbered piles of chunks, each of which is read back in the order in which it was added. */
export class Spill {
  records = 0;
  private readonly file;
  /** For each chunk of each pile: its position in the file, its length, and the size of its frames. */
  private readonly piles: (number[] | undefined)[] = [];

  constructor(private readonly workspace: Workspace) {
    this.file = workspace.scratchFile();
  }

  add({ length, offsets, keys, frames }: Chunk, pile = 0): void {
    if (length === 0) return;
    (this.piles[pile] ??= []).push(this.file.size, length, frames.length);
    for (const part of [offsets, keys, frames]) this.file.append(part);
    this.records += length;
  }

  async *read(pile = 0): AsyncGenerator<Chunk> {
    const entries = this.piles[pile] ?? [];
    for (let at = 0; at < entries.length; at += 3) {
      const [position, length, size] = entries.slice(at, at + 3) as [number, number, number];
      const keysAt = 4 * (length + 1);
      const framesAt = keysAt + 4 * KEY_WORDS * length;
      const bytes = new Uint8Array(framesAt + size);
      this.file.read(position, bytes);
      const offsets = new Int32Array(bytes.buffer, 0, length + 1);
      const keys = new Uint32Array(bytes.buffer, keysAt, KEY_WORDS * length);
      yield { length, offsets, keys, frames: bytes.subarray(framesAt) };
      await this.workspace.pause();
    }
  }

  /** Reads the only pile for the last time. */
  async *drain(): AsyncGenerator<Chunk> {
    yield* this.read();
    this.close();
  }

  close(): void {
    this.file.close();
  }
}
