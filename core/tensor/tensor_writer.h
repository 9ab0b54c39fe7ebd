// Writes TensorProtos with the same bytes as TensorFlow.

#pragma once

#include <memory>

#include "tensorwire/array/builder.h"
#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

namespace proto {
class Tensor;
}

// As tf.io.serialize_tensor. Fails only past protobuf's 2 GiB.
Result<Buffer> SerializeTensor(const Tensor& tensor);

// Adds TensorProtos to an array of strings, without allocating for each.
class TensorWriter {
 public:
  // Where the elements go.
  enum class Form : uint8_t {
    kContent,        // `tensor_content`, as the sparse ops write.
    kContentOrList,  // The same, but `string_val` for strings, as serialize_tensor writes.
    kLists,          // The `*_val` fields, as inside a variant.
  };

  TensorWriter();
  ~TensorWriter();

  Status Add(const Tensor& tensor, Form form, ValuesBuilder& out);
  // In the form kContent, the tensor of `count` elements of `values` from `begin`.
  Status Add(Int64Span shape, const Array& values, size_t begin, size_t count, ValuesBuilder& out);

 private:
  void Begin(DType dtype, Int64Span shape);
  void SetNumberList(const Array& values);
  Status End(ValuesBuilder& out);

  std::unique_ptr<proto::Tensor> proto_;
  ByteBuffer scratch_;
};

}  // namespace tensorwire
