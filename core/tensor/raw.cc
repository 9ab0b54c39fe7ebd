#include "tensorwire/tensor/raw.h"

#include <algorithm>

namespace tensorwire {

std::optional<Shape> FitShape(Shape shape, uint64_t count) {
  const auto open = std::find(shape.begin(), shape.end(), -1);
  if (open != shape.end()) *open = 1;
  const Result<int64_t> known = ElementCount(shape);
  if (!known.ok()) return std::nullopt;
  const auto each = static_cast<uint64_t>(*known);
  const uint64_t groups = open == shape.end() ? 1 : each == 0 ? 0 : count / each;
  if (open != shape.end()) *open = static_cast<int64_t>(groups);
  return groups * each == count ? std::optional(std::move(shape)) : std::nullopt;
}

Result<Tensor> DecodeRaw(Bytes bytes, DType dtype, const Shape& shape) {
  const DTypeInfo& info = Info(dtype);
  if (info.size == 0) return InvalidArgument("elements of ", info.name, " have no fixed size");
  std::optional<Shape> sizes = FitShape(shape, bytes.size() / info.size);
  if (!sizes || bytes.size() % info.size != 0) {
    return Fail(Code::kMismatch, bytes.size(), " bytes are not ", info.name, ListText(shape),
                ", whose elements have ", info.size, " each");
  }
  ByteBuffer values(bytes);
  if (dtype == DType::kBool) {
    for (uint8_t& value : values.as<uint8_t>()) value = value != 0 ? 1 : 0;
  }
  return Tensor(std::move(*sizes), Array::Primitive(dtype, values.Finish()));
}

}  // namespace tensorwire
