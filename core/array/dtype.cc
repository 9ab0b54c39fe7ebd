#include "tensorwire/array/dtype.h"

#include <algorithm>

namespace tensorwire {
namespace {

constexpr DTypeInfo kDTypes[] = {
    {DType::kInt64, Family::kSigned, 8, "int64", "int64"},
    {DType::kFloat32, Family::kFloat, 4, "float32", "float"},
    {DType::kString, Family::kString, 0, "string", "string"},
    {DType::kInt32, Family::kSigned, 4, "int32", "int32"},
    {DType::kFloat64, Family::kFloat, 8, "float64", "double"},
    {DType::kBool, Family::kBool, 1, "bool", "bool"},
    {DType::kInt8, Family::kSigned, 1, "int8", "int8"},
    {DType::kInt16, Family::kSigned, 2, "int16", "int16"},
    {DType::kUint8, Family::kUnsigned, 1, "uint8", "uint8"},
    {DType::kUint16, Family::kUnsigned, 2, "uint16", "uint16"},
    {DType::kUint32, Family::kUnsigned, 4, "uint32", "uint32"},
    {DType::kUint64, Family::kUnsigned, 8, "uint64", "uint64"},
    {DType::kFloat16, Family::kHalf, 2, "float16", "half"},
    {DType::kBfloat16, Family::kHalf, 2, "bfloat16", "bfloat16"},
    {DType::kComplex64, Family::kComplex, 8, "complex64", "complex64"},
    {DType::kComplex128, Family::kComplex, 16, "complex128", "complex128"},
    {DType::kVariant, Family::kVariant, 0, "variant", "variant"},
};

const DTypeInfo* Find(int64_t number) {
  return std::find_if(std::begin(kDTypes), std::end(kDTypes), [&](const DTypeInfo& info) {
    return static_cast<int64_t>(info.dtype) == number;
  });
}

}  // namespace

const DTypeInfo& Info(DType dtype) { return *Find(static_cast<int64_t>(dtype)); }

std::optional<DType> DTypeNamed(std::string_view name) {
  for (const DTypeInfo& info : kDTypes) {
    if (info.name == name) return info.dtype;
  }
  return std::nullopt;
}

std::optional<DType> DTypeFromNumber(int64_t number) {
  const DTypeInfo* info = Find(number);
  return info == std::end(kDTypes) ? std::nullopt : std::optional(info->dtype);
}

}  // namespace tensorwire
