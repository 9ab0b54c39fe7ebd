// CRC-32C with XORs alone, for CPUs with no CRC instruction, such as WebAssembly's.
//
// x^299 + x^142 + x^134 + x^62 + x^21 + 1 is a multiple of the CRC's polynomial. Squaring it seven
// times shows that it stays one when exponents count 16-byte blocks. So a block can be zeroed,
// without changing the CRC, by XORing it into the five blocks that follow it at the distances
// below. Doing that to all but the last 299 blocks leaves only those for the tables.

#include <algorithm>

#include "tensorwire/base/simd.h"
#include "tensorwire/record/crc32c.h"

namespace tensorwire {
namespace {

using simd::kWidth;
using simd::Vector;

constexpr size_t kDegree = 299;
constexpr size_t kDistances[] = {kDegree - 142, kDegree - 134, kDegree - 62, kDegree - 21, kDegree};
constexpr size_t kStretch = 1024;  // Blocks folded between two moves of the window.

// Block `i` of the input, plus what the zeroed blocks before `window[i]` hand on to it.
inline Vector Fold(const uint8_t* input, const Vector* window, size_t i) {
  auto block = Load<Vector>(input + i * kWidth);
  for (const size_t distance : kDistances) block ^= window[i + kDegree - distance];
  return block;
}

}  // namespace

uint32_t Crc32cByFolding(uint32_t state, Bytes bytes) {
  if (bytes.size() / kWidth <= kDegree) return Crc32cByTables(state, bytes);
  const uint8_t* input = bytes.data();

  // The last kDegree zeroed blocks, then room for the next ones. The starting register is the same
  // as an XOR into the first four bytes, which the oldest block of the window is handed on to.
  Vector window[kDegree + kStretch];
  std::fill_n(window, kDegree, Vector{});
  std::memcpy(window, &state, sizeof state);

  for (size_t left = bytes.size() / kWidth - kDegree; left > 0;) {
    const size_t count = std::min(left, kStretch);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) window[kDegree + i] = Fold(input, window, i);
    std::memmove(window, window + count, kDegree * kWidth);
    input += count * kWidth;
    left -= count;
  }

  // The remaining blocks receive but hand nothing on. Each takes the place of one that is spent.
  std::fill_n(window + kDegree, kDegree, Vector{});
  for (size_t i = 0; i < kDegree; ++i) window[i] = Fold(input, window, i);
  state = Crc32cByTables(0, AsBytes(std::span(window, kDegree)));
  return Crc32cByTables(state, bytes.last(bytes.size() % kWidth));
}

}  // namespace tensorwire
