// FixedLenFeature and FixedLenSequenceFeature.

#include <algorithm>

#include "tensorwire/spec/spec_columns.h"

namespace tensorwire {
namespace {

template <typename... Pieces>
Status RowMismatch(size_t row, const Pieces&... message) {
  return Fail(Code::kMismatch, message...).WithRecord(row);
}

Shape Under(std::initializer_list<size_t> outer, const Shape& inner) {
  Shape shape(outer.begin(), outer.end());
  shape.insert(shape.end(), inner.begin(), inner.end());
  return shape;
}

std::string OpenShape(const Shape& inner) {
  return StrCat("[?", inner.empty() ? "" : ",", ListText(inner).substr(1));
}

// Charges `count` copies of the default value, or of one zero.
Status SpendOnDefaults(const SpecInput& input, const char* what, uint64_t count,
                       uint64_t total_elements) {
  const std::optional<Tensor>& value = input.spec.default_value;
  const bool has_bytes = value && value->dtype == DType::kString;
  TW_TRY(input.budget.Spend(
      what, count,
      value ? std::max(value->size(), has_bytes ? value->values.values.size() : 0) : 1));
  return CheckArraySize(total_elements, sizeof(int64_t));
}

// Why a row of a FixedLenFeature is wrong. TensorFlow words it differently for a context.
Status FixedLenError(const SpecInput& input, const Cells& cells, size_t row, size_t size) {
  const FeatureSpec& spec = input.spec;
  const bool missing = !cells.IsPresent(row) && row != input.first_kindless;
  const std::string required =
      StrCat("Feature: ", spec.key, " (data type: ", Info(spec.dtype()).tensorflow_name,
             ") is required but could not be found.");
  if (input.place == SpecPlace::kExample) {
    if (missing) return RowMismatch(row, "Name: <unknown>, ", required);
    const bool too_many_strings = spec.kind == Kind::kBytes && cells.ValuesIn(row) > size;
    return RowMismatch(row, AboutKey(spec.key, row),
                       too_many_strings ? "Can't parse serialized Example.  " : "", "Number of ",
                       KindName(spec.kind),
                       " values != expected.  Values size: ", cells.ValuesIn(row),
                       " but output shape: ", ListText(spec.shape));
  }
  size_t most = 0;
  for (size_t i = 0; i < cells.rows(); ++i) most = std::max(most, cells.ValuesIn(i));
  if (most != size && (most > 0 || !spec.default_value)) {
    return RowMismatch(row, "Inconsistent max number of elements for feature ", spec.key,
                       ": expected ", size, ", but found ", most);
  }
  return RowMismatch(row,
                     missing ? required : "Unexpected number of elements in example <unknown>");
}

// How many blocks of the spec's shape a row has.
Result<size_t> CountBlocks(const SpecInput& input, const Cells& cells, size_t row, size_t size,
                           size_t most_values) {
  const FeatureSpec& spec = input.spec;
  const auto divides = [&](size_t count) { return size == 0 ? count == 0 : count % size == 0; };
  if (!cells.is_list()) {
    if (divides(cells.ValuesIn(row))) return size == 0 ? 0 : cells.ValuesIn(row) / size;
    return RowMismatch(row, AboutKey(spec.key, row), "Number of ", KindName(spec.kind),
                       " values is not a multiple of stride length. Saw ", cells.ValuesIn(row),
                       " values but output shape is: ", OpenShape(spec.shape));
  }
  if (!cells.IsPresent(row) && !spec.allow_missing) {
    return RowMismatch(row, "Name: <unknown>, Feature list '", spec.key,
                       "' is required but could not be found.  Did you mean to include it in "
                       "feature_list_dense_missing_assumed_empty or feature_list_dense_defaults?");
  }
  for (size_t step = 0; step < cells.CellsIn(row); ++step) {
    const size_t count = cells.ValuesIn(cells.FirstCell(row) + step);
    if (count == size) continue;
    if (!divides(most_values)) {
      return RowMismatch(row, "Feature list '", spec.key,
                         "' has an unexpected number of values.  Total values size: ", most_values,
                         " is not consistent with output shape: ", OpenShape(spec.shape));
    }
    return RowMismatch(row, AboutKey(spec.key, step),
                       "Number of values != expected.  values size: ", count,
                       " but output shape: ", ListText(spec.shape));
  }
  return cells.CellsIn(row);
}

}  // namespace

Result<Parts> BuildFixedLen(const SpecInput& input) {
  const FeatureSpec& spec = input.spec;
  const Cells cells = input.CellsOf(spec.key, spec.dtype());
  const auto size = static_cast<size_t>(*ElementCount(spec.shape));
  size_t missing = 0;
  for (size_t row = 0; row < input.rows; ++row) {
    const bool fits = cells.IsPresent(row) ? cells.ValuesIn(row) == size
                                           : spec.default_value && row != input.first_kindless;
    if (!fits) return FixedLenError(input, cells, row, size);
    missing += cells.IsPresent(row) ? 0 : 1;
  }
  if (missing == 0) return Parts{Tensor(Under({input.rows}, spec.shape), cells.values())};

  TW_TRY(SpendOnDefaults(input, "the default values", missing, uint64_t{input.rows} * size));
  ValuesBuilder out;
  for (size_t row = 0; row < input.rows; ++row) {
    cells.IsPresent(row) ? out.AddFrom(cells.values(), cells.FirstValue(row), size)
                         : out.AddFrom(spec.default_value->values, 0, size);
  }
  TW_TRY(CheckArraySize(out.byte_size(), 1));
  return Parts{Tensor(Under({input.rows}, spec.shape), out.Finish(spec.dtype()))};
}

Result<Parts> BuildFixedLenSequence(const SpecInput& input) {
  const FeatureSpec& spec = input.spec;
  const Cells cells = input.CellsOf(spec.key, spec.dtype());
  const auto size = static_cast<size_t>(*ElementCount(spec.shape));
  const auto first_value = [&](size_t row) { return cells.FirstValue(cells.FirstCell(row)); };
  size_t most_values = 0;
  for (size_t row = 0; row < input.rows; ++row)
    most_values = std::max(most_values, first_value(row + 1) - first_value(row));

  Shape lengths;
  size_t longest = 0;
  for (size_t row = 0; row < input.rows; ++row) {
    TW_ASSIGN(const size_t blocks, CountBlocks(input, cells, row, size, most_values));
    lengths.push_back(static_cast<int64_t>(blocks));
    longest = std::max(longest, blocks);
  }
  const uint64_t total = uint64_t{input.rows} * most_values;
  TW_TRY(SpendOnDefaults(input, "the padding", total - cells.values().length, total));

  ValuesBuilder out;
  for (size_t row = 0; row < input.rows; ++row) {
    const size_t count = first_value(row + 1) - first_value(row);
    out.AddFrom(cells.values(), first_value(row), count);
    if (!spec.default_value) out.AddZeros(spec.dtype(), most_values - count);
    for (size_t i = count; spec.default_value && i < most_values; ++i)
      out.AddFrom(spec.default_value->values, 0, 1);
  }
  TW_TRY(CheckArraySize(out.byte_size(), 1));
  Parts parts = {Tensor(Under({input.rows, longest}, spec.shape), out.Finish(spec.dtype()))};
  if (cells.is_list()) parts.push_back(Tensor::Vector(Int64Array(lengths)));
  return parts;
}

}  // namespace tensorwire
