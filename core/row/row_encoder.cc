#include "tensorwire/row/row_encoder.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"
#include "tensorwire/example/example_encoder.h"

namespace tensorwire {
namespace {

template <typename To, typename From>
Array Cast(const Array& values, DType dtype) {
  ByteBuffer out;
  for (const From value : values.values.as<From>()) out.Push(static_cast<To>(value));
  return Array::Primitive(dtype, out.Finish());
}

// The innermost values, as the kind that stores them. Doubles lose precision, as they do in Spark.
Array StoredValues(const Array& column) {
  if (!column.children.empty()) return StoredValues(column.children.back());
  switch (column.dtype) {
    case DType::kBool:
      return Cast<int64_t, uint8_t>(column, DType::kInt64);
    case DType::kInt32:
      return Cast<int64_t, int32_t>(column, DType::kInt64);
    case DType::kFloat64:
      return Cast<float, double>(column, DType::kFloat32);
    default:
      return column;
  }
}

Status AddVector(const RowField& field, const Array& column, const Array& values, size_t row,
                 Budget& budget, ExampleEncoder& encoder) {
  const int64_t size = column.children[0].values.as<int64_t>()[row];
  const Array& indices = column.children[1];
  const Array& lists = column.children[2];
  if (size < 0) {
    encoder.AddFeature(field.name, {Kind::kFloat, &values, lists.Begin(row), lists.SizeOf(row)});
    return {};
  }
  TW_TRY(budget.Spend("the dense vectors",
                      std::max<int64_t>(size - static_cast<int64_t>(lists.SizeOf(row)), 0)));
  TW_TRY(CheckArraySize(size, sizeof(float)));
  ValuesBuilder dense;
  dense.AddZeros(DType::kFloat32, size);
  bool valid = indices.SizeOf(row) == lists.SizeOf(row);
  int64_t previous = -1;
  for (size_t i = 0; valid && i < indices.SizeOf(row); ++i) {
    const int64_t index = indices.child().values.as<int64_t>()[indices.Begin(row) + i];
    valid = index > std::exchange(previous, index) && index < size;
    if (valid) dense.bytes().as<float>()[index] = values.values.as<float>()[lists.Begin(row) + i];
  }
  if (!valid)
    return Fail(Code::kMismatch, field.name,
                " must have an index for each value, rising and below its size of ", size);
  const Array array = dense.Finish(DType::kFloat32);
  encoder.AddFeature(field.name, {Kind::kFloat, &array, 0, array.length});
  return {};
}

Status AddField(const RowField& field, const Array& column, const Array& values, size_t row,
                Budget& budget, ExampleEncoder& encoder) {
  if (!column.IsValid(row))
    return field.nullable ? Status()
                          : Fail(Code::kMismatch, field.name, " does not allow null values");
  if (field.type == RowType::kVector) return AddVector(field, column, values, row, budget, encoder);
  const auto list = [&](const Array& lists, size_t i) {
    return FeatureValues{field.kind(), &values, lists.Begin(i), lists.SizeOf(i)};
  };
  if (field.is_feature_list()) {
    for (size_t step = column.Begin(row); step < column.Begin(row + 1); ++step)
      encoder.AddStep(list(column.child(), step));
    encoder.AddFeatureList(field.name);
  } else {
    encoder.AddFeature(field.name, field.is_scalar() ? FeatureValues{field.kind(), &values, row, 1}
                                                     : list(column, row));
  }
  return {};
}

}  // namespace

Result<Array> EncodeRows(const Array& rows, const RowSchema& schema, Message message,
                         const Limits& limits) {
  std::vector<Array> values;
  for (size_t i = 0; i < schema.size(); ++i) {
    if (schema[i].is_feature_list() && message == Message::kExample) {
      return InvalidArgument(
                 "Cannot convert field to unsupported data type: ", Quoted(schema[i].name),
                 " is an array of arrays, which needs the recordType SequenceExample")
          .WithFeature(schema[i].name);
    }
    values.push_back(StoredValues(rows.children[i]));
  }
  const std::vector<uint32_t> order = SortedOrder(
      schema.size(), [&](uint32_t a, uint32_t b) { return schema[a].name < schema[b].name; });
  Budget budget(limits);
  ExampleEncoder encoder;
  ValuesBuilder records;
  for (size_t row = 0; row < rows.length; ++row) {
    for (const uint32_t i : order) {
      Status status = AddField(schema[i], rows.children[i], values[i], row, budget, encoder);
      if (!status.ok()) return std::move(status).WithFeature(schema[i].name).WithRecord(row);
    }
    records.AddString(encoder.Finish(message));
    TW_TRY(CheckArraySize(records.byte_size(), 1));
  }
  return records.Finish(DType::kString);
}

}  // namespace tensorwire
