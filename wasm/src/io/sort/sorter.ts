// Sorts any number of records in bounded memory, by a key of 64 evenly spread bits: words 1 and 0 of
// their keys. What does not fit is dealt into 256 piles on the disk by the key's first byte, and each
// pile is then sorted by the rest in the same way. Equal keys keep their order, so the result does
// not depend on how much fits.

import { type Chunk, KEY_WORDS, take, viewOf } from "./chunk.js";
import { Spill } from "./spill.js";
import type { Workspace } from "./workspace.js";

const MOST_BYTES = 64 * 2 ** 20;
const MOST_RECORDS = 2 ** 20;
const OUTPUT_BYTES = 2 ** 20;
const OUTPUT_RECORDS = 2 ** 14;
const KEY_BYTES = 8;

/** The records that are in memory. Pages that are never written take no room. */
class Held implements Chunk {
  length = 0;
  private readonly own = new Uint8Array(MOST_BYTES);
  frames: Uint8Array = this.own;
  readonly offsets = new Int32Array(MOST_RECORDS + 1);
  readonly keys = new Uint32Array(MOST_RECORDS * KEY_WORDS);
  private readonly order = new Uint32Array(MOST_RECORDS);
  private readonly slots = new Uint32Array(MOST_RECORDS + 1);

  /** An empty one has room for any chunk: one that is too large becomes its memory. */
  hasRoomFor({ length, frames }: Chunk): boolean {
    const size = this.offsets[this.length]! + frames.length;
    return (
      this.length === 0 || (size <= this.frames.length && this.length + length <= MOST_RECORDS)
    );
  }

  add({ length, frames, offsets, keys }: Chunk): void {
    const end = this.offsets[this.length]!;
    if (frames.length > this.frames.length) this.frames = frames;
    else this.frames.set(frames, end);
    this.keys.set(keys, this.length * KEY_WORDS);
    for (let i = 1; i <= length; i++) this.offsets[this.length + i] = end + offsets[i]!;
    this.length += length;
  }

  /** The 32 bits of a key that follow its first `level` bytes. */
  bitsAfter(position: number, level: number): number {
    const low = this.keys[position * KEY_WORDS]!;
    const high = this.keys[position * KEY_WORDS + 1]!;
    if (level === 0) return high;
    return (
      (level < 4 ? (high << (8 * level)) | (low >>> (32 - 8 * level)) : low << (8 * level - 32)) >>>
      0
    );
  }

  /** Counting puts each record near its place, as the keys are spread evenly. Insertion does the rest. */
  sortedPositions(level: number): Uint32Array {
    const { length, keys, order, slots } = this;
    const slotOf = (i: number): number => Math.floor((this.bitsAfter(i, level) / 2 ** 32) * length);
    slots.fill(0, 0, length + 1);
    for (let i = 0; i < length; i++) slots[slotOf(i) + 1]!++;
    for (let i = 0; i < length; i++) slots[i + 1]! += slots[i]!;
    for (let i = 0; i < length; i++) order[slots[slotOf(i)]!++] = i;
    const isAbove = (a: number, b: number): boolean =>
      keys[a + 1] === keys[b + 1] ? keys[a]! > keys[b]! : keys[a + 1]! > keys[b + 1]!;
    for (let i = 1; i < length; i++) {
      const position = order[i]!;
      let at = i;
      for (; at > 0 && isAbove(order[at - 1]! * KEY_WORDS, position * KEY_WORDS); at--)
        order[at] = order[at - 1]!;
      order[at] = position;
    }
    return order.subarray(0, length);
  }

  /** Empties it, in sorted chunks that each belong to one pile. */
  *drain(level: number, intoPiles: boolean): Generator<[chunk: Chunk, pile: number]> {
    const order = this.sortedPositions(level);
    const pileOf = (i: number): number => (intoPiles ? this.bitsAfter(order[i]!, level) >>> 24 : 0);
    const { frames, offsets } = this;
    // A chunk that was too large to copy in is not copied out either: its records go one by one.
    const isBorrowed = frames !== this.own;
    for (let begin = 0, end = 0; begin < order.length; begin = end) {
      const pile = pileOf(begin);
      const last = Math.min(order.length, begin + (isBorrowed ? 1 : OUTPUT_RECORDS));
      for (let size = 0; end < last && size < OUTPUT_BYTES && pileOf(end) === pile; end++)
        size += offsets[order[end]! + 1]! - offsets[order[end]!]!;
      yield [
        isBorrowed ? viewOf(this, order[begin]!) : take(this, order.subarray(begin, end)),
        pile,
      ];
    }
    this.frames = this.own;
    this.length = 0;
  }
}

export class Sorter {
  records = 0;
  private spill: Spill | undefined;

  /** `level` is how many leading bytes all the keys have in common. */
  constructor(
    private readonly workspace: Workspace,
    private readonly level = 0,
    private readonly held = new Held(),
  ) {}

  add(chunk: Chunk): void {
    if (!this.held.hasRoomFor(chunk)) this.spillHeld();
    this.held.add(chunk);
    this.records += chunk.length;
  }

  /** Once, after the last `add`. */
  async *sorted(): AsyncGenerator<Chunk> {
    const { workspace, level, held, spill } = this;
    if (!spill) {
      for (const [chunk] of held.drain(level, false)) {
        yield chunk;
        await workspace.pause();
      }
      return;
    }
    this.spillHeld();
    for (let pile = 0; pile < 256; pile++) {
      if (level + 1 === KEY_BYTES) {
        yield* spill.read(pile); // Its keys are all equal.
        continue;
      }
      const rest = new Sorter(workspace, level + 1, held);
      for await (const chunk of spill.read(pile)) rest.add(chunk);
      yield* rest.sorted();
    }
    spill.close();
  }

  private spillHeld(): void {
    this.spill ??= new Spill(this.workspace);
    for (const [chunk, pile] of this.held.drain(this.level, true)) this.spill.add(chunk, pile);
  }
}

/**
 * Goes through the records of a sorter whose keys are identities, and calls `add` with each. It gives
 * back a state, which the next record of that identity gets in turn, and `finish` after the last.
 */
export async function foldIdentities<State>(
  sorter: Sorter,
  add: (state: State | undefined, chunk: Chunk, position: number) => State,
  finish: (state: State) => void = (): void => undefined,
): Promise<void> {
  // Only the first half of an identity is sorted by, so in rare cases several are mixed in one run.
  let run: { third: number; fourth: number; state: State }[] = [];
  let [first, second] = [-1, -1];
  for await (const chunk of sorter.sorted()) {
    const { keys } = chunk;
    for (let i = 0, at = 0; i < chunk.length; i++, at += KEY_WORDS) {
      if (keys[at] !== first || keys[at + 1] !== second) {
        for (const { state } of run) finish(state);
        [run, first, second] = [[], keys[at]!, keys[at + 1]!];
      }
      const known = run.find(
        ({ third, fourth }) => third === keys[at + 2] && fourth === keys[at + 3],
      );
      if (known) known.state = add(known.state, chunk, i);
      else
        run.push({ third: keys[at + 2]!, fourth: keys[at + 3]!, state: add(undefined, chunk, i) });
    }
  }
  for (const { state } of run) finish(state);
}
