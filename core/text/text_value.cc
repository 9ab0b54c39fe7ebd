#include "tensorwire/text/text_value.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/base/short_decimal.h"
#include "tensorwire/base/text.h"
#include "tensorwire/query/number.h"
#include "tensorwire/table/rounding.h"

namespace tensorwire {
namespace {

// So many digits always fit 64 bits without a sign, and so many the 53 bits of a double.
constexpr ptrdiff_t kMostIntegerDigits = 19;
constexpr ptrdiff_t kMostExactDigits = 15;

// Returns how many there were. Too many overflow `value`. It takes up to eight at a time, since a
// loop over single digits ends at a point that the CPU cannot predict.
[[gnu::always_inline]] inline ptrdiff_t ReadDigits(const char*& at, const char* end,
                                                   uint64_t& value) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  static constexpr uint32_t kScales[] = {1,       10,        100,        1000,       10'000,
                                         100'000, 1'000'000, 10'000'000, 100'000'000};
  const char* begin = at;
  for (ptrdiff_t count = 8; count == 8; at += count) {
    uint64_t word = Load<uint64_t>(reinterpret_cast<const uint8_t*>(at)) ^ kEachByte * '0';
    const uint64_t not_digits = ((word + kEachByte * (0x80 - 10)) | word) & kEachByte * 0x80;
    count = std::min<ptrdiff_t>(std::countr_zero(not_digits) / 8, end - at);
    if (count == 0) break;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    value = value * kScales[count] + ((word * 10'000 + (word >> 32)) & UINT32_MAX);
  }
  return at - begin;
}

[[gnu::noinline]] TextValue ReadWord(std::string_view text) {
  const std::string_view word = text.substr(text.starts_with('-') ? 1 : 0);
  const bool is_number = EqualsIgnoringCase(word, "inf") || EqualsIgnoringCase(word, "infinity") ||
                         EqualsIgnoringCase(text, "nan");
  return {is_number ? TextValue::kReal : TextValue::kText, text, 0,
          is_number ? ParseDouble(text) : 0};
}

bool IsExponent(const char* at, const char* end) {
  if ((*at++ | 0x20) != 'e') return false;
  if (at != end && (*at == '+' || *at == '-')) ++at;
  return at != end && std::all_of(at, end, IsDigit);
}

// Whether the UTF-8 is one space character.
bool IsSpace(std::string_view bytes) {
  if (bytes.size() == 1) return bytes[0] == ' ' || (bytes[0] >= '\t' && bytes[0] <= '\r');
  if (bytes.size() == 2) return bytes == "\u00A0";
  if ((bytes[0] & 0xF0) != 0xE0) return false;
  const int point = (bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F);
  return (point >= 0x2000 && point <= 0x200A) || point == 0x1680 || point == 0x2028 ||
         point == 0x2029 || point == 0x202F || point == 0x205F || point == 0x3000 ||
         point == 0xFEFF;
}

Signs RoundingOfReal(const TextValue& value) {
  if (std::isnan(value.real)) return 0;
  // Its double says all, unless it has too many digits or too large an exponent.
  const bool is_plain = value.text.size() <= kMostExactDigits && std::isnormal(value.real);
  return is_plain || value.text == "0.0" ? RoundingOf(value.real, true)
                                         : RoundingOfDigits(value.text, true);
}

// Any text that is not empty.
[[gnu::noinline]] TextValue ReadAnyNumber(std::string_view text) {
  const char* end = text.data() + text.size();
  const bool negative = text.starts_with('-');
  const char* first = text.data() + (negative ? 1 : 0);
  const char* at = first;
  uint64_t digits = 0;
  const ptrdiff_t whole_digits = ReadDigits(at, end, digits);
  if (whole_digits > 1 && *first == '0') return {TextValue::kText, text};
  if (at == end && whole_digits > 0) {
    if (whole_digits > kMostIntegerDigits || digits > uint64_t{INT64_MAX} + (negative ? 1 : 0))
      return {TextValue::kHugeInteger, text, 0, ParseDouble(text)};
    const auto integer = static_cast<int64_t>(negative ? 0 - digits : digits);
    return {TextValue::kInteger, text, integer, static_cast<double>(integer)};
  }

  const ptrdiff_t fraction_digits = at != end && *at == '.' ? ReadDigits(++at, end, digits) : 0;
  if (whole_digits + fraction_digits == 0) return ReadWord(text);
  if (at != end && !IsExponent(at, end)) return {TextValue::kText, text};
  return {TextValue::kReal, text, 0, ParseDouble(text)};
}

}  // namespace

TextValue ReadNumber(std::string_view text) {
  if (text.empty()) return {TextValue::kText, text};
  const bool negative = text[0] == '-';
  const std::string_view rest(text.data() + (negative ? 1 : 0), text.data() + text.size());
  const ShortDecimal number = ReadShortDecimal(rest);
  if (number.size < rest.size() || !number.is_read()) {
    // Only more digits, an exponent, "inf" or "nan" can follow in a number.
    const char next = number.size < rest.size() ? static_cast<char>(rest[number.size] | 0x20) : 0;
    const bool may_be_number =
        number.size >= simd::kWidth || (number.size > 0 ? next == 'e' : next == 'i' || next == 'n');
    return may_be_number ? ReadAnyNumber(text) : TextValue{TextValue::kText, text};
  }
  if (rest[0] == '0' && number.whole > 1) return {TextValue::kText, text};
  if (number.has_point()) return {TextValue::kReal, text, 0, number.real() * (negative ? -1 : 1)};
  const int64_t integer = negative ? -number.digits : number.digits;
  return {TextValue::kInteger, text, integer, static_cast<double>(integer)};
}

void ObserveValue(uint32_t column, const TextValue& value, Observer& observer) {
  const std::string_view text = value.text;
  const Signs seen = observer.seen(column);
  if (value.type == TextValue::kInteger)
    return observer.NoteAll(column, SignsOf(Sign::kInteger) | RoundingOf(value.integer), text);
  if (value.type == TextValue::kBoolean)
    return observer.NoteAll(column, SignsOf(Sign::kInteger, Sign::kBoolean), text);
  if (value.type == TextValue::kReal) {
    if ((seen & SignsOf(Sign::kReal)) != 0 && IsOrdinary(value.real, seen)) return;
    const bool is_code = (seen & SignsOf(Sign::kReal)) == 0 && IsDigit(text[0]) &&
                         text.find_first_of(".+-") == text.npos;
    return observer.NoteAll(
        column,
        SignsOf(is_code ? Sign::kExponentCode : Sign::kReal, Sign::kWide) | RoundingOfReal(value),
        text);
  }
  if (value.type == TextValue::kHugeInteger)
    return observer.NoteAll(column, SignsOf(Sign::kInteger, Sign::kFraction, Sign::kLost), text);
  if (value.type == TextValue::kBase64) return observer.Note(column, Sign::kBinary);
  if (value.type == TextValue::kNull || (seen & SignsOf(Sign::kText)) != 0) return;
  const bool is_infinite = text == "Infinity" || text == "-Infinity";
  observer.NoteAll(column,
                   is_infinite     ? SignsOf(Sign::kNotFiniteText, Sign::kFraction)
                   : text == "NaN" ? SignsOf(Sign::kNotFiniteText)
                                   : SignsOf(Sign::kText),
                   text);
}

bool EqualsIgnoringCase(std::string_view text, std::string_view word) {
  return std::equal(text.begin(), text.end(), word.begin(), word.end(), [](char byte, char lower) {
    return (byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte) == lower;
  });
}

[[gnu::cold]] std::string_view internal::Trim(std::string_view text) {
  for (size_t size = 1; size <= 3 && size <= text.size(); ++size) {
    if (IsSpace(text.substr(0, size))) {
      text.remove_prefix(std::exchange(size, 0));
    } else if (IsSpace(text.substr(text.size() - size))) {
      text.remove_suffix(std::exchange(size, 0));
    }
  }
  return text;
}

}  // namespace tensorwire
