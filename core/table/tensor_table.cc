#include "tensorwire/table/tensor_table.h"

#include <algorithm>

#include "tensorwire/tensor/elements.h"

namespace tensorwire {
namespace {

constexpr const char* kPartNames[] = {"indices", "values", "dense_shape"};

// With each complex number as two of half its size, and without bfloat16.
Tensor InArrowTypes(Tensor tensor) {
  if (Info(tensor.dtype).family != Family::kComplex)
    return {tensor.shape, WithoutBfloat16(tensor.values)};
  tensor.shape.push_back(2);
  return {tensor.shape,
          Array::Primitive(tensor.dtype == DType::kComplex64 ? DType::kFloat32 : DType::kFloat64,
                           tensor.values.values)};
}

Tensor EmptyOf(DType dtype, size_t rank) {
  return InArrowTypes({Shape(rank), ValuesBuilder().Finish(dtype)});
}

// A tensor with no elements may still claim any number of empty lists.
Status SpendOnLists(const Tensor& tensor, Budget& budget) {
  uint64_t lists = 1;
  for (size_t d = 0; tensor.size() == 0 && d < tensor.rank() && lists > 0; ++d) {
    TW_TRY(budget.Spend("the empty lists", lists, tensor.shape[d]));
    lists *= tensor.shape[d];
  }
  return {};
}

ParseOptions OptionsFor(const Sink& sink, const Limits& limits) {
  ParseOptions options = {.limits = limits};
  sink.Prepare(options);
  return options;
}

}  // namespace

RowSchema WithUnsigned(RowSchema schema, std::span<const DeclaredTensor> declared) {
  for (const DeclaredTensor& one : declared) {
    if (one.dtype != DType::kUint64) continue;
    for (RowField& field : schema)
      field.is_unsigned |= field.name == one.name && field.type == RowType::kLong;
  }
  return schema;
}

bool IsFixedShape(const TensorColumn& column, uint64_t records) {
  const Family family = Info(column.dtype).family;
  return !column.is_sparse && !column.is_list && column.records == records &&
         !column.shape.empty() && family <= Family::kFloat && family != Family::kBool &&
         std::ranges::all_of(column.shape, [](int64_t size) { return size > 0; });
}

void TensorTable::Nested::Add(const Tensor& tensor) {
  for (uint64_t d = 0, count = 1; d < lists.size(); count *= tensor.shape[d++]) {
    for (uint64_t i = 0; i < count; ++i) lists[d].Add(tensor.shape[d]);
  }
  values.AddFrom(tensor.values, 0, tensor.size());
}

Array TensorTable::Nested::Finish(DType dtype) {
  Array array = values.Finish(dtype);
  for (size_t level = lists.size(); level-- > 0;) array = lists[level].Finish(std::move(array));
  return array;
}

TensorTable::TensorTable(RowSchema schema, std::span<const std::string> as_printed,
                         std::vector<TensorColumn> columns, uint64_t records, TensorOptions options,
                         BatchSize size)
    : options_(std::move(options)),
      size_(size),
      columns_(columns.size()),
      plain_(std::move(schema), as_printed, size),
      plain_parser_(OptionsFor(plain_, options_.limits)) {
  plain_.Attach(plain_parser_);
  for (size_t i = 0; i < columns.size(); ++i) {
    Column& column = columns_[i];
    static_cast<TensorColumn&>(column) = std::move(columns[i]);
    column.is_fixed = IsFixedShape(column, records);
    const size_t rank = EmptyOf(column.dtype, column.is_sparse ? 1 : column.shape.size()).rank();
    for (const size_t depth : column.is_sparse ? std::vector<size_t>{2, rank, 1}
                                               : std::vector{column.is_fixed ? 0 : rank})
      column.parts.emplace_back().lists.resize(depth);
  }
}

Status TensorTable::Add(const Record& record, Payload payload) {
  TW_ASSIGN(const std::vector<StoredTensor> found, options_.Find(parser()));
  Budget budget(options_.limits);
  std::vector<const StoredTensor*> row;
  for (const Column& column : columns_) {
    TW_ASSIGN(const StoredTensor* stored, TensorFor(column, found, parser()));
    if (stored == nullptr && column.is_fixed)
      return Fail(Code::kMismatch, "the file has changed since it was first read");
    for (size_t i = 0; stored != nullptr && i < stored->count(); ++i)
      TW_TRY(SpendOnLists(stored->ValuesAt(i), budget));
    row.push_back(stored);
  }
  TW_TRY(plain_parser_.Parse(record.payload));
  TW_TRY(plain_.Add(record, payload));
  bytes_ += record.payload.size();
  for (size_t i = 0; i < row.size(); ++i) {
    Column& column = columns_[i];
    row[i] != nullptr ? column.tensors.Add(row[i]->count()) : column.tensors.AddNulls(1);
    for (size_t at = 0; row[i] != nullptr && at < row[i]->count(); ++at) {
      const Tensor values = InArrowTypes(row[i]->ValuesAt(at));
      bytes_ += values.values.values.size();  // They may have been compressed.
      column.parts[column.is_sparse ? 1 : 0].Add(values);
      if (!column.is_sparse) continue;
      column.parts[0].Add(row[i]->sparse[at].indices);
      column.parts[2].Add(row[i]->sparse[at].dense_shape);
    }
  }
  return {};
}

Array TensorTable::Finish(Column& column, size_t rows) {
  const DType dtype = EmptyOf(column.dtype, 0).dtype;
  Array all = column.parts[0].Finish(column.is_sparse ? DType::kInt64 : dtype);
  if (column.is_sparse) {
    const Array indices = std::exchange(all, Array::Struct(all.length));
    all.AddField(kPartNames[0], indices);
    for (const int i : {1, 2})
      all.AddField(kPartNames[i], column.parts[i].Finish(i == 1 ? dtype : DType::kInt64));
  }
  if (column.is_fixed) all = Array::FixedList(rows, *ElementCount(column.shape), std::move(all));
  Array lists = column.tensors.Finish(std::move(all));
  return column.is_list ? lists : std::move(*AsScalars(lists, column.name));
}

Array TensorTable::FinishTable() {
  const size_t rows = plain_.rows();
  Array table = plain_.FinishTable();
  for (Column& column : columns_) table.AddField(column.name, Finish(column, rows));
  bytes_ = 0;
  return table;
}

}  // namespace tensorwire
