// The reading half of serialize.h.

#include <algorithm>

#include "tensorwire/sparse/serialize.h"
#include "tensorwire/tensor/tensor_reader.h"

namespace tensorwire {
namespace {

// One tensor of a triple, whether it is a string or a variant.
class Part {
 public:
  Status Load(const Tensor& serialized, size_t position, Budget& budget) {
    if (serialized.dtype == DType::kVariant) {
      tensor_ = &serialized.variants[position];
      return {};
    }
    if (!reader_.Parse(serialized.values.BytesAt(position)))
      return Fail(Code::kMalformed, "Could not parse serialized proto");
    Status status = reader_.Check(budget);
    if (status.ok() || status.error().code != Code::kMalformed) return status;
    return Fail(Code::kMalformed, "Could not construct tensor from proto");
  }

  DType dtype() const { return tensor_ != nullptr ? tensor_->dtype : reader_.dtype(); }
  const Shape& shape() const { return tensor_ != nullptr ? tensor_->shape : reader_.shape(); }
  Bytes Numbers() {
    return tensor_ != nullptr ? Bytes(tensor_->values.values.bytes()) : reader_.Numbers();
  }
  Status AppendTo(ValuesBuilder& out) {
    if (tensor_ == nullptr) return reader_.AppendTo(out);
    out.AddFrom(tensor_->values, 0, tensor_->size());
    return CheckArraySize(out.byte_size(), 1);
  }

 private:
  const Tensor* tensor_ = nullptr;
  TensorReader reader_;
};

class Stacker {
 public:
  Stacker(const Tensor& serialized, std::optional<DType> dtype, const Limits& limits)
      : serialized_(serialized),
        dtype_(dtype),
        budget_(limits),
        batch_rank_(serialized.rank() - 1),
        position_(batch_rank_),
        shape_(serialized.shape.begin(), serialized.shape.end() - 1) {}

  Result<SparseTensor> Run() {
    for (size_t i = 0; i < serialized_.size() / 3; ++i) {
      Status status = Load(i);
      if (status.ok()) status = Append(i);
      if (!status.ok()) return status;
    }
    SparseTensor result = MakeSparse(indices_.Finish(), values_.Finish(*dtype_), shape_);
    if (batch_rank_ > 0) TW_TRY(ElementCount(shape_).status());
    // Under several batch dimensions TensorFlow would carry such an index into its neighbours.
    if (batch_rank_ > 1 && serialized_.dtype == DType::kString) {
      for (size_t entry = 0; entry < result.entries(); ++entry) {
        if (!InBounds(result.index(entry), shape_))
          return EntryError(result, entry, EntryFault::kOutOfBounds);
      }
    }
    return result;
  }

 private:
  Status Load(size_t i) {
    const auto load = [&](Part& part, size_t column, size_t rank, const char* expected) {
      TW_TRY(part.Load(serialized_, 3 * i + column, budget_));
      if (part.shape().size() == rank) return Status();
      return Fail(Code::kMalformed, "Expected serialized_sparse[", i, expected,
                  ListText(part.shape()));
    };
    TW_TRY(load(index_part_, 0, 2, ", 0] to represent an index matrix but received shape "));
    TW_TRY(load(value_part_, 1, 1, ", 1] to represent a values vector but received shape "));
    // TensorFlow's message does say 1.
    TW_TRY(load(shape_part_, 2, 1, ", 1] to be a shape vector but its shape is "));

    if (!dtype_) dtype_ = value_part_.dtype();
    if (dtype_ != value_part_.dtype()) {
      return Fail(Code::kMismatch, "Requested SparseTensor of type ", Info(*dtype_).tensorflow_name,
                  " but SparseTensor[", i,
                  "].values.dtype() == ", Info(value_part_.dtype()).tensorflow_name);
    }
    if (index_part_.dtype() != DType::kInt64 || shape_part_.dtype() != DType::kInt64 ||
        dtype_ == DType::kVariant) {
      return Fail(Code::kMalformed, "Expected SparseTensor[", i,
                  "] to have int64 indices and shape, and values that are not variants");
    }
    const Shape& matrix = index_part_.shape();
    if (matrix[0] != value_part_.shape()[0]) {
      return Fail(Code::kMalformed, "Expected row counts of SparseTensor[", i,
                  "].indices and SparseTensor[", i,
                  "].values to match but they do not: ", matrix[0], " vs. ",
                  value_part_.shape()[0]);
    }
    if (matrix[1] != shape_part_.shape()[0]) {
      return Fail(Code::kMalformed, "Expected column counts of SparseTensor[", i,
                  "].indices to match size of SparseTensor[", i,
                  "].shape but they do not: ", matrix[1], " vs. ", shape_part_.shape()[0]);
    }
    return {};
  }

  Status Append(size_t i) {
    const auto entries = static_cast<size_t>(index_part_.shape()[0]);
    const auto rank = static_cast<size_t>(index_part_.shape()[1]);
    if (i == 0) {
      shape_.resize(batch_rank_ + rank, INT64_MIN);
      ReserveIndices(rank);
    } else if (batch_rank_ + rank != shape_.size()) {
      return Fail(Code::kMismatch,
                  "Inconsistent shape across SparseTensors: rank prior to SparseTensor[", i,
                  "] was: ", shape_.size() - batch_rank_, " but rank of SparseTensor[", i,
                  "] is: ", rank);
    }
    const Bytes sizes = shape_part_.Numbers();
    for (size_t d = 0; d < rank; ++d) {
      const auto size = tensorwire::Load<int64_t>(&sizes[d * sizeof(int64_t)]);
      if (size < 0 && batch_rank_ > 0) return ElementCount({&size, 1}).status();
      shape_[batch_rank_ + d] = std::max(shape_[batch_rank_ + d], size);
    }

    TW_TRY(CheckArraySize(indices_.size() / sizeof(int64_t) + uint64_t{entries} * shape_.size(),
                          sizeof(int64_t)));
    PrependPosition(index_part_.Numbers().data(), entries, rank,
                    indices_.Extend<int64_t>(entries * shape_.size()));
    for (size_t d = batch_rank_; d-- > 0 && ++position_[d] == shape_[d];) position_[d] = 0;
    return value_part_.AppendTo(values_);
  }

  // Indices are most of the output, and their strings' sizes tell about how many there will be.
  void ReserveIndices(size_t rank) {
    if (serialized_.dtype != DType::kString || rank == 0) return;
    uint64_t bytes = 0;
    for (size_t at = 0; at < serialized_.size(); at += 3) bytes += serialized_.values.SizeOf(at);
    indices_.Reserve(
        std::min<uint64_t>(bytes / rank * std::min(shape_.size(), 2 * rank), kMaxOffset / 2));
  }

  void PrependPosition(const uint8_t* from, size_t entries, size_t rank, int64_t* to) const {
    const size_t width = shape_.size();
    for (size_t d = 0; d < batch_rank_; ++d) {
      const int64_t coordinate = position_[d];
      for (size_t entry = 0; entry < entries; ++entry) to[entry * width + d] = coordinate;
    }
    for (size_t d = 0; d < rank; ++d) {
      int64_t* column = to + batch_rank_ + d;
      for (size_t entry = 0; entry < entries; ++entry) {
        column[entry * width] =
            tensorwire::Load<int64_t>(from + (entry * rank + d) * sizeof(int64_t));
      }
    }
  }

  const Tensor& serialized_;
  std::optional<DType> dtype_;
  Budget budget_;
  size_t batch_rank_;
  Shape position_;  // Of the next triple, in the batch dimensions.
  Shape shape_;
  Part index_part_;
  Part value_part_;
  Part shape_part_;
  ByteBuffer indices_;
  ValuesBuilder values_;
};

}  // namespace

Result<SparseTensor> DeserializeSparse(const Tensor& serialized, std::optional<DType> dtype,
                                       const Limits& limits) {
  const auto refuse = [&](const char* expected) {
    return InvalidArgument("Serialized sparse should have ", expected, " ",
                           ListText(serialized.shape));
  };
  if (Info(serialized.dtype).size != 0) {
    return InvalidArgument("Serialized sparse should be string or variant, not ",
                           Info(serialized.dtype).name);
  }
  if (serialized.rank() == 0) return refuse("non-zero rank");
  if (serialized.shape.back() != 3) return refuse("3 as the last dimension");
  if (serialized.size() == 0)
    return refuse("at least 1 serialized tensor, but has a zero dimension");
  return Stacker(serialized, dtype, limits).Run();
}

Result<SparseTensor> DeserializeManySparse(const Tensor& serialized, std::optional<DType> dtype,
                                           const Limits& limits) {
  if (serialized.dtype == DType::kVariant) {
    return InvalidArgument("Serialized sparse should be string here, not variant");
  }
  return DeserializeSparse(serialized, dtype, limits);
}

}  // namespace tensorwire
