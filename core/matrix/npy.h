// NumPy's .npy format: a header that is a Python dict, and then the elements.

#pragma once

#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

// No header that is read is larger.
inline constexpr size_t kMostNpyHeaderBytes = 1 << 16;

struct NpyHeader {
  uint64_t rows() const { return shape.empty() ? 0 : shape[0]; }

  DType dtype = DType::kFloat64;
  uint64_t item_size = 0;
  bool is_unicode = false;  // Of strings: UTF-32, and not bytes.
  bool is_big_endian = false;
  bool is_fortran = false;  // The first index varies fastest.
  Shape shape;
  uint64_t row_items = 0;  // How many elements each index of the first axis has.
  uint64_t size = 0;       // Of the header itself.
};

// `head` is the start of a file of `file_size` bytes. Fails for a pickle, for a dtype that no
// feature can hold, and unless the file has just the elements that the header promises.
Result<NpyHeader> ParseNpyHeader(Bytes head, uint64_t file_size);

// Stored elements as a primitive or binary array, in their stored order. Text becomes UTF-8.
Result<Array> DecodeNpyElements(const NpyHeader& header, Bytes elements);

// A whole file, whose rank must be at most 1 unless it is in C order.
Result<Tensor> ParseNpy(Bytes file);

// In C order. Strings are text of so many characters.
Buffer WriteNpyHeader(DType dtype, Int64Span shape, uint64_t characters = 0);
// Each string must be UTF-8 of at most so many characters.
void AppendNpyElements(const Array& values, uint64_t characters, ByteBuffer& out);

}  // namespace tensorwire
