// TensorFlow's four sparse serialization ops. A sparse tensor is stored as a triple of indices,
// values and dense shape: each a TensorProto in a string tensor, or a tensor in a variant tensor.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

// Gives shape [3]. Like TensorFlow it checks only the ranks of the parts.
Result<Tensor> SerializeSparse(const SparseTensor& sparse, DType out_type = DType::kString);

// Gives shape [rows, 3]: a triple for each slice of the first dimension. Requires ValidateSparse.
Result<Tensor> SerializeManySparse(const SparseTensor& sparse, DType out_type = DType::kString,
                                   const Limits& limits = {});

// Takes shape [..., 3], and stacks the triples under those leading dimensions. Each other dimension
// is the largest that any of them has. Without `dtype`, the values have that of the first.
Result<SparseTensor> DeserializeSparse(const Tensor& serialized, std::optional<DType> dtype = {},
                                       const Limits& limits = {});

// The same, for strings alone.
Result<SparseTensor> DeserializeManySparse(const Tensor& serialized,
                                           std::optional<DType> dtype = {},
                                           const Limits& limits = {});

}  // namespace tensorwire
