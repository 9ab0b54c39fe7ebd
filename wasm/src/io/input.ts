import type { SingleSource } from "./source.js";

/** Gives `size` bytes to write into, good until the next `await`. */
export type Room = (size: number) => Uint8Array;

/** One pass over an input's bytes. */
export interface ByteStream {
  /** Writes the next bytes into some room, and returns how many: 0 at the end. */
  read(room: Room): number | Promise<number>;
  close(): void;
}

export interface ByteRange {
  begin: number;
  end: number;
}

/** One file, whatever kind of source it came from. */
export interface Input {
  /** For messages. */
  readonly name: string | undefined;
  readonly size: number | undefined;
  /** Whether it can be opened more than once, and with a range. */
  readonly seekable: boolean;
  /** What it was made from. */
  source?: SingleSource;
  /** Where another thread can open it, if it is a whole file on the disk. */
  readonly path?: string;
  /** Where it begins, if it is part of a file. Ranges still count from the start of the file. */
  readonly start?: { begin: number; record: number };
  /** Its size and whether it is seekable are known only once a range of it has been read. */
  readonly remote?: true;
  open(range?: ByteRange, maxRetries?: number): ByteStream;
}

/** Small enough to still be in the CPU's cache when it is decoded. */
export const CHUNK_SIZE = 256 * 1024;

/** Waits for a read, but not past an abort. */
export function abortable<T>(pending: T | Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(pending);
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener("abort", abort);
    Promise.resolve(pending)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort));
  });
}
