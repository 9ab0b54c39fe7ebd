#include "tensorwire/sparse/sparse_tensor.h"

#include <algorithm>

namespace tensorwire {
namespace {

// In bounds, row-major order is the order of positions in the dense tensor, which takes no branch
// to work out. Returns how many entries are right.
template <size_t Rank>
size_t CountRightEntries(const int64_t* index, size_t entries,
                         std::span<const int64_t, Rank> shape) {
  int64_t previous = -1;
  for (size_t entry = 0; entry < entries; ++entry, index += shape.size()) {
    uint64_t position = 0;
    for (size_t d = 0; d < shape.size(); ++d) {
      if (static_cast<uint64_t>(index[d]) >= static_cast<uint64_t>(shape[d])) return entry;
      position = position * shape[d] + index[d];
    }
    if (static_cast<int64_t>(position) <= std::exchange(previous, position)) return entry;
  }
  return entries;
}

}  // namespace

SparseTensor MakeSparse(Buffer indices, Array values, Int64Span dense_shape) {
  Shape shape = {static_cast<int64_t>(values.length), static_cast<int64_t>(dense_shape.size())};
  return {Tensor(std::move(shape), Array::Primitive(DType::kInt64, std::move(indices))),
          Tensor::Vector(std::move(values)), Tensor::Vector(Int64Array(dense_shape))};
}

Status CheckSparseTypes(const SparseTensor& sparse) {
  for (const Tensor* part : {&sparse.indices, &sparse.dense_shape}) {
    if (part->dtype == DType::kInt64) continue;
    return InvalidArgument("Input ", part == &sparse.indices ? "indices" : "shape",
                           " should be int64 but received ", Info(part->dtype).name);
  }
  if (sparse.values.dtype == DType::kVariant)
    return InvalidArgument("Input values cannot be variants");
  return {};
}

Status CheckSparseRanks(const SparseTensor& sparse) {
  const auto check = [](const Tensor& part, size_t rank, const char* expected) {
    return part.rank() == rank
               ? Status()
               : InvalidArgument("Input ", expected, " but received shape ", ListText(part.shape));
  };
  TW_TRY(CheckSparseTypes(sparse));
  TW_TRY(check(sparse.indices, 2, "indices should be a matrix"));
  TW_TRY(check(sparse.values, 1, "values should be a vector"));
  return check(sparse.dense_shape, 1, "shape should be a vector");
}

Status CheckSparseStructure(const SparseTensor& sparse) {
  TW_TRY(CheckSparseRanks(sparse));
  for (const int64_t size : sparse.dense_shape.int64s()) TW_TRY(ElementCount({&size, 1}).status());
  if (sparse.indices.shape[0] != sparse.values.shape[0]) {
    return InvalidArgument("indices and values rows (indexing dimension) must match. (indices = ",
                           sparse.indices.shape[0], ", values = ", sparse.values.shape[0], ")");
  }
  if (sparse.indices.shape[1] != sparse.dense_shape.shape[0])
    return InvalidArgument("Order length must be SparseTensor rank.");
  return {};
}

Status ValidateSparse(const SparseTensor& sparse) {
  TW_TRY(CheckSparseStructure(sparse));
  const Int64Span shape = sparse.dense_shape.int64s();
  TW_TRY(ElementCount(shape).status());
  // The usual ranks get loops of a fixed length.
  const auto count = [&](auto sizes) {
    return CountRightEntries(sparse.indices.int64s().data(), sparse.entries(), sizes);
  };
  const size_t entry = shape.size() == 2   ? count(shape.first<2>())
                       : shape.size() == 3 ? count(shape.first<3>())
                                           : count(shape);
  return entry == sparse.entries() ? Status() : EntryError(sparse, entry, FaultOf(sparse, entry));
}

EntryFault FaultOf(const SparseTensor& sparse, size_t entry) {
  const Int64Span index = sparse.index(entry);
  if (!InBounds(index, sparse.dense_shape.int64s())) return EntryFault::kOutOfBounds;
  if (entry == 0) return EntryFault::kNone;
  const auto [own, previous] =
      std::mismatch(index.begin(), index.end(), sparse.index(entry - 1).begin());
  if (own == index.end()) return EntryFault::kRepeated;
  return *own < *previous ? EntryFault::kOutOfOrder : EntryFault::kNone;
}

Status EntryError(const SparseTensor& sparse, size_t entry, EntryFault fault) {
  const std::string subject =
      StrCat("indices[", entry, "] = ", ListText(sparse.index(entry)), " is ");
  if (fault == EntryFault::kRepeated) return InvalidArgument(subject, "repeated");
  if (fault == EntryFault::kOutOfBounds) {
    return InvalidArgument(subject, "out of bounds: need 0 <= index < ",
                           ListText(sparse.dense_shape.int64s()));
  }
  return InvalidArgument(subject,
                         "out of order. Many sparse ops require sorted indices.\n"
                         "    Reorder the entries to create a correctly ordered copy.");
}

}  // namespace tensorwire
