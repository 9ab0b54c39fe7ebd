// The key of a StructuredTensor: what Python would have between the brackets.

#pragma once

#include <vector>

#include "tensorwire/base/status.h"

namespace tensorwire {

struct KeyPart {
  enum class Type : uint8_t { kName, kIndex, kSlice, kEllipsis, kNewAxis };

  bool IsFullSlice() const { return type == Type::kSlice && !start && !stop && !step; }

  Type type = Type::kSlice;
  std::string name;
  std::optional<int64_t> start;  // Or the index.
  std::optional<int64_t> stop;
  std::optional<int64_t> step;
};

using Key = std::span<const KeyPart>;

// The `count` positions start, start + step and so on.
struct SliceRange {
  int64_t start = 0;
  int64_t step = 1;
  int64_t count = 0;
};

// What a slice chooses of `size` elements, by Python's rules. Its step is not 0.
SliceRange RangeOf(const KeyPart& slice, int64_t size);

// Reads parts with commas between: 3, -1, 10:20, ::2, ..., None, "a name" or a_name. In quotes of
// either kind, a backslash makes the next character stand for itself.
Result<std::vector<KeyPart>> ParseKey(std::string_view text);

}  // namespace tensorwire
