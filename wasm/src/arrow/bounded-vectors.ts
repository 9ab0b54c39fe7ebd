// Arrow's metadata is FlatBuffers, whose JavaScript reader believes any length. With one bit changed, Arrow
// would make a billion fields out of nothing, and the process would run out of memory.

import { ByteBuffer } from "flatbuffers";

/** For the whole program. It refuses only a vector that is longer than its buffer, which no valid data has. */
export function boundVectors(): void {
  ByteBuffer.prototype.__vector_len = function (offset: number): number {
    const length = this.readInt32(this.__indirect(offset));
    if (length < 0 || length > this.capacity()) throw new RangeError("a vector is longer than its buffer");
    return length;
  };
}
