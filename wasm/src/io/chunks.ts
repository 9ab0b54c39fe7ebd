// Inputs whose bytes arrive as chunks of any size.

import { checkBytes } from "../base/check.js";
import { CHANGED, invalid, TensorwireError } from "../base/errors.js";
import { platform } from "../base/platform.js";
import type { ByteStream, Input } from "../base/types/io.js";
import { CHUNK_SIZE } from "./input.js";

export type Chunks = AsyncIterator<unknown> | Iterator<unknown>;

export function chunkStream(chunks: Chunks): ByteStream {
  let rest: Uint8Array = new Uint8Array(0);
  return {
    async read(room) {
      while (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) return 0;
        rest = checkBytes(next.value, "each chunk of a stream");
      }
      const part = rest.subarray(0, CHUNK_SIZE);
      room(part.length).set(part);
      rest = rest.subarray(part.length);
      return part.length;
    },
    close() {
      // Not awaited: a source that is stuck in a read must not hold up an abort.
      Promise.resolve(chunks.return?.()).catch(() => undefined);
    },
  };
}

/** Not every browser can iterate a ReadableStream. */
export function webChunks(stream: ReadableStream<Uint8Array>): AsyncIterator<Uint8Array> {
  const reader = stream.getReader();
  return {
    next: () => reader.read() as Promise<IteratorResult<Uint8Array>>,
    return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
  };
}

export function bytesInput(bytes: Uint8Array, name?: string): Input {
  return {
    name,
    size: bytes.length,
    seekable: true,
    open: (range) => chunkStream([bytes.subarray(range?.begin, range?.end)].values()),
  };
}

const BLOB_BUFFER_SIZE = 2 ** 21;
/** Chromium takes about 5 ms to start the stream of each slice. */
const BLOB_SLICE_SIZE = 2 ** 26;

/** Undefined in hosts whose Blobs do not give byte streams. */
function byteReader(blob: Blob): ReadableStreamBYOBReader | undefined {
  try {
    return blob.stream().getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

/**
 * Into one buffer again and again, which in Chromium is four times as fast as a new one each time.
 * It counts bytes, since a read that waits for the end of such a stream may never settle.
 */
async function* chunksOfBlob(blob: Blob): AsyncGenerator<Uint8Array, void, void> {
  const reader = blob.size > CHUNK_SIZE && byteReader(blob);
  if (!reader) return yield new Uint8Array(await blob.arrayBuffer());
  try {
    for (
      let left = blob.size, buffer = new ArrayBuffer(Math.min(left, BLOB_BUFFER_SIZE));
      left > 0;
    ) {
      const { done, value } = await reader.read(new Uint8Array(buffer));
      if (done) throw new Error(CHANGED);
      [left, buffer] = [left - value.length, value.buffer];
      yield value;
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

export function blobInput(blob: Blob, name = (blob as Partial<File>).name): Input {
  let ready: Promise<unknown> | undefined;
  // Slices are read only when asked for, whereas a Blob's stream may run far ahead of its reader.
  async function* slices(begin: number, end: number): AsyncGenerator<Uint8Array> {
    try {
      // In Chromium, the stream of a large Blob that is still being put together never gives a byte.
      if (blob.size > CHUNK_SIZE) await (ready ??= blob.slice(-1).arrayBuffer());
      for (let at = begin; at < end; at += BLOB_SLICE_SIZE)
        yield* chunksOfBlob(blob.slice(at, Math.min(at + BLOB_SLICE_SIZE, end)));
    } catch (cause) {
      // Browsers refuse a picked file that has changed, each with an error of its own.
      throw "lastModified" in blob
        ? new Error(`${CHANGED}, or can no longer be read`, { cause })
        : cause;
    }
  }
  return {
    name,
    size: blob.size,
    seekable: true,
    open: (range) => chunkStream(slices(range?.begin ?? 0, range?.end ?? blob.size)),
  };
}

/** A second pass over a pipe or a stream would find it empty and report no records, or wait for ever. */
export const readAlready = (file: string | undefined): TensorwireError =>
  invalid(
    "this stream has been read already; it can be read only once, so save it as a file for a job that takes two passes",
    { file },
  );

export function onceOnly(name: string | undefined, open: () => ByteStream): () => ByteStream {
  let isUsed = false;
  return () => {
    if (isUsed) throw readAlready(name);
    isUsed = true;
    return open();
  };
}

const consumed = new WeakSet();

export function streamInput(
  source: ReadableStream<Uint8Array> | AsyncIterable<unknown>,
  name = "path" in source && typeof source.path === "string" ? source.path : undefined,
): Input {
  return {
    name,
    size: undefined,
    seekable: false,
    once: true,
    identity: platform.files?.identityOf(source),
    open() {
      const chunks = "getReader" in source ? undefined : source[Symbol.asyncIterator]();
      if (consumed.has(source)) throw readAlready(name);
      // An iterable that gives a new iterator each time can be read again.
      if (!chunks || "pipe" in source || (chunks as unknown) === source) consumed.add(source);
      return chunkStream(chunks ?? webChunks(source as ReadableStream<Uint8Array>));
    },
  };
}
