// What decides a name's form in nested JSON (text/json_rows.h).

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tensorwire {

// What is known of a feature, or of the group of those under one name. "Outer" is about the number
// of values or steps, and "inner" about the number of values in a step.
enum RowFact : uint16_t {
  kCameAsList = 1 << 0,  // These three are known only from an import.
  kCameAsObject = 1 << 1,
  kCameAsBoolean = 1 << 2,
  kIsFeature = 1 << 3,
  kHasValues = 1 << 4,  // Some feature there is no feature list.
  kHasSteps = 1 << 5,
  kHasSeveralMembers = 1 << 6,
  kOuterIsNotOne = 1 << 7,
  kInnerIsNotOne = 1 << 8,
  kOuterDiffers = 1 << 9,  // Between the members, in some record.
  kInnerDiffers = 1 << 10,
};
// A name may be listed more than once.
using RowFacts = std::vector<std::pair<std::string, uint16_t>>;

}  // namespace tensorwire
