// The form in which records pass from step to step: many at a time, framed already, with their keys.
// The core has done all that looks inside them (core/pipeline/frame_collector.h).

import type { Frames } from "../../engine/bindings.js";

/** Of each record: words 0 to 3 identify it, and 4 and 5 its group. A step may reuse those that are done with. */
export const KEY_WORDS = 6;

export interface Chunk {
  length: number;
  /** Together they are a TFRecord file. Empty where only keys are wanted. */
  frames: Uint8Array;
  /** Where each begins, from 0, and where the last ends. */
  offsets: Int32Array;
  keys: Uint32Array;
}

export function toChunk([{ length, values, offsets }, keys]: Frames): Chunk {
  return { length, frames: values as Uint8Array, offsets, keys: keys.values as Uint32Array };
}

/** The records at these positions, in this order. */
export function take(chunk: Chunk, positions: ArrayLike<number>): Chunk {
  const { length } = positions;
  const offsets = new Int32Array(length + 1);
  const keys = new Uint32Array(length * KEY_WORDS);
  for (let i = 0; i < length; i++) {
    const from = positions[i]!;
    offsets[i + 1] = offsets[i]! + chunk.offsets[from + 1]! - chunk.offsets[from]!;
    for (let word = 0; word < KEY_WORDS; word++)
      keys[i * KEY_WORDS + word] = chunk.keys[from * KEY_WORDS + word]!;
  }
  const frames = new Uint8Array(offsets[length]!);
  for (let first = 0, last = 0; frames.length > 0 && first < length; first = ++last) {
    while (positions[last + 1] === positions[last]! + 1) last++; // Neighbours are copied together.
    const run = chunk.frames.subarray(
      chunk.offsets[positions[first]!],
      chunk.offsets[positions[last]! + 1],
    );
    frames.set(run, offsets[first]);
  }
  return { length, frames, offsets, keys };
}

/** One record, whose frame is not copied. */
export function viewOf(chunk: Chunk, position: number): Chunk {
  const frames = chunk.frames.subarray(chunk.offsets[position], chunk.offsets[position + 1]);
  const keys = chunk.keys.slice(position * KEY_WORDS, (position + 1) * KEY_WORDS);
  return { length: 1, frames, offsets: Int32Array.of(0, frames.length), keys };
}

/** `keeps` is asked about each position once, in order. */
export function select(chunk: Chunk, keeps: (position: number) => boolean): Chunk {
  const positions: number[] = [];
  for (let i = 0; i < chunk.length; i++) if (keeps(i)) positions.push(i);
  return positions.length === chunk.length ? chunk : take(chunk, positions);
}

/** Only the identities, each with a number of up to 53 bits in place of its group. */
export function tagged(
  { length, keys }: Pick<Chunk, "length" | "keys">,
  tagOf: (position: number) => number,
): Chunk {
  const own = keys.slice();
  for (let i = 0; i < length; i++) {
    const tag = tagOf(i);
    own[i * KEY_WORDS + 4] = tag;
    own[i * KEY_WORDS + 5] = tag / 2 ** 32;
  }
  return { length, frames: new Uint8Array(0), offsets: new Int32Array(length + 1), keys: own };
}

export const tagAt = ({ keys }: Chunk, position: number): number =>
  keys[position * KEY_WORDS + 4]! + keys[position * KEY_WORDS + 5]! * 2 ** 32;
