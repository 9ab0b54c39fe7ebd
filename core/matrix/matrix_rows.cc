#include "tensorwire/matrix/matrix_rows.h"

#include <algorithm>

#include "tensorwire/base/budget.h"
#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/table/rounding.h"
#include "tensorwire/tensor/content_form.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire {
namespace {

constexpr size_t kBlockBytes = 1 << 18;
constexpr size_t kBlockRows = 1 << 13;
constexpr const char* kKeepSerialized = "leave out --sparse-as features to keep it";

}  // namespace

Status FloatRounder::Append(double value, std::string_view feature, const char* advice,
                            ByteBuffer& floats) {
  floats.Push(static_cast<float>(value));
  if (!note_.empty() && IsOrdinary(value, SignsOf(Sign::kFraction, Sign::kRounded))) return {};
  const Signs signs = RoundingOf(value, false);
  if ((signs & SignsOf(Sign::kRounded, Sign::kLost)) == 0 ||
      std::ranges::count(options_.cast_to_float, feature) > 0)
    return {};
  ByteBuffer text;
  AppendFloat(value, text);
  const std::string subject = StrCat(AsText(text.bytes()), " in ", Quoted(feature));
  if (options_.is_exact || (signs & SignsOf(Sign::kLost)) != 0)
    return Fail(Code::kMismatch, subject, " would change as a 32-bit float; --cast ", feature,
                "=float rounds it", *advice != 0 ? ", or " : "", advice);
  if (note_.empty()) note_ = subject + " is rounded, since floats have 32 bits";
  return {};
}

MatrixRowEncoder::MatrixRowEncoder(DType dtype, int64_t width, const MatrixOptions& options)
    : dtype_(dtype),
      width_(width),
      as_features_(options.as_features),
      rounder_(options),
      records_({}, options.limits) {}

bool MatrixRowEncoder::Full() const {
  return rows_ >= kBlockRows || values_.byte_size() >= kBlockBytes;
}

Status MatrixRowEncoder::Add(SparseRow& row) {
  TW_TRY(row.Canonicalize(dtype_));
  TW_TRY(CheckArraySize(row.columns.size() + kBlockBytes, 32));
  ++rows_;
  if (as_features_) return AddAsLists(row);
  const int64_t sizes[] = {static_cast<int64_t>(row.columns.size()), 1};
  TW_TRY(WriteContentForm(DType::kInt64, sizes, AsBytes(Int64Span(row.columns)), values_));
  TW_TRY(WriteContentForm(dtype_, {sizes, 1}, row.values.bytes(), values_));
  return WriteContentForm(DType::kInt64, {sizes + 1, 1}, AsBytes(Int64Span(&width_, 1)), values_);
}

Status MatrixRowEncoder::AddAsLists(const SparseRow& row) {
  if (Info(dtype_).family == Family::kComplex)
    return Fail(Code::kMismatch, "a list cannot hold a complex number; ", kKeepSerialized);
  const Array numbers = Array::Primitive(dtype_, Buffer::CopyOf(row.values.bytes()));
  for (size_t i = 0; i < numbers.length; ++i) {
    if (!IsIntegral(dtype_)) {
      TW_TRY(rounder_.Append(RealAt(numbers, i), "x_values", kKeepSerialized, values_.bytes()));
    } else if (const int64_t value = IntegerAt(numbers, i);
               value >= 0 || dtype_ != DType::kUint64) {
      values_.bytes().Push(value);
    } else {
      return Fail(Code::kMismatch, static_cast<uint64_t>(value), " is too large for int64; ",
                  kKeepSerialized);
    }
  }
  indices_.bytes().Append(AsBytes(Int64Span(row.columns)));
  lists_.Add(row.columns.size());
  return {};
}

Result<Array> MatrixRowEncoder::Finish(Array others) {
  const size_t rows = others.length = std::exchange(rows_, 0);
  if (!as_features_) {
    others.AddField("x", Array::FixedList(rows, 3, values_.Finish(DType::kString)));
    return FrameRows(std::move(others), records_);
  }
  const Array indices = lists_.Finish(indices_.Finish(DType::kInt64));
  others.AddField("x_indices", indices);
  others.AddField("x_values", Array::List(indices.offsets,
                                          values_.Finish(IsIntegral(dtype_) ? DType::kInt64
                                                                            : DType::kFloat32)));
  others.AddField("x_shape", Array::FixedList(rows, 1, Int64Array(Shape(rows, width_))));
  return FrameRows(std::move(others), records_);
}

Result<Array> FrameRows(Array columns, RecordBlock& records) {
  const Array no_lists = Array::Struct(columns.length);
  const Status status = EncodeBatch({std::move(columns), no_lists}, Message::kExample,
                                    [&](Bytes record) { return records.Add(record); });
  // Its number would be that in the block.
  if (!status.ok()) return Fail(status.error().code, status.error().message);
  return records.Finish();
}

}  // namespace tensorwire
