// One path as an input: a file, or else a pipe or a device.

import { constants, createReadStream, openSync, readSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CHANGED, ioError, TensorwireError } from "../../base/errors.js";
import { chunkStream, onceOnly } from "../chunks.js";
import { CHUNK_SIZE, WHOLE } from "../input.js";
import type { ByteRange, ByteStream, FileVersion, Input } from "../../base/types/io.js";
import { ReadableFile } from "./descriptors.js";
import { identityIn, isVersion, versionOf } from "./identity.js";

export const pathOf = (name: string | URL): string =>
  typeof name === "string" ? name : fileURLToPath(name);

/**
 * Reads synchronously, straight into the module's memory. From the page cache a chunk takes less
 * time than a trip to the thread pool would, and the memory could move during an asynchronous read.
 */
export function rangeReader(descriptor: () => number, range: ByteRange): ByteStream["read"] {
  let position = range.begin;
  return (room) => {
    const wanted = Math.min(CHUNK_SIZE, range.end - position);
    const size = readSync(descriptor(), room(wanted), 0, wanted, position);
    position += size;
    return size;
  };
}

class FileInput implements Input {
  readonly seekable = true;
  /** So that a change of the working folder does not change the file. */
  private readonly absolute;
  readonly name;

  constructor(
    readonly path: string,
    readonly identity: string,
    private readonly sizeWhenFound: number,
    private first: FileVersion | undefined,
  ) {
    this.absolute = resolve((this.name = path));
  }

  get size(): number {
    return this.first?.size ?? this.sizeWhenFound;
  }

  version(): FileVersion {
    const file = this.file();
    try {
      if (!this.first) file.descriptor();
      return this.first!;
    } catch (cause) {
      throw ioError(cause, this.name);
    } finally {
      file.close();
    }
  }

  open(range = WHOLE): ByteStream {
    const file = this.file();
    const read = rangeReader(() => file.descriptor(), range);
    return {
      read: (room) => {
        const size = read(room);
        // After the read, so that the bytes are known to be from before any change.
        if (!isVersion(file.descriptor(), this.first!, false)) throw new Error(CHANGED);
        return size;
      },
      close: () => file.close(),
    };
  }

  private file(): ReadableFile {
    return new ReadableFile(this.absolute, (descriptor) => {
      if (!this.first) this.first = versionOf(descriptor);
      else if (!isVersion(descriptor, this.first, true)) throw new Error(CHANGED);
    });
  }
}

/** As a socket, since a thread that waits in `open` for the pipe's writer could not be stopped. */
function openPipe(path: string): ByteStream {
  let pipe: { destroy(): unknown } | undefined;
  async function* chunks(): AsyncGenerator<unknown> {
    const { Socket } = await import("node:net");
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    yield* (pipe = new Socket({ fd, writable: false }));
  }
  return { ...chunkStream(chunks()), close: () => void pipe?.destroy() };
}

/** With `version`, which another thread has seen, any other version of the file is an error. */
export function fileInput(source: string | URL, version?: FileVersion): Input {
  const name = pathOf(source);
  let stats;
  try {
    stats = statSync(name, { bigint: true });
  } catch (cause) {
    throw ioError(cause, name);
  }
  if (stats.isDirectory())
    throw new TensorwireError("IO", "is a folder, not a file", { file: name });
  if (stats.isFile()) return new FileInput(name, identityIn(stats), Number(stats.size), version);
  const open =
    stats.isFIFO() && process.platform !== "win32"
      ? (): ByteStream => openPipe(name)
      : (): ByteStream => chunkStream(createReadStream(name)[Symbol.asyncIterator]());
  return { name, size: undefined, seekable: false, once: true, open: onceOnly(name, open) };
}
