// The generator behind every seed. The same seed must give the same result in every release.

/** Each use of a seed has a stream of its own, so that a split is independent of the shuffle before it. */
const STREAMS = ["shuffle", "split", "files"] as const;

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

/** The `index`th output, from 1, of SplitMix64. */
function splitMix64(seed: number, index: number): bigint {
  let z = BigInt.asUintN(64, BigInt(seed) + BigInt(index) * 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return z ^ (z >> 31n);
}

/** Blackman and Vigna's xoshiro128**. Stream n takes outputs 2n + 1 and 2n + 2 of SplitMix64 as its state. */
export class Xoshiro128 {
  private readonly state: Int32Array;

  constructor(seed: number, stream: (typeof STREAMS)[number]) {
    const outputs = [1, 2].map((i) => splitMix64(seed, 2 * STREAMS.indexOf(stream) + i));
    this.state = new Int32Array(BigUint64Array.from(outputs).buffer);
  }

  /** 32 random bits. */
  next(): number {
    const { state } = this;
    const result = Math.imul(rotate(Math.imul(state[1]!, 5), 7), 9) >>> 0;
    const shifted = state[1]! << 9;
    state[2]! ^= state[0]!;
    state[3]! ^= state[1]!;
    state[1]! ^= state[2]!;
    state[0]! ^= state[3]!;
    state[2]! ^= shifted;
    state[3] = rotate(state[3]!, 11);
    return result;
  }

  /** From 0 up to, but not including, `bound`. */
  below(bound: number): number {
    return Math.floor(fractionOf(this.next(), this.next()) * bound);
  }
}

/** The first 53 of 64 bits, as a number from 0 up to 1. */
export const fractionOf = (high: number, low: number): number =>
  (high * 2 ** 21 + (low >>> 11)) / 2 ** 53;
