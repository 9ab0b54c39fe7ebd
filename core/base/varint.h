// Protobuf's base-128 integers, singly and in packed runs. A varint has at most ten bytes, and bits
// past the 64th are dropped.

#pragma once

#include <optional>

#include "tensorwire/base/buffer.h"

namespace tensorwire {

inline constexpr size_t kMaxVarintSize = 10;

// Reads a varint and moves `at` past it. False if it is unfinished or too long.
[[gnu::always_inline]] inline bool ReadVarint(const uint8_t*& at, const uint8_t* end,
                                              uint64_t& value) {
  value = 0;
  for (int shift = 0; shift < 64 && at != end; shift += 7) {
    const uint8_t byte = *at++;
    value |= static_cast<uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

inline size_t VarintSize(uint64_t value) {
  return ((64 - std::countl_zero(value | 1)) * 9 + 64) / 64;
}

// Returns the end of what it wrote.
inline uint8_t* WriteVarint(uint64_t value, uint8_t* to) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<uint8_t>(value | 0x80);
  *to = static_cast<uint8_t>(value);
  return to + 1;
}

// The same with no loop. `size` is its VarintSize, and kMaxVarintSize bytes may be written.
[[gnu::always_inline]] inline void WritePaddedVarint(uint64_t value, size_t size, uint8_t* to) {
  uint64_t word = (value & 0x000000000FFFFFFF) | (value & 0x00FFFFFFF0000000) << 4;
  word = (word & 0x00003FFF00003FFF) | (word & 0x0FFFC0000FFFC000) << 2;
  word = (word & 0x007F007F007F007F) | (word & 0x3F803F803F803F80) << 1;
  Store(to, word | 0x8080808080808080);
  Store(to + 8, static_cast<uint16_t>(value >> 56 | 0x180));
  to[size - 1] = static_cast<uint8_t>(value >> 7 * (size - 1));
}

inline void AppendVarint(uint64_t value, ByteBuffer& out) {
  WriteVarint(value, out.Extend(VarintSize(value)));
}

// The value of a varint of up to eight bytes, given as a word with nothing after its last byte.
inline uint64_t SqueezeVarint(uint64_t word) {
  word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
  word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
  return (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
}

// How many varints a packed run holds; nothing if one of them is unfinished or too long.
std::optional<size_t> CountVarints(PaddedBytes run);

// Decodes a run that CountVarints accepted. It may write kPadding bytes past the last value, as the
// end of a ByteBuffer allows.
void DecodeVarints(PaddedBytes run, int64_t* out);

// Writes a packed run, and returns its end. It may write 9 bytes more. Its plain twin is
// WriteVarint.
uint8_t* EncodeVarints(std::span<const uint64_t> values, uint8_t* to);

// The plain twin of CountVarints and DecodeVarints: appends the values, or returns false.
bool DecodeVarintsPlain(Bytes run, ByteBuffer& out);

}  // namespace tensorwire
