// The tuned half of inflating: one table lookup for a symbol, and vectors to copy a match.
//
// It takes only what is ordinary, and stops before a long code word, the end of a block, any fault,
// or the last bytes of the input. DeflateDecoder then takes one symbol with its plain code.

#pragma once

#include "tensorwire/record/deflate_codes.h"

namespace tensorwire {

class DeflateTables {
 public:
  // How far past `full` Decode may write.
  static constexpr size_t kOvershoot = kLongestMatch + 64;

  void Assign(const BlockCodes& codes);
  // Writes from `out` until about `full`, and returns the end. Matches may reach back to `begin`.
  uint8_t* Decode(BitReader& in, const uint8_t* begin, uint8_t* out, const uint8_t* full) const;

 private:
  // Both are indexed by the next bits of the input.
  std::array<uint32_t, 1 << 11> literals_{};
  std::array<uint32_t, 1 << 10> distances_{};
};

}  // namespace tensorwire
