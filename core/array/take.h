// Choosing elements of an array.

#pragma once

#include "tensorwire/array/array.h"

namespace tensorwire {

// `count` elements from `begin`, sharing the array's values and offsets.
Array Slice(const Array& array, size_t begin, size_t count);

// The elements at the given positions, in that order. This copies them.
Array Take(const Array& array, std::span<const uint32_t> positions);

}  // namespace tensorwire
