// What a map entry of some name looked like. An entry that matches it has the same name,
// kind, sizes and number of values, so one comparison does all of its parsing.

#pragma once

#include "tensorwire/base/simd.h"

namespace tensorwire {

class EntryPattern {
 public:
  static constexpr size_t kSize = 3 * simd::kWidth;
  static_assert(kSize <= kPadding);

  // The first `exact` bytes must recur, and the top bits of the others before `end`, which say
  // where varints stop. Past kSize nothing matches.
  void Learn(const uint8_t* entry, size_t exact, size_t end) {
    if (end > kSize) return void(*this = EntryPattern());
    simd::Vector positions = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < kVectors; ++i, positions += static_cast<int8_t>(simd::kWidth)) {
      mask_[i] = (positions < static_cast<int8_t>(exact)) |
                 ((positions < static_cast<int8_t>(end)) & INT8_MIN);
      bits_[i] = Load<simd::Vector>(entry + i * simd::kWidth) & mask_[i];
    }
  }

  [[gnu::always_inline]] bool Matches(const uint8_t* entry) const {
    const auto differences = [&](size_t i) {
      return (Load<simd::Vector>(entry + i * simd::kWidth) & mask_[i]) ^ bits_[i];
    };
    return simd::IsZero(differences(0) | differences(1) | differences(2));
  }

 private:
  static constexpr size_t kVectors = kSize / simd::kWidth;

  // At first a bit is wanted that the mask leaves out.
  simd::Vector mask_[kVectors] = {};
  simd::Vector bits_[kVectors] = {{1}};
};

}  // namespace tensorwire
