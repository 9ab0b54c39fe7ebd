// A CRC with XORs alone, for CPUs with no CRC instruction, such as WebAssembly's.
//
// Take a multiple of the CRC's polynomial with few terms. Squaring it three times shows that it
// stays one when exponents count bytes. So a byte can be zeroed, without changing the CRC, by
// XORing it into the bytes that follow it at the terms' distances from the highest. That is done a
// vector at a time to all but the last bytes, which are left to a slower method.

#pragma once

#include <algorithm>

#include "tensorwire/base/simd.h"

namespace tensorwire {

// The multiple is x^kDegree + x^kTerms... + 1. `slower` moves the register as this does.
template <size_t kDegree, size_t... kTerms>
[[gnu::noinline]] uint32_t FoldCrc(uint32_t state, Bytes bytes,
                                   uint32_t (*slower)(uint32_t, Bytes)) {
  using simd::kWidth;
  using simd::Vector;
  static_assert(((kDegree - kTerms >= kWidth) && ...), "A vector must not hand on to itself.");
  constexpr size_t kKept = (kDegree / kWidth + 1) * kWidth;
  constexpr size_t kStretch = 16 << 10;  // Bytes folded between two moves of the window.
  if (bytes.size() < 2 * kKept) return slower(state, bytes);
  const uint8_t* input = bytes.data();

  // The last kKept zeroed bytes, then room for the next ones. The starting register is the same as
  // an XOR into the first four bytes, which those kDegree before them are handed on to.
  alignas(kWidth) uint8_t window[kKept + kStretch];
  uint8_t* const oldest = window + kKept - kDegree;
  std::memset(window, 0, kKept);
  Store(oldest, state);
  // The input at `i`, plus what the zeroed bytes before it hand on to it.
  const auto fold = [&](size_t i) {
    return Load<Vector>(input + i) ^
           (Load<Vector>(oldest + i) ^ ... ^ Load<Vector>(oldest + i + kTerms));
  };

  for (size_t left = bytes.size() / kWidth * kWidth - kKept; left > 0;) {
    const size_t count = std::min(left, kStretch);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += kWidth) Store(window + kKept + i, fold(i));
    std::memmove(window, window + count, kKept);
    input += count;
    left -= count;
  }

  // The remaining bytes receive but hand nothing on. Each takes the place of one that is spent.
  std::memset(window + kKept, 0, kKept);
#pragma GCC unroll 1
  for (size_t i = 0; i < kKept; i += kWidth) Store(window + i, fold(i));
  return slower(slower(0, {window, kKept}), bytes.last(bytes.size() % kWidth));
}

}  // namespace tensorwire
