#include "tensorwire/sparse/slices.h"

#include <algorithm>

#include "tensorwire/array/take.h"
#include "tensorwire/sparse/checkpoint.h"

namespace tensorwire {
namespace {

// This op has words of its own for what CheckSparseStructure checks.
Status CheckStructure(const SparseTensor& sparse) {
  const auto& [indices, values, shape] = sparse;
  TW_TRY(CheckSparseTypes(sparse));
  if (indices.rank() != 2)
    return InvalidArgument("Input indices must be a matrix. Got: ", ListText(indices.shape));
  if (values.rank() != 1)
    return InvalidArgument("Input values must be a vector. Got: ", ListText(values.shape));
  if (shape.rank() != 1)
    return InvalidArgument("Input shape must be a vector. Got: ", ListText(shape.shape));
  if (values.shape[0] != indices.shape[0]) {
    return InvalidArgument("Number of values must match first dimension of indices. Got ",
                           values.shape[0], " values, indices shape: ", ListText(indices.shape));
  }
  if (shape.shape[0] != indices.shape[1]) {
    return InvalidArgument("Number of dimensions must match second dimension of indices. Got ",
                           shape.shape[0], " dimensions, indices shape: ", ListText(indices.shape));
  }
  if (shape.size() == 0)
    return InvalidArgument("The shape argument requires at least one element.");
  return ElementCount(shape.int64s()).status();
}

}  // namespace

void AppendInnerIndices(Int64Span indices, size_t rank, ByteBuffer& out) {
  const size_t entries = indices.size() / rank;
  auto* to = out.Extend<int64_t>(entries * (rank - 1));
  // A few thousand entries at a time, so that the passes over each column find them in the cache.
  for (size_t begin = 0, end = 0; begin < entries; begin = end) {
    end = std::min<size_t>(begin + 1024, entries);
    for (size_t d = 1; d < rank; ++d) {
      for (size_t entry = begin; entry < end; ++entry)
        to[entry * (rank - 1) + d - 1] = indices[entry * rank + d];
    }
  }
}

[[gnu::cold]] Result<SparseSlices> SparseSlices::Create(const SparseTensor& sparse,
                                                        std::string_view node_name) {
  TW_TRY(CheckStructure(sparse));
  const Int64Span shape = sparse.dense_shape.int64s();
  const Int64Span indices = sparse.indices.int64s();
  ByteBuffer rows;
  ByteBuffer splits;
  int64_t previous = -1;
  for (size_t entry = 0, entries = sparse.entries(); entry < entries; ++entry) {
    const int64_t row = indices[entry * shape.size()];
    if (row < previous) {
      return InvalidArgument(
          "The SparseTensor must be ordered in the batch dimension; handling arbitrarily "
          "ordered input is not currently supported.");
    }
    // TensorFlow drops these entries without a word.
    if (row < 0 || row >= shape[0]) return EntryError(sparse, entry, EntryFault::kOutOfBounds);
    if (std::exchange(previous, row) == row) continue;
    rows.Push(row);
    splits.Push(static_cast<int32_t>(entry));
  }
  splits.Push(static_cast<int32_t>(sparse.entries()));

  ByteBuffer inner;
  AppendInnerIndices(indices, shape.size(), inner);
  SparseSlices slices;
  slices.node_name_ = node_name;
  slices.cardinality_ = shape[0];
  slices.entries_ = MakeSparse(inner.Finish(), sparse.values.values, shape.subspan(1));
  slices.rows_ = Array::Primitive(DType::kInt64, rows.Finish());
  slices.splits_ = Array::Primitive(DType::kInt32, splits.Finish());
  slices.fingerprint_ = Fingerprint(sparse);
  return slices;
}

[[gnu::cold]] std::array<Shape, 3> SparseSlices::output_shapes() const {
  const auto rank = static_cast<int64_t>(entries_.rank());
  return {Shape{kUnknownSize, rank}, Shape{kUnknownSize}, Shape{rank}};
}

std::optional<SparseTensor> SparseSlices::Iterator::Next() {
  if (row_ == slices_->cardinality_) return std::nullopt;
  const Int64Span rows = slices_->rows_.values.as<int64_t>();
  const auto splits = slices_->splits_.values.as<int32_t>();
  const size_t begin = splits[group_];
  if (group_ < rows.size() && rows[group_] == row_) ++group_;
  const size_t count = splits[group_] - begin;
  ++row_;

  const SparseTensor& all = slices_->entries_;
  return MakeSparse(Slice(all.indices.values, begin * all.rank(), count * all.rank()).values,
                    Slice(all.values.values, begin, count), all.dense_shape.int64s());
}

Buffer SparseSlices::Iterator::Save() const { return SaveCheckpoint(slices_->fingerprint_, row_); }

[[gnu::cold]] Status SparseSlices::Iterator::Restore(Bytes checkpoint) {
  TW_ASSIGN(row_, RestoreCheckpoint(checkpoint, slices_->fingerprint_, slices_->cardinality_));
  const Int64Span rows = slices_->rows_.values.as<int64_t>();
  group_ = std::lower_bound(rows.begin(), rows.end(), row_) - rows.begin();
  return {};
}

}  // namespace tensorwire
