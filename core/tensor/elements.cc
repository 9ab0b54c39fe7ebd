#include "tensorwire/tensor/elements.h"

#include "tensorwire/tensor/half.h"

namespace tensorwire {

int64_t IntegerAt(const Array& values, size_t i) {
  const DTypeInfo& info = Info(values.dtype);
  const int unused_bits = 64 - 8 * info.size;
  const uint64_t bits = Load<uint64_t>(values.values.data() + i * info.size) << unused_bits;
  if (info.family == Family::kBool) return bits != 0 ? 1 : 0;
  return info.family == Family::kSigned ? static_cast<int64_t>(bits) >> unused_bits
                                        : static_cast<int64_t>(bits >> unused_bits);
}

double RealAt(const Array& values, size_t i) {
  const uint8_t* bytes = values.values.data();
  if (values.dtype == DType::kFloat64 || values.dtype == DType::kComplex128)
    return Load<double>(bytes + 8 * i);
  if (Info(values.dtype).family == Family::kHalf)
    return HalfToFloat(Load<uint16_t>(bytes + 2 * i), values.dtype);
  return Load<float>(bytes + 4 * i);
}

Array WithoutBfloat16(Array values) {
  if (values.dtype != DType::kBfloat16) return values;
  ByteBuffer floats;
  for (size_t i = 0; i < values.length; ++i) floats.Push(static_cast<float>(RealAt(values, i)));
  return Array::Primitive(DType::kFloat32, floats.Finish());
}

}  // namespace tensorwire
