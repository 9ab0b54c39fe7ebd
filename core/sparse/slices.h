// TensorFlow's SparseTensorSliceDataset: the slices of a sparse tensor's first dimension, empty
// ones included. Making one takes time in the number of entries, however many rows there are.

#pragma once

#include <array>

#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

// Appends rows of `rank` indices without the first of each.
void AppendInnerIndices(Int64Span indices, size_t rank, ByteBuffer& out);

class SparseSlices {
 public:
  static constexpr std::string_view kTypeString = "SparseTensorSliceDataset";
  static constexpr std::string_view kDefaultNodeName = "sparse_tensor_slice_dataset";
  static constexpr int64_t kUnknownSize = -1;

  // The dataset must outlive it, and stay where it is.
  class Iterator {
   public:
    std::optional<SparseTensor> Next();
    const std::string& prefix() const { return prefix_; }
    // See checkpoint.h.
    Buffer Save() const;
    Status Restore(Bytes checkpoint);

   private:
    friend class SparseSlices;
    Iterator(const SparseSlices& slices, std::string prefix)
        : slices_(&slices), prefix_(std::move(prefix)) {}

    const SparseSlices* slices_;
    std::string prefix_;
    int64_t row_ = 0;
    size_t group_ = 0;  // The first of rows() that is not before row_.
  };

  // The first indices must be in bounds and in order. The others are passed on as they are.
  static Result<SparseSlices> Create(const SparseTensor& sparse,
                                     std::string_view node_name = kDefaultNodeName);

  int64_t cardinality() const { return cardinality_; }
  const std::string& node_name() const { return node_name_; }
  std::array<DType, 3> output_dtypes() const {
    return {DType::kInt64, entries_.values.dtype, DType::kInt64};
  }
  std::array<Shape, 3> output_shapes() const;
  static std::string IteratorPrefix(std::string_view parent) {
    return StrCat(parent, "::SparseTensorSlice");
  }
  Iterator MakeIterator(std::string_view parent_prefix = "Iterator") const {
    return {*this, IteratorPrefix(parent_prefix)};
  }

  // All the slices at once. Row rows()[i] has the entries() from splits()[i] to splits()[i + 1].
  const SparseTensor& entries() const { return entries_; }
  const Array& rows() const { return rows_; }      // int64
  const Array& splits() const { return splits_; }  // int32
  uint64_t fingerprint() const { return fingerprint_; }

 private:
  SparseSlices() = default;

  std::string node_name_;
  int64_t cardinality_ = 0;
  SparseTensor entries_;
  Array rows_;
  Array splits_;
  uint64_t fingerprint_ = 0;
};

}  // namespace tensorwire
