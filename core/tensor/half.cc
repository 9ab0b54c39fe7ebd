#include "tensorwire/tensor/half.h"

#include <algorithm>
#include <cmath>

namespace tensorwire {
namespace {

constexpr int kSignBit = 0x8000;

struct Format {
  explicit Format(DType dtype)
      : fraction_bits(dtype == DType::kFloat16 ? 10 : 7),
        bias((1 << (14 - fraction_bits)) - 1),
        infinity((2 * bias + 1) << fraction_bits) {}

  int fraction_bits;
  int bias;
  int infinity;
};

}  // namespace

float HalfToFloat(uint16_t bits, DType dtype) {
  const auto [fraction_bits, bias, infinity] = Format(dtype);
  const int magnitude = bits & ~kSignBit;
  if (magnitude > infinity) return NAN;
  // Subnormal numbers share the least normal exponent, and lack the leading one.
  const int exponent = std::max(magnitude >> fraction_bits, 1);
  const int significand = magnitude - ((exponent - 1) << fraction_bits);
  const double value =
      magnitude == infinity ? INFINITY : std::ldexp(significand, exponent - bias - fraction_bits);
  return static_cast<float>((bits & kSignBit) != 0 ? -value : value);
}

uint16_t HalfFromDouble(double value, DType dtype) {
  const auto [fraction_bits, bias, infinity] = Format(dtype);
  if (std::isnan(value)) return infinity | 1 << (fraction_bits - 1);
  const int sign = std::signbit(value) ? kSignBit : 0;
  const int exponent = std::max(std::ilogb(value), 1 - bias);
  if (exponent > bias) return sign | infinity;
  // A significand that rounds up carries into the exponent, and from the largest into infinity.
  const double significand = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
  return sign | (((exponent + bias - 1) << fraction_bits) + static_cast<int>(significand));
}

}  // namespace tensorwire
