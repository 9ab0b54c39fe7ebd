// The frames of zstd and LZ4 and the members of gzip, outside TFRecord files (core/record/frame_codec.h).

import { callOn, currentCore } from "./runtime.js";
import { FRAME_CODECS } from "./table-bindings.js";

export class FrameDecoder {
  private readonly core = currentCore();
  private readonly handle;

  constructor(codec: (typeof FRAME_CODECS)[number]) {
    this.handle = callOn(this.core, (core) => new core.FrameDecoder(FRAME_CODECS.indexOf(codec)));
  }

  /** What the next bytes stand for, a piece at a time. With `isLast`, they must end a frame. */
  *decode(bytes: Uint8Array, isLast: boolean): Generator<Uint8Array> {
    callOn(this.core, () => this.handle.add(bytes, isLast));
    for (let piece; (piece = callOn(this.core, () => this.handle.next(2 ** 20))).length > 0;)
      yield piece;
  }

  delete(): void {
    this.handle.delete();
  }
}
