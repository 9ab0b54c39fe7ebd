// One value of a CSV or JSON file, as it was written and before its column's kind is applied.

#pragma once

#include <string>
#include <string_view>

#include "tensorwire/table/evidence.h"

namespace tensorwire {

struct TextValue {
  enum Type : uint8_t {
    kNull,
    kText,
    kBase64,
    kBoolean,
    kInteger,
    kHugeInteger,  // Past 64 bits.
    kReal,         // With a point or an exponent, or NaN or infinite.
  };

  Type type = kNull;
  std::string_view text;  // Followed by kPadding readable bytes, unless it is empty.
  int64_t integer = 0;    // Of a boolean or an integer.
  double real = 0;        // Of any number.
};

// A number such as "-12", "1.", ".5e3", "NaN" or "-inf", or else kText. A leading zero or plus sign
// marks a code, which is text. The text must be followed by kPadding readable bytes.
TextValue ReadNumber(std::string_view text);

// Notes what sort of value it is, and what a 32-bit float would make of a number.
void ObserveValue(uint32_t column, const TextValue& value, Observer& observer);

// The number, or JSON's string for it.
inline bool IsNan(const TextValue& value) {
  return value.real != value.real || (value.type == TextValue::kText && value.text == "NaN");
}

// `word` is in lower case.
bool EqualsIgnoringCase(std::string_view text, std::string_view word);

namespace internal {
std::string_view Trim(std::string_view text);
}

// Without the spaces at either end: those of Unicode, line ends and the byte order mark.
inline std::string_view Trim(std::string_view text) {
  const auto is_visible = [](char byte) { return static_cast<int8_t>(byte) > ' '; };
  const bool is_trim = text.empty() || (is_visible(text.front()) && is_visible(text.back()));
  return is_trim ? text : internal::Trim(text);
}

inline bool IsDigit(char byte) { return static_cast<uint8_t>(byte - '0') < 10; }

}  // namespace tensorwire
