#include "tensorwire/table/arrow_encoder.h"

#include <algorithm>

#include "tensorwire/array/take.h"
#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/query/number.h"
#include "tensorwire/tensor/tensor.h"

namespace tensorwire {
namespace {

using Mode = ArrowEncoding::Mode;

// So many bytes of records are made at a time, which keeps their columns in the CPU's cache.
constexpr uint64_t kStepBytes = 1 << 20;
constexpr uint64_t kMostBytesOfSeveralRows = 64 << 20;
// Each column has a fixed cost in each step, so a wide table's steps are larger.
constexpr size_t kBytesAColumn = 512;
constexpr size_t kMostRows = 1 << 14;

Array OneEach(Array values) {
  const size_t length = values.length;
  return Array::FixedList(length, 1, std::move(values));
}

Array IndexColumn(const RangeIndex& index, uint64_t first_row, size_t rows) {
  ByteBuffer values;
  for (uint64_t row = first_row; row < first_row + rows; ++row)
    values.Push(index.start + row * index.step);
  return Array::Primitive(DType::kInt64, values.Finish());
}

// For each row that has a tensor.
Array ShapeColumn(Int64Span shape, const Array& tensors) {
  ListBuilder lists;
  ByteBuffer sizes;
  for (size_t row = 0; row < tensors.length; ++row) {
    tensors.IsValid(row) ? lists.Add(shape.size()) : lists.AddNulls(1);
    if (tensors.IsValid(row)) sizes.Append(AsBytes(shape));
  }
  return lists.Finish(Array::Primitive(DType::kInt64, sizes.Finish()));
}

}  // namespace

ArrowEncoder::ArrowEncoder(ArrowTable table, ArrowEncoding encoding, CopyBuffer copy)
    : table_(std::move(table)),
      encoding_(std::move(encoding)),
      reader_(copy),
      records_(encoding_.mode == Mode::kPayloads ? RowSchema() : encoding_.schema,
               encoding_.limits) {
  NameTable wanted;
  for (const ColumnPlan& column : encoding_.plan.columns)
    static_cast<void>(wanted.Intern(column.name));
  for (const ArrowLeaf& leaf : table_.leaves()) {
    if (*leaf_names_.Intern(leaf.name) == leaves_.size()) leaves_.push_back(&leaf);
  }
  if (encoding_.mode <= Mode::kFeatures)
    table_.Select([&](const ArrowLeaf& leaf) { return wanted.Find(leaf.name).has_value(); });
  observer_.Resize(std::max(encoding_.plan.columns.size(), encoding_.schema.size()));
}

void ArrowEncoder::Begin(const ArrowArray& batch, uint64_t first_row) {
  reader_.ForgetDictionaries();
  batch_ = &batch;
  first_row_ = first_row;
  next_ = 0;
}

Result<Array> ArrowEncoder::Next() {
  size_t count = std::min<uint64_t>(rows_a_step_, batch_->length - next_);
  for (;;) {
    Status status = Encode(count, count > 1 ? kMostBytesOfSeveralRows : kMaxOffset);
    if (status.ok()) break;
    records_.Finish();
    // Fewer rows may be within a limit. The columns go one by one, so an earlier row may be bad
    // too.
    const Error& error = status.error();
    count = error.record.value_or(error.code == Code::kLimit ? count / 2 : 0);
    if (count == 0) return std::move(status).WithRecord(first_row_ + next_);
  }
  next_ += count;
  const uint64_t wanted = std::max<uint64_t>(kStepBytes, kBytesAColumn * leaves_.size());
  const uint64_t row_bytes = records_.byte_size() / std::max<size_t>(count, 1) + 1;
  rows_a_step_ = std::clamp<uint64_t>(wanted / row_bytes, 1, std::min(4 * rows_a_step_, kMostRows));
  return records_.Finish();
}

Status ArrowEncoder::Encode(size_t count, uint64_t most_bytes) {
  TW_ASSIGN(const Array rows, reader_.Read(table_.root(), *batch_, next_, count, most_bytes));
  if (encoding_.mode == Mode::kPayloads) return AddPayloads(rows);
  return encoding_.mode == Mode::kRows ? EncodeFields(rows) : EncodeFeatures(rows);
}

Status ArrowEncoder::EncodeFeatures(const Array& rows) {
  Batch batch = {Array::Struct(rows.length), Array::Struct(rows.length)};
  const std::optional<RangeIndex>& index = table_.index();
  for (uint32_t i = 0; i < encoding_.plan.columns.size(); ++i) {
    const ColumnPlan& plan = encoding_.plan.columns[i];
    const std::optional<NameId> number = leaf_names_.Find(plan.name);
    const bool is_index = index && index->name == plan.name;
    if (plan.form == ColumnForm::kConstant) {
      TW_ASSIGN(Array column, ConstantColumn(plan, rows.length));
      if (column.length > 0) batch.features.AddField(plan.name, std::move(column));
    }
    if (!number && !is_index) continue;
    static const ArrowField* const kIndexField = new ArrowField();
    const ArrowLeaf of_index = {number ? "" : plan.name, {}, 0, kIndexField};
    const Array indices = number ? Array() : IndexColumn(*index, first_row_ + next_, rows.length);
    const ArrowLeaf& leaf = number ? *leaves_[*number] : of_index;
    TW_ASSIGN(const LeafValues values,
              LeafValues::Of(leaf, number ? rows : indices, plan.nanoseconds));
    if (plan.is_checked) values.ObserveRounding(i, first_row_ + next_, observer_);
    if (encoding_.mode == Mode::kObserve) continue;
    if ((leaf.field->signs & SignsOf(Sign::kText)) != 0 && values.IsBinary())
      observer_.Note(i, Sign::kBinary);
    TW_ASSIGN(std::vector<Array> columns, values.ToColumns(plan, encoding_.fills_nulls));
    if (const std::string name = plan.name + "/shape";
        !leaf.shape.empty() && !leaf_names_.Find(name))
      batch.features.AddField(name, ShapeColumn(leaf.shape, columns[0]));
    for (Array& column : columns)
      (leaf.depth == 2 ? batch.feature_lists : batch.features)
          .AddField(plan.name, std::move(column));
  }
  if (encoding_.mode == Mode::kObserve) return {};
  return EncodeBatch(batch, encoding_.plan.message,
                     [&](Bytes record) { return records_.Add(record); });
}

// Empty if the file is in no folder of that name.
Result<Array> ArrowEncoder::ConstantColumn(const ColumnPlan& plan, size_t rows) const {
  for (const auto& [name, text] : encoding_.constants) {
    if (name != plan.name) continue;
    ValuesBuilder value;
    const std::optional<Number> number = ParseNumber(text);
    if (plan.kind == Kind::kBytes) {
      value.AddString(AsBytes(text));
    } else if (number && (plan.kind == Kind::kFloat || number->is_integer())) {
      plan.kind == Kind::kFloat ? value.bytes().Push(number->narrow)
                                : value.bytes().Push(number->floor);
    } else {
      return Fail(Code::kMismatch, Quoted(text), " in ", Quoted(name), " is not ",
                  KindName(plan.kind));
    }
    return OneEach(Take(value.Finish(DTypeOf(plan.kind)), std::vector<uint32_t>(rows)));
  }
  return Array();
}

Status ArrowEncoder::AddPayloads(const Array& rows) {
  if (rows.children.size() != 1 || leaves_.size() != 1 || rows.child().layout != Layout::kBinary ||
      leaves_[0]->field->signs != SignsOf(Sign::kBinary))
    return Fail(Code::kMismatch, "raw records take one column, of binary values");
  for (size_t row = 0; row < rows.length; ++row) {
    Status status = rows.child().IsValid(row)
                        ? records_.Add(rows.child().BytesAt(row))
                        : Fail(Code::kMismatch, "a raw record cannot be null");
    if (!status.ok()) return std::move(status).WithRecord(row);
  }
  return {};
}

TableEvidence ArrowEncoder::TakeEvidence() {
  return observer_.Take([&](uint32_t i, ColumnEvidence& column) {
    column.name =
        encoding_.mode == Mode::kRows ? encoding_.schema[i].name : encoding_.plan.columns[i].name;
  });
}

}  // namespace tensorwire
