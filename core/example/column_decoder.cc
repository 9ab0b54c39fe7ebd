#include "tensorwire/example/column_decoder.h"

namespace tensorwire {

Status ColumnDecoder::Add(const Record& record) {
  TW_TRY(parser_.Parse(record.payload));
  return AddParsed();
}

Status ColumnDecoder::AddParsed() {
  const ExampleView& view = parser_.view();
  if (const size_t names = parser_.names().size(); features_.by_name.size() < names) {
    features_.by_name.resize(names);
  }
  Column* const columns = features_.by_name.data();

  // All is checked before anything is added, so that a refused record leaves no half row.
  bool familiar = view.lists.empty();
  uint64_t bytes = 0;
  for (const FeatureView& feature : view.features) {
    familiar &= columns[feature.name].in_batch & (columns[feature.name].kind == feature.kind);
    bytes += feature.data.size() + uint64_t{feature.count} * 4;
  }
  for (const FeatureView& step : view.steps)
    bytes += step.data.size() + (uint64_t{step.count} + 1) * 4;
  if (rows_ > 0 && value_bytes_ + bytes > kMaxOffset) {
    return Fail(Code::kLimit, "a batch cannot hold more than 2 GiB");
  }
  if (!familiar) TW_TRY(LearnKinds(view));

  const size_t row = rows_++;
  value_bytes_ += bytes;
  for (const FeatureView& feature : view.features) {
    if (feature.kind == Kind::kNone) continue;
    Column& column = columns[feature.name];
    if (column.lists.length() != row) column.lists.AddNulls(row - column.lists.length());
    column.lists.Add(feature.count);
    AppendValues(feature, column.values);
  }
  for (const FeatureListView& list : view.lists) {
    Column& column = lists_.by_name[list.name];
    column.rows.AddNulls(row - column.rows.length());
    column.rows.Add(list.step_count);
    for (const FeatureView& step : view.StepsOf(list)) column.AddStep(step);
  }
  return {};
}

[[gnu::noinline]] Status ColumnDecoder::LearnKinds(const ExampleView& view) {
  if (!view.lists.empty()) lists_.by_name.resize(parser_.names().size());
  for (const FeatureView& feature : view.features) TW_TRY(CheckKind(features_, feature));
  for (const FeatureListView& list : view.lists) {
    for (const FeatureView& step : view.StepsOf(list)) TW_TRY(CheckKind(lists_, step));
  }
  for (const FeatureView& feature : view.features) features_.Enter(feature.name);
  for (const FeatureListView& list : view.lists) lists_.Enter(list.name);
  return {};
}

Status ColumnDecoder::CheckKind(Columns& columns, const FeatureView& feature) {
  Kind& known = columns.by_name[feature.name].kind;
  if (known == Kind::kNone) known = feature.kind;
  if (feature.kind == known || feature.kind == Kind::kNone) return {};
  const std::string& name = parser_.names()[feature.name];
  return Fail(Code::kMismatch, "feature ", Quoted(name), " is ", KindName(feature.kind),
              " here but was ", KindName(known), " before, and a column has one kind")
      .WithFeature(name);
}

bool ColumnDecoder::Full() const {
  // Every column has an offset for every row, however few rows have the feature.
  const uint64_t offset_bytes =
      uint64_t{4} * rows_ * (features_.in_batch.size() + lists_.in_batch.size());
  return rows_ >= size_.rows || value_bytes_ + offset_bytes >= size_.bytes;
}

Batch ColumnDecoder::Finish() {
  const size_t selected = parser_.selected_count().value_or(0);
  if (features_.by_name.size() < selected) features_.by_name.resize(selected);
  for (NameId name = 0; name < selected; ++name) {
    const bool is_list = name < lists_.by_name.size() && (lists_.by_name[name].in_batch ||
                                                          lists_.by_name[name].kind != Kind::kNone);
    (is_list ? lists_ : features_).Enter(name);
  }
  Batch batch = {FinishStruct(features_), FinishStruct(lists_)};
  rows_ = 0;
  value_bytes_ = 0;
  return batch;
}

Array ColumnDecoder::FinishStruct(Columns& columns) {
  const NameTable& names = parser_.names();
  const std::vector<NameId> ids = std::exchange(columns.in_batch, {});
  Array result = Array::Struct(rows_);
  for (const uint32_t i : names.OrderBy(ids.size(), [&](uint32_t at) { return ids[at]; })) {
    Column& column = columns.by_name[ids[i]];
    const bool is_list = &columns == &lists_;
    ListBuilder& outermost = is_list ? column.rows : column.lists;
    outermost.AddNulls(rows_ - outermost.length());
    result.AddField(names[ids[i]], is_list ? column.rows.Finish(column.Finish()) : column.Finish());
  }
  return result;
}

void ColumnDecoder::Columns::Enter(NameId name) {
  if (!std::exchange(by_name[name].in_batch, true)) in_batch.push_back(name);
}

void ColumnDecoder::Column::AddStep(const FeatureView& feature) {
  if (feature.kind == Kind::kNone) return lists.AddNulls(1);
  lists.Add(feature.count);
  AppendValues(feature, values);
}

Array ColumnDecoder::Column::Finish() {
  in_batch = false;
  return lists.Finish(kind == Kind::kNone ? Array::Null(0) : values.Finish(DTypeOf(kind)));
}

}  // namespace tensorwire
