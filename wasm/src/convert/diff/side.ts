// One side of a comparison: the hashes of its records, and a way back to those that are to be shown.

import { asSource, type Chunk, type Input, KEY_WORDS, readFrames, toChunk } from "#internal";
import type { Warning } from "tensorwire";
import type { DiffOptions } from "../types.js";
import { type Content, contentOf } from "./describe.js";

const [HEADER_BYTES, CRC_BYTES] = [12, 4];

export class Side {
  records = 0;
  /** By name, for the `features` that no record has. */
  readonly unknown = new Map<string, Warning>();
  /** A pipe cannot be gone back to, so its records come with their hashes. */
  readonly isReadOnce;

  constructor(
    private readonly inputs: readonly Input[],
    private readonly options: DiffOptions,
  ) {
    this.isReadOnce = inputs.some(({ once }) => once);
  }

  async *chunks(): AsyncGenerator<Chunk, undefined> {
    const onWarning = (warning: Warning): unknown =>
      warning.code === "UNKNOWN_FEATURE"
        ? this.unknown.set(warning.feature!, warning)
        : this.options.onWarning?.(warning);
    for await (const chunk of this.read({ ...this.options, onWarning }, this.isReadOnce)) {
      this.records += chunk.length;
      yield chunk;
    }
  }

  /** For a chunk that has frames. */
  contentAt({ frames, offsets, keys }: Chunk, position: number): Content {
    const record = frames.subarray(
      offsets[position]! + HEADER_BYTES,
      offsets[position + 1]! - CRC_BYTES,
    );
    const content = contentOf(record, (keys[position * KEY_WORDS]! & 1) === 1, this.options);
    const { features } = this.options;
    return new Map([...content].filter(([name]) => features?.includes(name!) ?? true));
  }

  /** The records with these rising numbers, from chunks of all the records or else by reading again. */
  async *contentsAt(
    numbers: number[],
    all?: AsyncIterable<Chunk>,
  ): AsyncGenerator<Content, undefined> {
    if (numbers.length === 0) return;
    let [first, next] = [all ? 0 : numbers[0]!, 0];
    const window = { skip: (this.options.skip ?? 0) + first, limit: numbers.at(-1)! + 1 - first };
    const quiet = { ...this.options, ...window, onProgress: undefined, onWarning: undefined };
    for await (const chunk of all ?? this.read(quiet, true)) {
      for (; numbers[next]! < first + chunk.length; next++)
        yield this.contentAt(chunk, numbers[next]! - first);
      first += chunk.length;
    }
  }

  private async *read(options: DiffOptions, frames: boolean): AsyncGenerator<Chunk> {
    const collect = { frames, identity: [], group: [], seed: 0 };
    for await (const found of readFrames(asSource(this.inputs), {
      ...options,
      onDamage: undefined,
      collect,
    }))
      yield toChunk(found);
  }
}
