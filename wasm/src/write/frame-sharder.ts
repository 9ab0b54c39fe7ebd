// Divides records that are framed already among the shards of one output.

import { placed } from "../base/errors.js";
import { coreLimits } from "../base/limits.js";
import type { ShardBytes } from "../engine/bindings.js";
import type { Result } from "../engine/results.js";
import { callOn, currentCore } from "../engine/runtime.js";
import { shardPlan } from "./shards.js";
import type { WriterOptions } from "./writer.js";

/** So that even the largest record passes through the module in little memory. */
const PIECE_SIZE = 1 << 20;

export class FrameSharder {
  private readonly core = currentCore();
  private readonly writer;
  private readonly isOneFile;
  private readonly mostBytes;

  constructor(
    private readonly name: string | undefined,
    options: Pick<WriterOptions, "shards" | "maxRecordBytes">,
  ) {
    const settings = { ...shardPlan(options.shards), compression: 0, limits: coreLimits(options) };
    this.mostBytes = settings.limits.maxRecordBytes;
    this.isOneFile = options.shards === undefined;
    this.writer = this.call(() => new this.core.Writer(settings));
  }

  /** Takes whole frames, which must not change afterwards. */
  *add(frames: Uint8Array): Generator<ShardBytes, void, void> {
    // No record in so few bytes can be over the limit.
    if (this.isOneFile && frames.length <= this.mostBytes) return yield { shard: 0, bytes: frames };
    for (let at = 0; at < frames.length;) {
      at += this.call(() => this.writer.writeFramed(frames.subarray(at, at + PIECE_SIZE)));
      yield* this.call(() => this.writer.take(false));
    }
  }

  /** After these, every shard has had a piece, if only an empty one. */
  finish(): ShardBytes[] {
    return this.call(() => this.writer.take(true));
  }

  delete(): void {
    this.writer.delete();
  }

  private call<T>(action: () => Result<T>): T {
    try {
      return callOn(this.core, action);
    } catch (error) {
      throw placed(error, { file: this.name });
    }
  }
}
