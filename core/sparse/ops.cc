#include "tensorwire/sparse/ops.h"

#include <algorithm>

#include "tensorwire/array/builder.h"
#include "tensorwire/array/take.h"
#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

std::vector<uint32_t> RowMajorOrder(const SparseTensor& sparse) {
  const int64_t* indices = sparse.indices.int64s().data();
  return SortedOrder(sparse.entries(), [indices, rank = sparse.rank()](uint32_t a, uint32_t b) {
    return std::lexicographical_compare(indices + a * rank, indices + (a + 1) * rank,
                                        indices + b * rank, indices + (b + 1) * rank);
  });
}

bool IsZero(const Array& values, const DTypeInfo& info, size_t i) {
  if (info.family == Family::kString) return values.SizeOf(i) == 0;
  const bool has_sign_bit = info.family >= Family::kHalf;
  const size_t part_size = info.family == Family::kComplex ? info.size / 2 : info.size;
  uint8_t bits = 0;
  for (size_t at = 0; at < info.size; ++at) {
    bits |= values.values.data()[i * info.size + at] &
            (has_sign_bit && (at + 1) % part_size == 0 ? 0x7F : 0xFF);
  }
  return bits == 0;
}

}  // namespace

Status CheckBounds(const SparseTensor& sparse) {
  TW_TRY(CheckSparseStructure(sparse));
  for (size_t entry = 0; entry < sparse.entries(); ++entry) {
    if (!InBounds(sparse.index(entry), sparse.dense_shape.int64s()))
      return EntryError(sparse, entry, EntryFault::kOutOfBounds);
  }
  return {};
}

Result<SparseTensor> ReorderSparse(const SparseTensor& sparse) {
  TW_TRY(CheckSparseStructure(sparse));
  const std::vector<uint32_t> order = RowMajorOrder(sparse);
  ByteBuffer indices;
  for (const uint32_t entry : order) indices.Append(AsBytes(sparse.index(entry)));
  return MakeSparse(indices.Finish(), Take(sparse.values.values, order),
                    sparse.dense_shape.int64s());
}

Result<std::vector<EntryFault>> FindFaults(const SparseTensor& sparse) {
  TW_TRY(CheckSparseStructure(sparse));
  std::vector<EntryFault> faults(sparse.entries());
  for (size_t entry = 0; entry < faults.size(); ++entry) faults[entry] = FaultOf(sparse, entry);
  if (std::ranges::all_of(faults, [](EntryFault fault) { return fault == EntryFault::kNone; }))
    return faults;
  const std::vector<uint32_t> order = RowMajorOrder(sparse);
  for (size_t i = 1; i < order.size(); ++i) {
    if (faults[order[i]] != EntryFault::kOutOfBounds &&
        std::ranges::equal(sparse.index(order[i]), sparse.index(order[i - 1]))) {
      faults[order[i]] = EntryFault::kRepeated;
    }
  }
  return faults;
}

Result<SparseTensor> SliceSparse(const SparseTensor& sparse, Int64Span start, Int64Span size) {
  TW_TRY(CheckBounds(sparse));
  const size_t rank = sparse.rank();
  const auto negative = [](Int64Span numbers) {
    return std::any_of(numbers.begin(), numbers.end(), [](int64_t n) { return n < 0; });
  };
  if (start.size() != rank || size.size() != rank || negative(start) || negative(size)) {
    return InvalidArgument("Expected start and size to be ", rank,
                           " non-negative numbers each, got ", ListText(start), " and ",
                           ListText(size));
  }
  Shape shape(rank);
  for (size_t d = 0; d < rank; ++d)
    shape[d] = std::clamp<int64_t>(sparse.dense_shape.int64s()[d] - start[d], 0, size[d]);

  ByteBuffer indices;
  std::vector<uint32_t> kept;
  Shape moved(rank);
  for (size_t entry = 0; entry < sparse.entries(); ++entry) {
    for (size_t d = 0; d < rank; ++d) moved[d] = sparse.index(entry)[d] - start[d];
    if (!InBounds(moved, shape)) continue;
    indices.Append(AsBytes(moved));
    kept.push_back(entry);
  }
  return MakeSparse(indices.Finish(), Take(sparse.values.values, kept), shape);
}

Result<Tensor> SparseToDense(const SparseTensor& sparse, const Tensor* fill, const Limits& limits) {
  TW_TRY(CheckBounds(sparse));
  const DType dtype = sparse.values.dtype;
  if (fill != nullptr && (fill->dtype != dtype || fill->rank() != 0)) {
    return InvalidArgument("The default value should be a scalar of type ", Info(dtype).name);
  }
  const Int64Span shape = sparse.dense_shape.int64s();
  TW_ASSIGN(const uint64_t count, ElementCount(shape));
  const size_t fill_size = fill != nullptr && dtype == DType::kString ? fill->values.SizeOf(0) : 0;
  TW_TRY(Budget(limits).Spend("the dense tensor",
                              count - std::min<uint64_t>(count, sparse.entries()),
                              std::max<size_t>(fill_size, 1)));
  TW_TRY(CheckArraySize(count,
                        dtype == DType::kString ? sizeof(int32_t) + fill_size : Info(dtype).size));

  ValuesBuilder out;
  uint64_t written = 0;
  const auto fill_to = [&](uint64_t position) {
    if (fill == nullptr) out.AddZeros(dtype, position - written);
    for (; fill != nullptr && written < position; ++written) out.AddFrom(fill->values, 0, 1);
    written = position + 1;
  };
  for (const uint32_t entry : RowMajorOrder(sparse)) {
    uint64_t position = 0;
    for (size_t d = 0; d < shape.size(); ++d)
      position = position * shape[d] + sparse.index(entry)[d];
    if (position < written) return EntryError(sparse, entry, EntryFault::kRepeated);
    fill_to(position);
    out.AddFrom(sparse.values.values, entry, 1);
  }
  fill_to(count);
  TW_TRY(CheckArraySize(out.byte_size(), 1));
  return Tensor({shape.begin(), shape.end()}, out.Finish(dtype));
}

Result<SparseTensor> DenseToSparse(const Tensor& dense) {
  if (dense.dtype == DType::kVariant) return InvalidArgument("Input values cannot be variants");
  const DTypeInfo& info = Info(dense.dtype);
  ByteBuffer indices;
  std::vector<uint32_t> kept;
  Shape index(dense.rank());
  for (size_t i = 0; i < dense.size(); ++i) {
    if (!IsZero(dense.values, info, i)) {
      indices.Append(AsBytes(index));
      kept.push_back(i);
    }
    for (size_t d = index.size(); d-- > 0 && ++index[d] == dense.shape[d];) index[d] = 0;
  }
  return MakeSparse(indices.Finish(), Take(dense.values, kept), dense.shape);
}

Result<CsrMatrix> SparseToCsr(const SparseTensor& sparse, const Limits& limits) {
  TW_TRY(ValidateSparse(sparse));
  if (sparse.rank() != 2)
    return InvalidArgument("CSR is for matrices, but the rank is ", sparse.rank());
  const uint64_t rows = sparse.dense_shape.int64s()[0];
  TW_TRY(Budget(limits).Spend("the empty rows", rows - std::min<uint64_t>(rows, sparse.entries())));
  TW_TRY(CheckArraySize(rows + 1, sizeof(int64_t)));
  Shape pointers(rows + 1);
  Shape columns;
  for (size_t entry = 0; entry < sparse.entries(); ++entry) {
    ++pointers[sparse.index(entry)[0] + 1];
    columns.push_back(sparse.index(entry)[1]);
  }
  for (size_t row = 0; row < rows; ++row) pointers[row + 1] += pointers[row];
  return CsrMatrix{Tensor::Vector(Int64Array(pointers)), Tensor::Vector(Int64Array(columns)),
                   sparse.values, sparse.dense_shape};
}

Result<SparseTensor> CsrToSparse(const CsrMatrix& matrix) {
  for (const Tensor* part : {&matrix.row_pointers, &matrix.column_indices, &matrix.dense_shape}) {
    if (part->dtype != DType::kInt64 || part->rank() != 1) {
      return InvalidArgument("The row pointers, column indices and shape should be int64 vectors");
    }
  }
  const Int64Span shape = matrix.dense_shape.int64s();
  if (shape.size() != 2)
    return InvalidArgument("CSR is for matrices, but the rank is ", shape.size());
  TW_ASSIGN(Array indices,
            IndicesOfCsr(matrix.row_pointers.int64s(), matrix.column_indices.int64s(), shape[0]));
  SparseTensor sparse = {Tensor({matrix.column_indices.shape[0], 2}, std::move(indices)),
                         matrix.values, matrix.dense_shape};
  TW_TRY(CheckBounds(sparse));
  return sparse;
}

Result<Array> IndicesOfCsr(Int64Span pointers, Int64Span columns, int64_t rows) {
  if (pointers.empty() || static_cast<int64_t>(pointers.size() - 1) != rows ||
      pointers.front() != 0 || pointers.back() != static_cast<int64_t>(columns.size()) ||
      !std::is_sorted(pointers.begin(), pointers.end())) {
    return InvalidArgument("The row pointers should be one more than the ", rows,
                           " rows, and rise from 0 to ", columns.size());
  }
  ByteBuffer indices;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t entry = pointers[row]; entry < pointers[row + 1]; ++entry) {
      indices.Push(row);
      indices.Push(columns[entry]);
    }
  }
  return Array::Primitive(DType::kInt64, indices.Finish());
}

}  // namespace tensorwire
