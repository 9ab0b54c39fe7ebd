// Arrow's JavaScript believes any count in a file's metadata. With one bit changed it would make a
// billion fields or buffers out of nothing, and the process would run out of memory.

import { VectorLoader } from "apache-arrow/visitor/vectorloader";
import { ByteBuffer } from "flatbuffers";

/** For the whole program. It refuses only counts that reach past the data, which no valid file has. */
export function boundCounts(): void {
  ByteBuffer.prototype.__vector_len = function (offset: number): number {
    const length = this.readInt32(this.__indirect(offset));
    if (length < 0 || length > this.capacity())
      throw new RangeError("a vector is longer than its buffer");
    return length;
  };
  Object.assign(VectorLoader.prototype, {
    nextBufferRange(this: { buffers: unknown[]; buffersIndex: number }): unknown {
      if (++this.buffersIndex > this.buffers.length) throw new RangeError("too few buffers");
      return this.buffers[this.buffersIndex];
    },
  });
}
