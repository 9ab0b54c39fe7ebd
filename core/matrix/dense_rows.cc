#include "tensorwire/matrix/dense_rows.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/array/take.h"
#include "tensorwire/base/budget.h"
#include "tensorwire/matrix/matrix_rows.h"
#include "tensorwire/tensor/elements.h"
#include "tensorwire/tensor/tensor_writer.h"

namespace tensorwire {
namespace {

bool IsWide(DType dtype) { return dtype == DType::kFloat64 || dtype == DType::kUint64; }

bool IsList(const NamedArray& array) {
  const DType dtype = array.header.dtype;
  return IsWide(dtype) ? array.cast > Kind::kBytes : Info(dtype).family != Family::kComplex;
}

Int64Span RowShapeOf(const NpyHeader& header) { return Int64Span(header.shape).subspan(1); }

// A list of one value stands for a scalar, so a row of the shape [1] needs it too.
bool NeedsShape(const NamedArray& array) {
  const NpyHeader& header = array.header;
  return IsList(array) && header.shape.size() > 1 &&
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

// Of float64 or uint64 values.
Result<Array> CastWide(const Array& values, const NamedArray& array) {
  const bool is_unsigned = values.dtype == DType::kUint64;
  ByteBuffer list;
  for (size_t i = 0; i < values.length; ++i) {
    const auto whole = static_cast<uint64_t>(is_unsigned ? IntegerAt(values, i) : 0);
    const double real = is_unsigned ? static_cast<double>(whole) : RealAt(values, i);
    if (array.cast == Kind::kFloat) {
      list.Push(is_unsigned ? static_cast<float>(whole) : static_cast<float>(real));
    } else if (is_unsigned ? whole <= INT64_MAX
                           : real == std::floor(real) && real >= -0x1p63 && real < 0x1p63) {
      list.Push(is_unsigned ? static_cast<int64_t>(whole) : static_cast<int64_t>(real));
    } else {
      ByteBuffer text;
      is_unsigned ? AppendInteger(whole, text) : AppendFloat(real, text);
      return Fail(Code::kMismatch, Quoted(array.name),
                  " cannot be cast to int64: ", AsText(text.bytes()),
                  " is not a whole number of 64 bits");
    }
  }
  return Array::Primitive(DTypeOf(array.cast), list.Finish());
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
  for (const auto& [name, header, cast] : arrays) {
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
        !IsWide(header.dtype) && IsIntegral(header.dtype) ? 1 : header.item_size;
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
  for (const NamedArray& array : arrays) {
    names.push_back(array.name);
    if (NeedsShape(array)) names.push_back(array.name + "/shape");
  }
  return names;
}

Result<Array> DenseRowEncoder::Encode(size_t rows, std::span<const Buffer> pieces) {
  Array columns = Array::Struct(rows);
  for (size_t i = 0; i < arrays_.size(); ++i) {
    const auto& [name, header, cast] = arrays_[i];
    TW_ASSIGN(Array values, DecodeNpyElements(header, pieces[i].bytes()));
    if (header.is_fortran && values.length > 0) values = InCOrder(values, rows, RowShapeOf(header));
    if (!IsList(arrays_[i])) {
      TW_ASSIGN(Array tensors, Serialized(values, rows, header));
      columns.AddField(name, std::move(tensors));
      continue;
    }
    TW_ASSIGN(Array list,
              IsWide(header.dtype) ? CastWide(values, arrays_[i]) : AsListValues(values));
    columns.AddField(name, Array::FixedList(rows, header.row_items, std::move(list)));
    if (!NeedsShape(arrays_[i])) continue;
    ByteBuffer sizes;
    for (size_t row = 0; row < rows; ++row) sizes.Append(AsBytes(RowShapeOf(header)));
    columns.AddField(name + "/shape",
                     Array::FixedList(rows, header.shape.size() - 1,
                                      Array::Primitive(DType::kInt64, sizes.Finish())));
  }
  return FrameRows(std::move(columns), records_);
}

}  // namespace tensorwire
