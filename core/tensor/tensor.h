// A dense tensor: a shape, and its elements in row-major order.

#pragma once

#include <vector>

#include "tensorwire/array/array.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

using Shape = std::vector<int64_t>;
using Int64Span = std::span<const int64_t>;

inline constexpr size_t kMaxRank = 254;

// Whoever makes one sees to it that the number of elements is the product of the shape.
struct Tensor {
  Tensor() = default;
  Tensor(Shape shape, Array values);
  static Tensor Vector(Array values);
  static Tensor OfVariants(Shape shape, std::vector<Tensor> elements);

  size_t rank() const { return shape.size(); }
  size_t size() const { return dtype == DType::kVariant ? variants.size() : values.length; }
  Int64Span int64s() const { return values.values.as<int64_t>(); }

  DType dtype = DType::kFloat32;
  Shape shape;
  Array values;                  // Primitive or binary,
  std::vector<Tensor> variants;  // or else these.
};

Array Int64Array(Int64Span values);

// The product of the dimensions. Fails, in TensorFlow's words, if one is negative or it overflows.
Result<int64_t> ElementCount(Int64Span shape);

}  // namespace tensorwire
