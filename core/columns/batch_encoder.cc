#include "tensorwire/columns/batch_encoder.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

// A list column, with what would otherwise be worked out for each row.
struct Column {
  Column(std::string_view name, const Array& lists)
      : name(Buffer::CopyOf(AsBytes(name))), lists(&lists), values(&lists.child()) {
    if (values->layout == Layout::kNull) return;
    kind = values->layout == Layout::kBinary ? Kind::kBytes
           : values->dtype == DType::kInt64  ? Kind::kInt64
                                             : Kind::kFloat;
  }

  [[gnu::always_inline]] FeatureValues operator[](size_t row) const {
    if (kind == Kind::kNone || !lists->IsValid(row)) return {};
    return {kind, values, lists->Begin(row), lists->SizeOf(row)};
  }

  Buffer name;
  const Array* lists;
  const Array* values;
  Kind kind = Kind::kNone;
};

std::vector<uint32_t> OrderOfFields(const Array& fields) {
  return SortedOrder(fields.names.size(),
                     [&](uint32_t a, uint32_t b) { return fields.names[a] < fields.names[b]; });
}

}  // namespace

Status EncodeBatch(const Batch& batch, Message message, const EmitRecord& emit) {
  const auto& [features, lists] = batch;
  const std::vector<uint32_t> list_order = OrderOfFields(lists);
  std::vector<Column> columns;
  std::vector<Column> steps;
  for (const uint32_t i : OrderOfFields(features))
    columns.emplace_back(features.names[i], features.children[i]);
  for (const Array& list : lists.children) steps.emplace_back("", list.child());

  ExampleEncoder encoder;
  for (size_t row = 0; row < features.length; ++row) {
    for (const Column& column : columns) {
      const FeatureValues values = column[row];
      if (values.kind != Kind::kNone) encoder.AddFeature(column.name, values);
    }
    for (const uint32_t i : list_order) {
      const Array& list = lists.children[i];
      if (!list.IsValid(row)) continue;
      for (size_t step = list.Begin(row); step < list.Begin(row + 1); ++step)
        encoder.AddStep(steps[i][step]);
      encoder.AddFeatureList(lists.names[i]);
    }
    if (Status status = emit(encoder.Finish(message)); !status.ok())
      return std::move(status).WithRecord(row);
  }
  return {};
}

Result<Array> EncodeBatch(const Batch& batch, Message message) {
  ValuesBuilder records;
  TW_TRY(EncodeBatch(batch, message, [&](Bytes record) {
    records.AddString(record);
    return CheckArraySize(records.byte_size(), 1);
  }));
  return records.Finish(DType::kString);
}

}  // namespace tensorwire
