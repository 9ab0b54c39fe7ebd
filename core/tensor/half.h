// float16 and bfloat16, which are stored as their bits.

#pragma once

#include "tensorwire/array/dtype.h"

namespace tensorwire {

float HalfToFloat(uint16_t bits, DType dtype);

// Rounds to the nearest, ties to even. What is too large becomes an infinity.
uint16_t HalfFromDouble(double value, DType dtype);

}  // namespace tensorwire
