// Reads a short number with one vector, since the CPU cannot predict where a loop over digits ends.
// Its plain twin is strtod.

#pragma once

#include <algorithm>

#include "tensorwire/base/simd.h"

namespace tensorwire {

// The digits at the start of some text, with at most one point among them.
struct ShortDecimal {
  // False if there are no digits, or if they may go on past the vector. `digits` then means
  // nothing.
  bool is_read() const { return size < simd::kWidth && whole + decimals > 0; }
  bool has_point() const { return size > whole; }
  // Times a power of ten, from -kMostExponent to kMostExponent. The digits and the power are both
  // exact, so the result is correctly rounded.
  double real(int exponent = 0) const {
    static constexpr double kPowers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int scale = exponent - static_cast<int>(decimals);
    const auto size = static_cast<double>(digits);
    return scale <= 0 ? size / kPowers[-scale] : size * kPowers[scale];
  }

  static constexpr int kMostExponent = 8;

  int64_t digits;  // Without the point.
  uint32_t size;   // Of its text.
  uint32_t whole;  // How many digits are before the point, and after it.
  uint32_t decimals;
};

// The text must be followed by kPadding readable bytes.
[[gnu::always_inline]] inline ShortDecimal ReadShortDecimal(std::string_view text,
                                                            bool allows_point = true) {
  using Pairs = uint16_t __attribute__((vector_size(16)));
  using Fours = uint32_t __attribute__((vector_size(16)));
  using Eights = uint64_t __attribute__((vector_size(16)));
  const auto bytes = Load<simd::Vector>(AsBytes(text).data());
  const uint32_t within = simd::LowBits(std::min(text.size(), simd::kWidth));
  const uint32_t others = ~(simd::TopBits((bytes >= '0') & (bytes <= '9')) & within);
  const uint32_t point = allows_point ? simd::TopBits(bytes == '.') & within & others & -others : 0;
  const uint32_t whole = std::countr_zero(others);
  const uint32_t size = std::countr_zero(others ^ point);
  const uint32_t count = size - (point != 0 ? 1 : 0);

  // The digits move to the end of the vector, with zeros before them. Then neighbours are joined.
  simd::Vector lanes = {-16, -15, -14, -13, -12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1};
  lanes += static_cast<int8_t>(count);
  if (allows_point) lanes -= lanes >= static_cast<int8_t>(whole);
  const Pairs pairs = std::bit_cast<Pairs>(simd::Shuffle(bytes & 15, lanes)) * (10 << 8 | 1) >> 8;
  const auto fours = std::bit_cast<Eights>(std::bit_cast<Fours>(pairs) * (100 << 16 | 1) >> 16);
  constexpr uint64_t kJoin = uint64_t{10'000} << 32 | 1;
  const uint64_t digits = (fours[0] * kJoin >> 32) * 100'000'000 + (fours[1] * kJoin >> 32);
  return {static_cast<int64_t>(digits), size, whole, count - whole};
}

}  // namespace tensorwire
