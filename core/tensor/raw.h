// Tensors from elements that say nothing of their own type or shape.

#pragma once

#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

// The shape that `count` elements have, where one size may be -1 for whatever is left.
std::optional<Shape> FitShape(Shape shape, uint64_t count);

// Bare little-endian elements of a fixed size, as NumPy's `tobytes` gives. One size may be -1.
Result<Tensor> DecodeRaw(Bytes bytes, DType dtype, const Shape& shape);

}  // namespace tensorwire
