#include "tensorwire/sparse/serialize.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/sparse/slices.h"
#include "tensorwire/tensor/content_form.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire {
namespace {

Status CheckOutType(DType out_type) {
  if (out_type == DType::kString || out_type == DType::kVariant) return {};
  return InvalidArgument("The output type must be string or variant, not ", Info(out_type).name);
}

Result<Array> SerializeRows(const SparseTensor& sparse) {
  const size_t rank = sparse.rank();
  const Int64Span shape = sparse.dense_shape.int64s();
  const int64_t* const indices = sparse.indices.int64s().data();
  const size_t entries = sparse.entries();
  TensorWriter writer;

  ValuesBuilder only_shape;
  TW_TRY(writer.Add(Tensor::Vector(Int64Array(shape.subspan(1))), TensorWriter::Form::kContent,
                    only_shape));

  ValuesBuilder out;
  constexpr size_t kUsualHeaders = 32;
  const uint64_t size =
      uint64_t{entries} * (rank - 1) * sizeof(int64_t) + sparse.values.values.values.size() +
      std::min<uint64_t>(shape[0], entries) * (kUsualHeaders + only_shape.byte_size());
  out.bytes().Reserve(std::min<uint64_t>(size, kMaxOffset));
  ByteBuffer inner;
  size_t end = 0;
  for (int64_t row = 0; row < shape[0]; ++row) {
    const size_t begin = end;
    while (end < entries && indices[end * rank] == row) ++end;
    inner.Clear();
    AppendInnerIndices({indices + begin * rank, (end - begin) * rank}, rank, inner);
    const int64_t sizes[] = {static_cast<int64_t>(end - begin), static_cast<int64_t>(rank - 1)};
    TW_TRY(WriteContentForm(DType::kInt64, sizes, inner.bytes(), out));
    TW_TRY(writer.Add({sizes, 1}, sparse.values.values, begin, end - begin, out));
    out.AddString(only_shape.bytes().bytes());
  }
  TW_TRY(CheckArraySize(out.byte_size(), 1));
  return out.Finish(DType::kString);
}

}  // namespace

Result<Tensor> SerializeSparse(const SparseTensor& sparse, DType out_type) {
  TW_TRY(CheckOutType(out_type));
  TW_TRY(CheckSparseRanks(sparse));
  std::vector<Tensor> parts = {sparse.indices, sparse.values, sparse.dense_shape};
  if (out_type == DType::kVariant) return Tensor::OfVariants({3}, std::move(parts));
  TensorWriter writer;
  ValuesBuilder out;
  for (const Tensor& part : parts) TW_TRY(writer.Add(part, TensorWriter::Form::kContent, out));
  return Tensor::Vector(out.Finish(DType::kString));
}

Result<Tensor> SerializeManySparse(const SparseTensor& sparse, DType out_type,
                                   const Limits& limits) {
  TW_TRY(CheckOutType(out_type));
  TW_TRY(CheckSparseRanks(sparse));
  if (sparse.rank() < 2)
    return InvalidArgument("Rank of input SparseTensor should be > 1, but saw rank: ",
                           sparse.rank());
  TW_TRY(ValidateSparse(sparse));

  // A variant is a tree of objects, which weighs as much as dozens of plain elements.
  const int64_t rows = sparse.dense_shape.int64s()[0];
  const int64_t empty_rows = std::max<int64_t>(rows - static_cast<int64_t>(sparse.entries()), 0);
  TW_TRY(
      Budget(limits).Spend("the empty rows", empty_rows, out_type == DType::kVariant ? 3 * 32 : 3));
  if (out_type == DType::kString) {
    TW_ASSIGN(Array triples, SerializeRows(sparse));
    return Tensor({rows, 3}, std::move(triples));
  }
  TW_ASSIGN(const SparseSlices slices, SparseSlices::Create(sparse));
  std::vector<Tensor> parts;
  for (SparseSlices::Iterator iterator = slices.MakeIterator(); auto slice = iterator.Next();) {
    for (Tensor* part : {&slice->indices, &slice->values, &slice->dense_shape})
      parts.push_back(std::move(*part));
  }
  return Tensor::OfVariants({rows, 3}, std::move(parts));
}

}  // namespace tensorwire
