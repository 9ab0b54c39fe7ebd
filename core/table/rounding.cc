#include "tensorwire/table/rounding.h"

#include "tensorwire/query/number.h"

namespace tensorwire {

Signs RoundingOf(double value, bool is_written) {
  if (std::isnan(value)) return 0;
  const auto stored = static_cast<float>(value);
  const double size = std::abs(value);
  const bool is_int64 = value == std::trunc(value) && value < 0x1p63 && value >= -0x1p63;
  if (stored == value) return is_int64 ? 0 : SignsOf(Sign::kFraction);
  const Signs sort = SignsOf(is_int64 ? Sign::kLargeWhole : Sign::kFraction);
  if ((is_written || !is_int64) && ShortestAsDouble(stored) == value) return sort;
  // Below 2^23 a float has a fraction, and 0.99999999 becomes 1 only as 0.10000001 becomes 0.1.
  const bool is_lost = size < 0x1p23 ? stored == 0 : std::trunc(value) != stored;
  return sort | SignsOf(is_lost ? Sign::kLost : Sign::kRounded);
}

Signs RoundingOfDigits(std::string_view text, bool is_written) {
  const Number number = *ParseNumber(text);
  if (number.is_integer() && !is_written) return RoundingOf(number.floor);
  Signs signs = RoundingOf(number.wide, is_written);
  if (number.is_integer()) return signs | (RoundingOf(number.floor) & SignsOf(Sign::kLargeWhole));
  if (std::isnan(number.wide)) return signs;
  signs = (signs & ~SignsOf(Sign::kLargeWhole)) | SignsOf(Sign::kFraction);
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  const size_t first = digits.find_first_of("123456789");
  if (first == std::string::npos) return signs;
  if (number.wide == 0 || std::isinf(number.wide)) return signs | SignsOf(Sign::kLost);
  // Digits past a double's seventeenth are lost before it can be compared.
  const bool is_long = digits.find_last_of("123456789") - first > 17;
  return is_long ? signs | SignsOf(Sign::kRounded) : signs;
}

Sign SignOfFolderValue(std::string_view text) {
  const std::optional<Number> number = ParseNumber(text);
  if (!number || !std::isfinite(number->narrow)) return Sign::kFolderText;
  if (number->is_integer() && StrCat(number->floor) == text)
    return RoundingOf(number->floor) == 0 ? Sign::kFolderInteger : Sign::kFolderLargeInteger;
  ByteBuffer shortest;
  AppendFloat(number->narrow, shortest);
  const bool is_same = AsText(shortest.bytes()) == text &&
                       (RoundingOf(number->wide, false) & SignsOf(Sign::kLost)) == 0;
  return is_same ? Sign::kFolderFloat : Sign::kFolderText;
}

}  // namespace tensorwire
