// Dense tensors, and sharding configs.

#include "tensor.h"

#include "tensorwire/sharding/sharding.h"
#include "tensorwire/tensor/half.h"
#include "tensorwire/tensor/raw.h"
#include "tensorwire/tensor/tensor_reader.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire::js {
namespace {

val Serialize(const val& tensor) {
  return ToJs(SerializeTensor(TensorFrom(tensor)), [](const Buffer& bytes) { return ToJs(bytes); });
}

val Parse(const val& bytes, int dtype, const val& limits) {
  return ToJs(ParseTensor(BufferFrom(bytes).bytes(), DTypeFrom(dtype), LimitsFrom(limits)),
              TensorToJs);
}

val FromRaw(const val& bytes, int dtype, const val& shape) {
  return ToJs(DecodeRaw(BufferFrom(bytes).bytes(), *DTypeFrom(dtype), ShapeFrom(shape)),
              TensorToJs);
}

val ToHalves(const val& doubles, int dtype) {
  const Buffer input = BufferFrom(doubles);
  ByteBuffer out;
  for (const double value : input.as<double>()) out.Push(HalfFromDouble(value, *DTypeFrom(dtype)));
  return ToJs(Array::Primitive(DType::kUint16, out.Finish()))["values"];
}

val FromHalves(const val& halves, int dtype) {
  const Buffer input = BufferFrom(halves);
  ByteBuffer out;
  for (const uint16_t bits : input.as<uint16_t>()) out.Push(HalfToFloat(bits, *DTypeFrom(dtype)));
  return ToJs(Array::Primitive(DType::kFloat32, out.Finish()))["values"];
}

val ValidateConfig(const val& config, bool for_matrices) {
  return ToJs((for_matrices ? ValidateSparseMatrixShardingConfig
                            : ValidateScalarQuantityShardingConfig)(TensorFrom(config)));
}

val FindConfigValue(const val& config, const val& key) {
  return ToJs(FindConfigValueForKey(TensorFrom(config), ShapeFrom(key)), Number<float>);
}

val Bucket(int64_t value, int64_t size, bool power) {
  return ToJs((power ? GetPowerBucket : GetLinearBucket)(value, size),
              [](int64_t first) { return val(first); });
}

}  // namespace

Shape ShapeFrom(const val& numbers) {
  const Buffer buffer = BufferFrom(numbers);
  const Int64Span span = buffer.as<int64_t>();
  return {span.begin(), span.end()};
}

Tensor TensorFrom(const val& tensor) {
  const DType dtype = *EnumAt<DType>(tensor, "dtype");
  const val values = tensor["values"];
  Shape shape = ShapeFrom(tensor["shape"]);
  if (dtype == DType::kVariant)
    return Tensor::OfVariants(std::move(shape), VectorFrom(values, TensorFrom));
  return {std::move(shape), dtype == DType::kString ? StringsFrom(values)
                                                    : Array::Primitive(dtype, BufferFrom(values))};
}

SparseTensor SparseFrom(const val& sparse) {
  return {TensorFrom(sparse[0]), TensorFrom(sparse[1]), TensorFrom(sparse[2])};
}

val TensorToJs(const Tensor& tensor) {
  return Object({{"shape", List(tensor.shape, Number<int64_t>)},
                 {"values", tensor.dtype == DType::kVariant ? List(tensor.variants, TensorToJs)
                                                            : ToJs(tensor.values)}});
}

val SparseToJs(const SparseTensor& sparse) {
  return List(
      std::initializer_list<const Tensor*>{&sparse.indices, &sparse.values, &sparse.dense_shape},
      [](const Tensor* part) { return TensorToJs(*part); });
}

EMSCRIPTEN_BINDINGS(tensor) {
  emscripten::function("serializeTensor", &Serialize);
  emscripten::function("parseTensor", &Parse);
  emscripten::function("decodeRaw", &FromRaw);
  emscripten::function("toHalves", &ToHalves);
  emscripten::function("fromHalves", &FromHalves);
  emscripten::function("validateConfig", &ValidateConfig);
  emscripten::function("findConfigValue", &FindConfigValue);
  emscripten::function("bucket", &Bucket);
}

}  // namespace tensorwire::js
