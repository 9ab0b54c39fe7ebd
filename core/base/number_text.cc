// The half of text.h that writes numbers. Its plain twin is std::to_chars.

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "tensorwire/base/text.h"

namespace tensorwire {
namespace {

constexpr size_t kLongestNumber = 32;

constexpr std::array<uint64_t, 20> kPowersOfTen = [] {
  std::array<uint64_t, 20> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

int DigitCount(uint64_t value) {
  // 1233 / 4096 is about the logarithm of 2.
  const auto fewest = static_cast<int>(std::bit_width(value | 1)) * 1233 / 4096;
  return fewest + ((value | 1) >= kPowersOfTen[fewest] ? 1 : 0);
}

// As text, with the first digit in the lowest byte. Each step halves all the word's fields at once,
// by multiplications that divide exactly in this range.
uint64_t EightDigits(uint32_t value) {
  uint64_t fields = value / 10'000 | uint64_t{value % 10'000} << 32;
  const uint64_t hundreds = (fields * 10'486 >> 20) & 0x0000007F'0000007F;
  fields = hundreds | (fields - 100 * hundreds) << 16;
  const uint64_t tens = (fields * 103 >> 10) & 0x000F'000F'000F'000F;
  return (tens | (fields - 10 * tens) << 8) + 0x30303030'30303030;
}

// Writes `count` digits, with zeros in front, and returns their end. It may write 7 bytes more.
[[gnu::noinline]] uint8_t* WriteDigits(uint64_t value, int count, uint8_t* to) {
  if (count > 8) {
    const uint64_t first = value / kPowersOfTen[8];
    // Nine or ten digits are common, and the recursion is slow.
    if (count > 16) WriteDigits(first, count - 8, to);
    if (count <= 16) Store(to, EightDigits(static_cast<uint32_t>(first)) >> 8 * (16 - count));
    to += count - 8;
    value -= first * kPowersOfTen[8];
    count = 8;
  }
  Store(to, EightDigits(static_cast<uint32_t>(value)) >> 8 * (8 - count));
  return to + count;
}

// The digits, with a point before the last `decimals` of them.
uint8_t* WriteWithPoint(uint64_t digits, int count, int decimals, uint8_t* to) {
  const bool has_whole_part = decimals < count;
  const uint64_t whole = has_whole_part ? digits / kPowersOfTen[decimals] : 0;
  to = WriteDigits(whole, has_whole_part ? count - decimals : 1, to);
  if (decimals == 0) return to;
  *to++ = '.';
  return WriteDigits(has_whole_part ? digits - whole * kPowersOfTen[decimals] : digits, decimals,
                     to);
}

// Writes digits * 10^scale, with no exponent where that would be from -4 to 15, or in JavaScript's
// style from -6 to 20.
uint8_t* WriteDecimal(uint64_t digits, int scale, Style style, uint8_t* to) {
  const int count = DigitCount(digits);
  const int exponent = scale + count - 1;
  const bool is_own = style == Style::kOwn;
  if (exponent < (is_own ? -4 : -6) || exponent > (is_own ? 15 : 20)) {
    to = WriteWithPoint(digits, count, count - 1, to);
    *to++ = 'e';
    *to++ = exponent < 0 ? '-' : '+';
    const int size = std::abs(exponent);
    return WriteDigits(size, is_own && size < 10 ? 2 : DigitCount(size), to);
  }
  if (scale < 0) return WriteWithPoint(digits, count, -scale, to);
  to = WriteDigits(digits, count, to);
  if (scale > 0) to = WriteDigits(0, scale, to);
  return Copy(AsBytes(std::string_view(".0")), to);
}

template <typename T>
void AppendShortest(T value, ByteBuffer& out, Style style) {
  if (std::isnan(value)) return out.Append("NaN");
  if (std::signbit(value)) out.Push('-');
  if (std::isinf(value)) return out.Append("Infinity");
  if (value == 0) return out.Append("0.0");
  // The full table for doubles would add 9 kB to the module.
  const auto decimal = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore,
                                                  jkj::dragonbox::policy::cache::compact);
  const uint8_t* end =
      WriteDecimal(decimal.significand, decimal.exponent, style, out.Reserve(kLongestNumber));
  out.Resize(end - out.data());
}

}  // namespace

void AppendInteger(uint64_t value, ByteBuffer& out) {
  const int count = DigitCount(value);
  WriteDigits(value, count, out.Extend(count));
}

void AppendInteger(int64_t value, ByteBuffer& out) {
  if (value < 0) out.Push('-');
  const auto bits = static_cast<uint64_t>(value);
  AppendInteger(value < 0 ? 0 - bits : bits, out);
}

double ShortestAsDouble(float value) {
  if (value == 0 || !std::isfinite(value)) return value;
  const auto decimal = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore,
                                                  jkj::dragonbox::policy::trailing_zero::ignore);
  double size = decimal.significand;
  if (const size_t power = std::abs(decimal.exponent); power < kPowersOfTen.size()) {
    // Both are exact, so the result is correctly rounded.
    const auto scale = static_cast<double>(kPowersOfTen[power]);
    size = decimal.exponent < 0 ? size / scale : size * scale;
  } else {
    const std::string text = StrCat(decimal.significand, "e", decimal.exponent);
    fast_float::from_chars(text.data(), text.data() + text.size(), size);
  }
  return std::copysign(size, value);
}

void AppendFloat(float value, ByteBuffer& out, Style style) { AppendShortest(value, out, style); }
void AppendFloat(double value, ByteBuffer& out, Style style) { AppendShortest(value, out, style); }

}  // namespace tensorwire
