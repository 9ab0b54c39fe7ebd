#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

Tensor::Tensor(Shape shape, Array values)
    : dtype(values.dtype), shape(std::move(shape)), values(std::move(values)) {}

Tensor Tensor::Vector(Array values) {
  Shape shape = {static_cast<int64_t>(values.length)};
  return {std::move(shape), std::move(values)};
}

Tensor Tensor::OfVariants(Shape shape, std::vector<Tensor> elements) {
  Tensor tensor;
  tensor.dtype = DType::kVariant;
  tensor.shape = std::move(shape);
  tensor.variants = std::move(elements);
  return tensor;
}

Array Int64Array(Int64Span values) {
  return Array::Primitive(DType::kInt64, Buffer::CopyOf(AsBytes(values)));
}

Result<int64_t> ElementCount(Int64Span shape) {
  if (shape.size() > kMaxRank) return InvalidArgument("Too many dimensions in tensor");
  int64_t count = 1;
  for (const int64_t size : shape) {
    if (size < 0)
      return InvalidArgument("Expected shape dimensions to be non-negative, got ", size);
    const bool wraps =
        (count | size) >> 32 != 0 && size != 0 && static_cast<uint64_t>(count) > UINT64_MAX / size;
    const int64_t product = wraps ? -1 : static_cast<int64_t>(static_cast<uint64_t>(count) * size);
    if (product < 0) {
      return InvalidArgument("Encountered overflow when multiplying ", count, " with ", size,
                             ", result: ", product);
    }
    count = product;
  }
  return count;
}

}  // namespace tensorwire
