// Numbers that were written as text, in a form that compares exactly with integers of 64 bits.

#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tensorwire {

struct Number {
  static Number Of(int64_t value);
  static Number Of(double value);

  bool is_integer() const { return beyond == 0 && !has_fraction && wide == wide; }

  // The greatest integer that is not above it. If that is no int64, `beyond` is its sign instead.
  int64_t floor = 0;
  bool has_fraction = false;
  int8_t beyond = 0;
  double wide = 0;   // Rounded to 64 bits,
  float narrow = 0;  // and to 32.
};

// Reads such text as "-12", "+1.5e3", ".5", "nan" or "Infinity", with any spaces around it.
std::optional<Number> ParseNumber(std::string_view text);

// Only the `wide` of such a number, for text that is known to be one with no spaces and no plus.
double ParseDouble(std::string_view text);

// Exact if either is an int64, and else in 64 bits.
std::partial_ordering Compare(const Number& a, const Number& b);

}  // namespace tensorwire
