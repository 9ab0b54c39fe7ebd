// Writes records that are framed already, to one file or to shards.

import { checkChoice } from "../base/check.js";
import { ioError, placed } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import { WRITTEN_COMPRESSIONS } from "../engine/bindings.js";
import type { Result } from "../engine/results.js";
import { callOn, currentCore } from "../engine/runtime.js";
import type { Output } from "../types/io.js";
import { shardPlan } from "./shards.js";
import type { WriterOptions } from "./writer.js";

/** So that even the largest record passes through the module in little memory. */
const PIECE_SIZE = 1 << 20;

export class FrameWriter {
  private readonly core = currentCore();
  private readonly writer;
  /** Whether the frames are the file's very bytes. */
  private readonly isPlain;
  private readonly mostBytes;
  private writing = Promise.resolve();

  constructor(
    private readonly output: Output,
    options: Pick<WriterOptions, "compression" | "shards" | "maxRecordBytes">,
  ) {
    const settings = {
      ...shardPlan(options.shards),
      compression: checkChoice(options.compression ?? "none", "compress", WRITTEN_COMPRESSIONS),
      limits: coreLimits(options),
    };
    this.mostBytes = settings.limits.maxRecordBytes;
    this.isPlain = options.shards === undefined && (options.compression ?? "none") === "none";
    this.writer = this.call(() => new this.core.Writer(settings));
  }

  /** Takes whole frames, which must not change afterwards. Calls must not overlap. */
  async write(frames: Uint8Array): Promise<void> {
    // No record in so few bytes can be over the limit.
    if (this.isPlain && frames.length <= this.mostBytes) return this.send(0, frames);
    for (let at = 0; at < frames.length;) {
      at += this.call(() => this.writer.writeFramed(frames.subarray(at, at + PIECE_SIZE)));
      await this.flush(false);
    }
  }

  /** Hands the rest to the output, which is then ready to commit. */
  async finish(): Promise<void> {
    await this.flush(true);
    await this.writing;
  }

  delete(): void {
    this.writer.delete();
  }

  private async flush(last: boolean): Promise<void> {
    for (const { shard, bytes } of this.call(() => this.writer.take(last)))
      await this.send(shard, bytes);
  }

  /** It waits only for the write before, so that the disk works while the next piece is made. */
  private async send(shard: number, bytes: Uint8Array): Promise<void> {
    await this.writing;
    this.writing = this.output.write(shard, bytes).catch((cause: unknown) => {
      throw ioError(cause, this.output.name);
    });
    this.writing.catch(() => undefined); // The next call throws it.
  }

  private call<T>(action: () => Result<T>): T {
    try {
      return callOn(this.core, action);
    } catch (error) {
      throw placed(error, { file: this.output.name });
    }
  }
}
