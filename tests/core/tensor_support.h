#pragma once

#include "support.h"
#include "tensorwire/array/builder.h"
#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire::testing {

template <typename T>
Array Numbers(DType dtype, const std::vector<T>& values) {
  return Array::Primitive(dtype, Buffer::CopyOf(AsBytes(values)));
}
inline Array Int32s(const std::vector<int32_t>& values) { return Numbers(DType::kInt32, values); }
inline Array Floats(const std::vector<float>& values) { return Numbers(DType::kFloat32, values); }

inline Array Texts(const Strings& values) {
  ValuesBuilder builder;
  for (const std::string& value : values) builder.AddString(AsBytes(value));
  return builder.Finish(DType::kString);
}

inline SparseTensor Sparse(const Int64s& indices, const Array& values, const Int64s& shape) {
  return MakeSparse(Int64Array(indices).values, values, shape);
}

// Such as int32[2][1,2].
inline std::string Show(const Tensor& tensor) {
  std::string elements = tensor.dtype == DType::kVariant ? "" : Show(tensor.values);
  for (const Tensor& element : tensor.variants) elements += "<" + Show(element) + ">";
  return StrCat(Info(tensor.dtype).name, ListText(tensor.shape), elements);
}

inline std::string Show(const SparseTensor& sparse) {
  return Show(sparse.indices) + " " + Show(sparse.values) + " " + Show(sparse.dense_shape);
}

}  // namespace tensorwire::testing
