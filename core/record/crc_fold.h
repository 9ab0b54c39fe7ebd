// A CRC with XORs alone, for CPUs with no CRC instruction, such as WebAssembly's.
//
// Take a multiple of the CRC's polynomial with few terms. Squaring it seven times shows that it
// stays one when exponents count 16-byte blocks. So a block can be zeroed, without changing the
// CRC, by XORing it into the blocks that follow it at the terms' distances from the highest. Doing
// that to all but the last few hundred blocks leaves only those for the tables.

#pragma once

#include <algorithm>

#include "tensorwire/base/simd.h"

namespace tensorwire {

// The multiple is x^kDegree + x^kTerms... + 1. `by_tables` moves the register as this does.
template <size_t kDegree, size_t... kTerms>
uint32_t FoldCrc(uint32_t state, Bytes bytes, uint32_t (*by_tables)(uint32_t, Bytes)) {
  using simd::kWidth;
  using simd::Vector;
  constexpr size_t kStretch = 1024;  // Blocks folded between two moves of the window.
  if (bytes.size() / kWidth <= kDegree) return by_tables(state, bytes);
  const uint8_t* input = bytes.data();

  // The last kDegree zeroed blocks, then room for the next ones. The starting register is the same
  // as an XOR into the first four bytes, which the oldest block of the window is handed on to.
  Vector window[kDegree + kStretch];
  std::fill_n(window, kDegree, Vector{});
  std::memcpy(window, &state, sizeof state);
  // Block `i` of the input, plus what the zeroed blocks before it hand on to it.
  const auto fold = [&](size_t i) {
    return Load<Vector>(input + i * kWidth) ^ (window[i] ^ ... ^ window[i + kTerms]);
  };

  for (size_t left = bytes.size() / kWidth - kDegree; left > 0;) {
    const size_t count = std::min(left, kStretch);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) window[kDegree + i] = fold(i);
    std::memmove(window, window + count, kDegree * kWidth);
    input += count * kWidth;
    left -= count;
  }

  // The remaining blocks receive but hand nothing on. Each takes the place of one that is spent.
  std::fill_n(window + kDegree, kDegree, Vector{});
  for (size_t i = 0; i < kDegree; ++i) window[i] = fold(i);
  state = by_tables(0, AsBytes(std::span(window, kDegree)));
  return by_tables(state, bytes.last(bytes.size() % kWidth));
}

}  // namespace tensorwire
