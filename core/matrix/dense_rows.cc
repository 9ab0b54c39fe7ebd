#include "tensorwire/matrix/dense_rows.h"

#include <algorithm>

#include "tensorwire/array/take.h"
#include "tensorwire/base/budget.h"
#include "tensorwire/matrix/matrix_rows.h"
#include "tensorwire/tensor/elements.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire {
namespace {

bool FitsList(DType dtype) {
  return dtype != DType::kFloat64 && dtype != DType::kUint64 &&
         Info(dtype).family != Family::kComplex;
}

Int64Span RowShapeOf(const NpyHeader& header) { return Int64Span(header.shape).subspan(1); }

// A list of one value stands for a scalar, so a row of the shape [1] needs it too.
bool NeedsShape(const NpyHeader& header) {
  return FitsList(header.dtype) && header.shape.size() > 1 &&
         (header.shape.size() > 2 || header.row_items == 1);
}

// From Fortran's order, in which the first index varies fastest.
Array InCOrder(const Array& values, size_t rows, Int64Span row_shape) {
  std::vector<uint32_t> positions(rows);
  for (size_t row = 0; row < rows; ++row) positions[row] = row;
  size_t stride = rows;
  for (const int64_t size : row_shape) {
    for (const uint32_t outer : std::exchange(positions, {})) {
      for (int64_t i = 0; i < size; ++i) positions.push_back(outer + i * stride);
    }
    stride *= size;
  }
  return Take(values, positions);
}

Array AsListValues(const Array& values) {
  if (values.dtype == DType::kString || values.dtype == DType::kInt64 ||
      values.dtype == DType::kFloat32)
    return values;
  const bool is_integral = IsIntegral(values.dtype);
  ByteBuffer wide;
  for (size_t i = 0; i < values.length; ++i)
    is_integral ? wide.Push(IntegerAt(values, i))
                : wide.Push(static_cast<float>(RealAt(values, i)));
  return Array::Primitive(is_integral ? DType::kInt64 : DType::kFloat32, wide.Finish());
}

Result<Array> Serialized(const Array& values, size_t rows, const NpyHeader& header) {
  TensorWriter writer;
  ValuesBuilder tensors;
  for (size_t row = 0; row < rows; ++row)
    TW_TRY(
        writer.Add(RowShapeOf(header), values, row * header.row_items, header.row_items, tensors));
  return Array::FixedList(rows, 1, tensors.Finish(DType::kString));
}

}  // namespace

Status DenseRowEncoder::Check(std::span<const NamedArray> arrays, const Limits& limits) {
  if (arrays.empty()) return Fail(Code::kMismatch, "it has no arrays");
  uint64_t left = std::min<uint64_t>(limits.max_record_bytes, kMaxOffset);
  bool has_elements = false;
  for (const auto& [name, header] : arrays) {
    if (header.shape.empty() || header.rows() != arrays[0].header.rows()) {
      return Fail(Code::kMismatch, "its array ", Quoted(name),
                  header.shape.empty()
                      ? " is a single value"
                      : StrCat(" has ", Plural(header.rows(), "row"), ", and ",
                               Quoted(arrays[0].name), " has ", arrays[0].header.rows()),
                  "; choose arrays of one length with --features")
          .WithFeature(name);
    }
    const uint64_t item_size =
        FitsList(header.dtype) && IsIntegral(header.dtype) ? 1 : header.item_size;
    if (header.row_items > left / item_size || header.row_items > kMaxOffset / 16)
      return Fail(Code::kLimit, "a row of ", Quoted(name), " is over the limit maxRecordBytes of ",
                  limits.max_record_bytes);
    left -= header.row_items * item_size;
    has_elements |= header.row_items > 0;
  }
  NameTable names;
  for (const std::string& name : NamesOf(arrays)) {
    if (const size_t known = names.size(); *names.Intern(name) < known)
      return Fail(Code::kMismatch, "two of its features would be called ", Quoted(name));
  }
  return Budget(limits).Spend("the empty rows", has_elements ? 0 : arrays[0].header.rows());
}

std::vector<std::string> DenseRowEncoder::NamesOf(std::span<const NamedArray> arrays) {
  std::vector<std::string> names;
  for (const auto& [name, header] : arrays) {
    names.push_back(name);
    if (NeedsShape(header)) names.push_back(name + "/shape");
  }
  return names;
}

Result<Array> DenseRowEncoder::Encode(size_t rows, std::span<const Buffer> pieces) {
  Array columns = Array::Struct(rows);
  for (size_t i = 0; i < arrays_.size(); ++i) {
    const auto& [name, header] = arrays_[i];
    TW_ASSIGN(Array values, DecodeNpyElements(header, pieces[i].bytes()));
    if (header.is_fortran && values.length > 0) values = InCOrder(values, rows, RowShapeOf(header));
    if (!FitsList(header.dtype)) {
      TW_ASSIGN(Array tensors, Serialized(values, rows, header));
      columns.AddField(name, std::move(tensors));
      continue;
    }
    columns.AddField(name, Array::FixedList(rows, header.row_items, AsListValues(values)));
    if (!NeedsShape(header)) continue;
    ByteBuffer sizes;
    for (size_t row = 0; row < rows; ++row) sizes.Append(AsBytes(RowShapeOf(header)));
    columns.AddField(name + "/shape",
                     Array::FixedList(rows, header.shape.size() - 1,
                                      Array::Primitive(DType::kInt64, sizes.Finish())));
  }
  return FrameRows(std::move(columns), records_);
}

}  // namespace tensorwire
