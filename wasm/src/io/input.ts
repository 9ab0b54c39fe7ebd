// Helpers for reading any input.

import { ioError, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { ByteRange, Input } from "../base/types/io.js";

/** Small enough to still be in the CPU's cache when it is decoded. */
export const CHUNK_SIZE = 256 * 1024;

export const WHOLE: Readonly<ByteRange> = { begin: 0, end: Infinity };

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

export async function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    await abortable(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal);
  } finally {
    clearTimeout(timer);
  }
}

export interface RetryOptions {
  maxRetries: number;
  signal: AbortSignal | undefined;
}

/** The input's bytes, in chunks that are the caller's to keep, and are read into what `room` gives. */
export async function* chunksOf(
  input: Input,
  { maxRetries, signal }: RetryOptions,
  range?: ByteRange,
  room = (size: number): Uint8Array<ArrayBuffer> => new Uint8Array(platform.allocate(size)),
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const stream = input.open(range, maxRetries);
  try {
    for (;;) {
      let chunk = new Uint8Array(0);
      signal?.throwIfAborted();
      const size = await abortable(
        stream.read((wanted) => (chunk = room(wanted))),
        signal,
      );
      if (size === 0) return;
      yield chunk.subarray(0, size);
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw ioError(cause, input.name);
  } finally {
    stream.close();
  }
}

const MOST_WHOLE_BYTES = 2 ** 26;

/** All of a small file, such as a schema. */
export async function readWhole(input: Input, retry: RetryOptions): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of chunksOf(input, retry)) {
    if ((size += chunk.length) > MOST_WHOLE_BYTES)
      throw new TensorwireError("LIMIT", "a schema or metadata file may have up to 64 MiB", {
        file: input.name,
      });
    chunks.push(chunk);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
