// What becomes of one number in a feature of 32-bit floats. plan.h decides what that means for its
// column. Each function returns some of kFraction, kLargeWhole, kRounded and kLost.

#pragma once

#include <cmath>

#include "tensorwire/table/evidence.h"

namespace tensorwire {

inline Signs RoundingOf(int64_t value) {
  constexpr int64_t kExact = 1 << 24;
  if (value >= -kExact && value <= kExact) return 0;
  const auto stored = static_cast<float>(value);
  const bool is_exact = stored < 0x1p63F && static_cast<int64_t>(stored) == value;
  return is_exact ? 0 : SignsOf(Sign::kLargeWhole, Sign::kLost);
}

// A value that a float prints as, such as 0.1, is not changed by becoming that float. That also
// goes for a large whole number that `is_written` as text, which is how exports write floats.
Signs RoundingOf(double value, bool is_written);

// The same for text that ParseNumber takes, which may have more digits than a double.
Signs RoundingOfDigits(std::string_view number, bool is_written);

// Whether a column in which `seen` has been found can learn nothing from this value. This is the
// quick answer for nearly all the values of a column of measurements.
inline bool IsOrdinary(double value, Signs seen) {
  constexpr Signs kKnown = SignsOf(Sign::kFraction, Sign::kRounded);
  const double size = std::abs(value);
  return (seen & kKnown) == kKnown && size < 0x1p23 && size > 0x1p-126;
}

// The sign of the value in a folder named key=value. Only what reads back as the same text is a
// number, so 007 and 1.10 are not.
Sign SignOfFolderValue(std::string_view text);

}  // namespace tensorwire
