// Single numbers of a primitive array, whatever its dtype.

#pragma once

#include "tensorwire/array/array.h"

namespace tensorwire {

// Whether it is an integer type or bool.
inline bool IsIntegral(DType dtype) { return Info(dtype).family <= Family::kBool; }

// Of an integral dtype. A uint64 keeps its bits.
int64_t IntegerAt(const Array& values, size_t i);
// Of any other dtype of numbers. The two parts of a complex number count as two.
double RealAt(const Array& values, size_t i);

// With bfloat16, which neither NumPy nor Arrow has, as float32.
Array WithoutBfloat16(Array values);

}  // namespace tensorwire
