// Telling what a file is from its first bytes.

#pragma once

#include <string_view>

#include "tensorwire/record/record.h"

namespace tensorwire {

// How much of a file DescribeForeignFile looks at.
inline constexpr size_t kSniffSize = 512;

// Given the first kHeaderSize bytes, or the whole of a shorter file.
Compression DetectCompression(Bytes start);

// "a PNG image", "a Git LFS pointer" and so on; empty if it is nothing that we know.
std::string_view DescribeForeignFile(Bytes start);

}  // namespace tensorwire
