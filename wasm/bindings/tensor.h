// Tensors at the boundary. wasm/src/engine/tensor-bindings.ts has their JavaScript form.

#pragma once

#include "boundary.h"
#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire::js {

Tensor TensorFrom(const val& tensor);
SparseTensor SparseFrom(const val& sparse);
// From a BigInt64Array.
Shape ShapeFrom(const val& numbers);
// From a dtype's number, or 0 for none.
inline std::optional<DType> DTypeFrom(int number) { return DTypeFromNumber(number); }

val TensorToJs(const Tensor& tensor);
val SparseToJs(const SparseTensor& sparse);

}  // namespace tensorwire::js
