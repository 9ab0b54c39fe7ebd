// A sparse tensor in coordinate form, and the checks of one. Messages are TensorFlow's.

#pragma once

#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

// Any three tensors. Each operation checks as much of them as it needs.
struct SparseTensor {
  // These require CheckSparseStructure.
  size_t rank() const { return dense_shape.size(); }
  size_t entries() const { return values.size(); }
  Int64Span index(size_t entry) const { return indices.int64s().subspan(entry * rank(), rank()); }

  Tensor indices;      // int64 [entries, rank]
  Tensor values;       // [entries]
  Tensor dense_shape;  // int64 [rank]
};

// `indices` is int64 data, a row of the shape's size for each value.
SparseTensor MakeSparse(Buffer indices, Array values, Int64Span dense_shape);

// That the indices and the shape are int64, and the values are not variants.
Status CheckSparseTypes(const SparseTensor& sparse);
// That, and that they are a matrix and two vectors.
Status CheckSparseRanks(const SparseTensor& sparse);
// That, and that their sizes agree and no dimension is negative. The indices are not looked at.
Status CheckSparseStructure(const SparseTensor& sparse);
// That, and that every index is in bounds and after the one before it. Names the first that is not.
Status ValidateSparse(const SparseTensor& sparse);

enum class EntryFault : uint8_t { kNone, kOutOfBounds, kOutOfOrder, kRepeated };

// What is wrong with an entry, given the one before it. Requires CheckSparseStructure.
EntryFault FaultOf(const SparseTensor& sparse, size_t entry);
Status EntryError(const SparseTensor& sparse, size_t entry, EntryFault fault);

inline bool InBounds(Int64Span index, Int64Span shape) {
  bool inside = true;
  for (size_t d = 0; d < shape.size(); ++d)
    inside &= static_cast<uint64_t>(index[d]) < static_cast<uint64_t>(shape[d]);
  return inside;
}

}  // namespace tensorwire
