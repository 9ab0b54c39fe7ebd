#include "tensorwire/query/number.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>

namespace tensorwire {
namespace {

constexpr uint64_t kInt64Bound = uint64_t{1} << 63;

// What the digits of a decimal number say, without its sign.
struct Magnitude {
  uint64_t whole = 0;  // Past kInt64Bound it stops growing.
  bool has_fraction = false;
};

// The text has been checked to be digits, with perhaps a point and an exponent.
Magnitude MagnitudeOf(std::string_view text) {
  const size_t mark = std::min(text.find_first_of("eE"), text.size());
  int64_t exponent = 0;
  for (const char digit : text.substr(mark)) {
    if (digit >= '0' && digit <= '9')
      exponent = std::min<int64_t>(exponent * 10 + (digit - '0'), INT32_MAX);
  }
  if (text.find('-') != text.npos) exponent = -exponent;
  int64_t whole_digits = static_cast<int64_t>(std::min(text.find('.'), mark)) + exponent;

  Magnitude result;
  const auto append = [&](int digit) {
    result.whole = result.whole > kInt64Bound / 10 ? kInt64Bound + 1 : result.whole * 10 + digit;
  };
  for (const char digit : text.substr(0, mark)) {
    if (digit == '.') continue;
    whole_digits-- > 0 ? append(digit - '0') : void(result.has_fraction |= digit != '0');
  }
  for (int64_t zeros = std::min<int64_t>(whole_digits, 20); zeros > 0; --zeros) append(0);
  return result;
}

// False if the text is no number. One that is out of range becomes infinite, or zero.
template <typename T>
bool Read(std::string_view text, T& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  return stop == end && error == std::errc();
}

}  // namespace

Number Number::Of(int64_t value) {
  return {.floor = value, .wide = static_cast<double>(value), .narrow = static_cast<float>(value)};
}

Number Number::Of(double value) {
  Number number = {.wide = value, .narrow = static_cast<float>(value)};
  if (value >= -0x1p63 && value < 0x1p63) {
    number.floor = static_cast<int64_t>(std::floor(value));
    number.has_fraction = value != std::floor(value);
  } else {
    number.beyond = value < 0 ? -1 : 1;
  }
  return number;
}

std::optional<Number> ParseNumber(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  text = text.substr(0, text.find_last_not_of(kSpaces) + 1);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  Number number;
  if (text.empty() || text[0] == '-' || text.back() == ')' || !Read(text, number.wide))
    return std::nullopt;
  if (text[0] > '9') return Number::Of(negative ? -number.wide : number.wide);

  const auto [whole, has_fraction] = MagnitudeOf(text);
  Read(text, number.narrow);
  const uint64_t rounded_down = whole + (negative && has_fraction ? 1 : 0);
  if (rounded_down > kInt64Bound - (negative ? 0 : 1)) {
    number.beyond = negative ? -1 : 1;
  } else {
    number.floor = static_cast<int64_t>(negative ? 0 - rounded_down : rounded_down);
    number.has_fraction = has_fraction;
  }
  if (negative) {
    number.wide = -number.wide;
    number.narrow = -number.narrow;
  }
  return number;
}

double ParseDouble(std::string_view text) {
  double value = 0;
  Read(text, value);
  return value;
}

std::partial_ordering Compare(const Number& a, const Number& b) {
  if (std::isnan(a.wide) || std::isnan(b.wide)) return std::partial_ordering::unordered;
  if (a.beyond != b.beyond) return a.beyond <=> b.beyond;
  if (a.floor != b.floor) return a.floor <=> b.floor;
  if (a.has_fraction != b.has_fraction) return a.has_fraction <=> b.has_fraction;
  return a.is_integer() ? std::partial_ordering::equivalent : a.wide <=> b.wide;
}

}  // namespace tensorwire
