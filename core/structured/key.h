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

// Reads parts with commas between: 3, -1, 10:20, ::2, ..., None, "a name" or a_name. In quotes of
// either kind, a backslash makes the next character stand for itself.
Result<std::vector<KeyPart>> ParseKey(std::string_view text);

}  // namespace tensorwire
