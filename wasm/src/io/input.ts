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
