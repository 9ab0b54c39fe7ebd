// Reads TensorProtos as tf.io.parse_tensor does, in both the `tensor_content` and `*_val` forms.

#pragma once

#include <memory>

#include "tensorwire/array/builder.h"
#include "tensorwire/base/budget.h"
#include "tensorwire/tensor/content_form.h"

namespace tensorwire {

namespace proto {
class Tensor;
}

// With `dtype`, any other is an error.
Result<Tensor> ParseTensor(Bytes bytes, std::optional<DType> dtype = {}, const Limits& limits = {});

// The steps of ParseTensor, for reading many small tensors without allocating for each.
class TensorReader {
 public:
  TensorReader();
  ~TensorReader();

  // Whether the bytes are a TensorProto. They must last as long as it is read.
  bool Parse(Bytes bytes);
  // Whether it has just what a writer of tensors puts in one: a shape, and no unknown field.
  bool IsPlain() const;
  // Checks what was parsed, and charges its implied elements. A bare cause is given as kMalformed.
  Status Check(Budget& budget);

  // These require that Check succeeded.
  DType dtype() const { return dtype_; }
  const Shape& shape() const { return form_.shape; }
  // The elements of a dtype of fixed size, until the next call.
  Bytes Numbers();
  // For any dtype but variant.
  Status AppendTo(ValuesBuilder& out);
  Result<Tensor> ToTensor(Budget& budget, uint64_t depth = 1);

 private:
  bool ParseAnyForm(Bytes bytes);
  Status CheckContent();
  void ListStrings();

  std::unique_ptr<proto::Tensor> proto_;
  DType dtype_ = DType::kFloat32;
  ContentForm form_;  // What any form says of these three.
  bool is_content_form_ = false;
  size_t count_ = 0;
  ByteBuffer scratch_;
  std::vector<Bytes> strings_;  // The strings or variants that are given; there may be too few.
};

}  // namespace tensorwire
