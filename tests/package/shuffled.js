// The shuffle of core/dataset/random.h, written plainly from the generators' definitions.

const [U32, U64] = [32, 64].map((bits) => (value) => BigInt.asUintN(bits, value));
const rotate = (word, bits) => U32((word << bits) | (word >> (32n - bits)));

function* splitMix64(state) {
  for (;;) {
    let z = (state = U64(state + 0x9e3779b97f4a7c15n));
    z = U64((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = U64((z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    yield z ^ (z >> 31n);
  }
}

function* xoshiro128(a, b, c, d) {
  for (;;) {
    yield U32(rotate(U32(b * 5n), 7n) * 9n);
    [a, b, c, d] = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ U32(b << 9n), rotate(d ^ b, 11n)];
  }
}

export function shuffledOrder(count, seed) {
  const [first, second] = splitMix64(BigInt(seed));
  const random = xoshiro128(U32(first), first >> 32n, U32(second), second >> 32n);
  const keys = Array.from(
    { length: count },
    () => random.next().value + (random.next().value << 32n),
  );
  return [...keys.keys()].sort((a, b) => Number(keys[a] - keys[b]));
}
