// Telling what a file is from its first bytes.

#pragma once

#include <string_view>

#include "tensorwire/record/record.h"

namespace tensorwire {

// How much of a file DescribeForeignFile looks at.
inline constexpr size_t kSniffSize = 512;

// Whether there are enough bytes for DetectCompression, which also takes the whole of a short file.
bool ShowsCompression(Bytes start);
Compression DetectCompression(Bytes start);

struct ForeignFormat {
  // "a PNG image", "a Git LFS pointer" and so on; empty if it is nothing that we know.
  std::string_view description;
  // A compressed format leaves a few frames as they are, and those must not pass for all.
  bool may_hold_records = false;
};

ForeignFormat DescribeForeignFile(Bytes start);

}  // namespace tensorwire
