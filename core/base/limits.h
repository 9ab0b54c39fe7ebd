// Bounds on what input may make us allocate. Each is checked first, and named in its error.

#pragma once

#include <cstdint>

namespace tensorwire {

struct Limits {
  uint64_t max_record_bytes = uint64_t{512} << 20;
  // Elements, in one call, that no input bytes back: repeats, padding, empty rows.
  uint64_t max_implied_elements = uint64_t{1} << 26;
  uint64_t max_feature_names = 100'000;
  // Nesting of structured values and of protobuf trees.
  uint64_t max_depth = 64;
};

}  // namespace tensorwire
