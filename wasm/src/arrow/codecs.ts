// The compressions of Arrow IPC, which Arrow's JavaScript leaves to its user.

import { compressionRegistry, CompressionType } from "apache-arrow";
import { decompress as fromZstd } from "fzstd";
import lz4 from "lz4js";

const LZ4_FLAGS = { contentSize: 0x08, blockChecksum: 0x10 };
/** The most that one byte of LZ4 can stand for. */
const LZ4_RATIO = 255;

/** lz4js believes the sizes in a frame, and would copy gigabytes of nothing for one changed bit. */
function fromLz4(frame: Uint8Array): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const flags = view.getUint8(4);
  const sized = flags & LZ4_FLAGS.contentSize;
  if (sized && view.getBigUint64(6, true) > LZ4_RATIO * frame.length) throw new RangeError();
  // The view throws a RangeError for a block that runs past the end.
  for (let at = sized ? 15 : 7, size; (size = view.getUint32(at, true) % 2 ** 31);)
    at += 4 + size + (flags & LZ4_FLAGS.blockChecksum ? 4 : 0);
  return lz4.decompress(frame);
}

/** Arrow views the result as wider numbers. */
const aligned = (bytes: Uint8Array): Uint8Array =>
  bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);

/** The registry is the whole program's, so a codec that is there already stays. */
export function registerCodecs(): void {
  for (const [type, decode] of [
    [CompressionType.LZ4_FRAME, fromLz4],
    [CompressionType.ZSTD, fromZstd],
  ] as const)
    if (!compressionRegistry.get(type))
      compressionRegistry.set(type, { decode: (bytes) => aligned(decode(bytes)) });
}
