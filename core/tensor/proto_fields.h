// Which `*_val` field of a TensorProto holds which dtype. Not for use outside this folder.

#pragma once

#include "tensorwire/array/dtype.h"
#include "tensorwire/proto/tensor.pb.h"

namespace tensorwire {

inline constexpr char kWrappedTensor[] = "tensorflow::Tensor";

// Calls `visit` with the repeated field for a dtype of fixed size.
template <typename Visit>
void VisitNumberField(proto::Tensor& proto, DType dtype, Visit visit) {
  switch (dtype) {
    case DType::kFloat32:
      return visit(*proto.mutable_float_val());
    case DType::kFloat64:
      return visit(*proto.mutable_double_val());
    case DType::kComplex64:
      return visit(*proto.mutable_scomplex_val());
    case DType::kComplex128:
      return visit(*proto.mutable_dcomplex_val());
    case DType::kInt64:
      return visit(*proto.mutable_int64_val());
    case DType::kUint32:
      return visit(*proto.mutable_uint32_val());
    case DType::kUint64:
      return visit(*proto.mutable_uint64_val());
    case DType::kBool:
      return visit(*proto.mutable_bool_val());
    case DType::kFloat16:
    case DType::kBfloat16:
      return visit(*proto.mutable_half_val());
    default:
      return visit(*proto.mutable_int_val());
  }
}

}  // namespace tensorwire
