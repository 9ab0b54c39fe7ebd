// Reads bits from the lowest of each byte up, as DEFLATE packs them.

#pragma once

#include "tensorwire/base/bytes.h"

namespace tensorwire {

// Past the end it reads zeros, so a caller may parse first and ask overran() afterwards.
struct BitReader {
  // At least 57 bits.
  uint64_t Peek() const {
    const auto at = static_cast<size_t>(position / 8);
    uint64_t word = 0;
    if (at + sizeof word <= bytes.size()) {
      word = Load<uint64_t>(&bytes[at]);
    } else if (at < bytes.size()) {
      std::memcpy(&word, &bytes[at], bytes.size() - at);
    }
    return word >> position % 8;
  }
  // Up to 16 bits.
  uint32_t Take(uint32_t count) {
    const uint32_t value = static_cast<uint32_t>(Peek()) & ((1U << count) - 1);
    position += count;
    return value;
  }
  void SkipToByte() { position = (position + 7) / 8 * 8; }
  bool overran() const { return position > uint64_t{bytes.size()} * 8; }

  Bytes bytes;
  uint64_t position = 0;
};

}  // namespace tensorwire
