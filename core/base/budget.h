// What one call has left of Limits::max_implied_elements.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

class Budget {
 public:
  explicit Budget(const Limits& limits) : limits_(limits), left_(limits.max_implied_elements) {}

  const Limits& limits() const { return limits_; }

  // Call before making `count` groups of `each` elements that no input bytes back. `what` is the
  // subject of the error.
  Status Spend(const char* what, uint64_t count, uint64_t each = 1);

 private:
  Limits limits_;
  uint64_t left_;
};

// Fails if one array cannot have `count` elements of `size` bytes.
Status CheckArraySize(uint64_t count, uint64_t size);

}  // namespace tensorwire
