// What long work in the library needs: room outside memory, and a chance for the caller to stop it.

import { platform } from "../../base/platform.js";
import { Resources } from "../../engine/resources.js";
import type { Input, Scratch } from "../../base/types/io.js";
import { blobInput } from "../chunks.js";

const MILLISECONDS_BETWEEN_PAUSES = 20;

/** A browser has no temporary files. */
class MemoryScratch implements Scratch {
  size = 0;
  private readonly pieces = new Map<number, Uint8Array<ArrayBuffer>>();

  append({ buffer, byteOffset, byteLength }: ArrayBufferView): void {
    this.pieces.set(this.size, new Uint8Array(buffer, byteOffset, byteLength).slice());
    this.size += byteLength;
  }

  read(position: number, bytes: Uint8Array): void {
    for (let at = 0, piece; at < bytes.length; at += piece.length)
      bytes.set((piece = this.pieces.get(position + at)!), at);
  }

  asInput(name: string | undefined): Input {
    return blobInput(new Blob([...this.pieces.values()]), name);
  }

  close(): void {
    this.pieces.clear();
  }
}

export class Workspace {
  readonly resources = new Resources();
  private lastPause = Date.now();

  constructor(readonly signal: AbortSignal | undefined) {}

  /** It is gone when the resources are released, if it has not been closed before. */
  scratchFile(): Scratch {
    const file = platform.files?.scratch() ?? new MemoryScratch();
    this.resources.add(() => file.close());
    return file;
  }

  /** For long work that waits for nothing: lets timers and signals through now and then. */
  async pause(): Promise<void> {
    if (Date.now() - this.lastPause >= MILLISECONDS_BETWEEN_PAUSES) {
      await platform.pause();
      this.lastPause = Date.now();
    }
    this.signal?.throwIfAborted();
  }
}
