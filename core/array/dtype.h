// Element types, and the one place that knows what each is made of.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tensorwire {

// The numbers are TensorFlow's, as stored in a TensorProto.
enum class DType : uint8_t {
  kFloat32 = 1,
  kFloat64 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,  // A byte each, as in TensorFlow; Arrow's bits are made on export.
  kBfloat16 = 14,
  kUint16 = 17,
  kComplex128 = 18,
  kFloat16 = 19,
  kVariant = 21,
  kUint32 = 22,
  kUint64 = 23,
};

enum class Family : uint8_t {
  kSigned,
  kUnsigned,
  kBool,
  kHalf,
  kFloat,
  kComplex,
  kString,
  kVariant
};

struct DTypeInfo {
  DType dtype;
  Family family;
  uint8_t size;                      // Of one element; 0 if that varies.
  std::string_view name;             // NumPy's.
  std::string_view tensorflow_name;  // As in TensorFlow's messages.
};

const DTypeInfo& Info(DType dtype);
std::optional<DType> DTypeFromNumber(int64_t number);
// By NumPy's name.
std::optional<DType> DTypeNamed(std::string_view name);

}  // namespace tensorwire
