// TensorProtos in the one form that TensorFlow writes for numbers: a dtype, a shape and the
// content, in that order. A sparse batch has three for each row, where the generated code, which is
// the plain twin, spends more time on objects and copies than on bytes.

#pragma once

#include "tensorwire/array/builder.h"
#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

struct ContentForm {
  int dtype = 0;
  Shape shape;
  Bytes content;
};

// False for any other form, valid or not.
bool ReadContentForm(Bytes bytes, ContentForm& form);

// Fails only past protobuf's 2 GiB.
Status WriteContentForm(DType dtype, Int64Span shape, Bytes content, ValuesBuilder& out);

}  // namespace tensorwire
