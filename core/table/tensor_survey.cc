#include "tensorwire/table/tensor_survey.h"

#include <algorithm>

#include "tensorwire/detect/raw_array.h"

namespace tensorwire {
namespace {

std::string TypeText(bool is_sparse, DType dtype, size_t rank) {
  return StrCat(is_sparse ? "a sparse " : "a ", Info(dtype).name, " tensor of rank ", rank);
}

Status CheckType(const TensorColumn& column, const StoredTensor& stored) {
  TW_TRY(CheckUsable(stored));
  const auto misfit = [&](const auto&... reason) {
    return Fail(Code::kMismatch, "feature ", Quoted(stored.name), reason...)
        .WithFeature(stored.name);
  };
  const bool is_sparse = !stored.sparse.empty();
  for (size_t i = 0; i < stored.count(); ++i) {
    const DType dtype = stored.ValuesAt(i).dtype;
    const size_t rank = stored.ShapeAt(i).size();
    if (is_sparse != column.is_sparse || dtype != column.dtype || rank != column.shape.size())
      return misfit(" is ", TypeText(is_sparse, dtype, rank), " here, but was ",
                    TypeText(column.is_sparse, column.dtype, column.shape.size()), " before");
  }
  return {};
}

void Widen(TensorColumn& column, const StoredTensor& stored, const NameTable& names) {
  ++column.records;
  column.is_plain &= stored.form == StoredForm::kPlainList;
  if (column.count != static_cast<int64_t>(stored.count())) column.count = TensorColumn::kVaries;
  column.is_list |= stored.in_feature_lists || column.count != 1;
  for (const NameId feature : stored.features) {
    if (std::ranges::count(column.features, names[feature]) == 0)
      column.features.push_back(names[feature]);
  }
  for (size_t i = 0; i < stored.count(); ++i) {
    const Int64Span shape = stored.ShapeAt(i);
    for (size_t d = 0; d < shape.size(); ++d) {
      if (column.shape[d] != shape[d]) column.shape[d] = TensorColumn::kVaries;
    }
    if (!shape.empty()) column.width = std::max(column.width, shape.back());
    const Array& values = stored.ValuesAt(i).values;
    for (size_t at = 0; values.layout == Layout::kBinary && at < values.length; ++at) {
      column.is_text = column.is_text && IsPrintable(values.BytesAt(at));
      column.longest = std::max<uint64_t>(column.longest, values.SizeOf(at));
    }
  }
}

}  // namespace

Result<std::vector<StoredTensor>> TensorOptions::Find(const ExampleParser& parser) const {
  TW_ASSIGN(std::vector<StoredTensor> found, TensorsOf(parser, declared, limits));
  if (!plain_lists) return found;
  const auto has_array = [&](const StoredTensor& stored) {
    return stored.is_own_values && !stored.sparse.empty() &&
           std::ranges::any_of(stored.features, [&](NameId name) {
             return parser.names()[name] != stored.name &&
                    std::ranges::count(arrays, parser.names()[name]) > 0;
           });
  };
  if (std::erase_if(found, has_array) > 0)
    FindRawArrays(parser.view(), parser.whole_view(), parser.names(), found);
  std::vector<uint8_t> is_taken(parser.names().size());
  for (const StoredTensor& stored : found) {
    for (const NameId name : stored.features) is_taken[name] = 1;
  }
  const auto add = [&](NameId name, std::span<const FeatureView> steps, bool is_list) {
    if (is_taken[name] != 0 || steps.empty() || steps[0].kind == Kind::kNone) return;
    found.push_back(PlainLists(parser.names()[name], name, steps, is_list));
  };
  const ExampleView& view = parser.view();
  for (const FeatureView& feature : view.features) add(feature.name, {&feature, 1}, false);
  for (const FeatureListView& list : view.lists) add(list.name, view.StepsOf(list), true);
  return found;
}

Status TensorSurvey::Add(const Record& record, Payload /*payload*/) {
  TW_ASSIGN(const std::vector<StoredTensor> found, options_.Find(parser()));
  ++records_;
  for (const StoredTensor& stored : found) {
    const NameId position = *names_.Intern(stored.name);
    if (position == columns_.size()) {
      const Int64Span shape = stored.ShapeAt(0);
      columns_.push_back({.name = stored.name,
                          .is_sparse = !stored.sparse.empty(),
                          .dtype = stored.dtype(),
                          .shape = {shape.begin(), shape.end()},
                          .count = static_cast<int64_t>(stored.count())});
      faults_.emplace_back();
      if (stored.shape_inferred &&
          std::ranges::count(options_.declared, stored.name, &DeclaredTensor::name) == 0)
        columns_.back().array_length = static_cast<int64_t>(stored.ValuesAt(0).size());
    }
    if (columns_[position].array_length != static_cast<int64_t>(stored.ValuesAt(0).size()))
      columns_[position].array_length = TensorColumn::kVaries;
    if (!faults_[position].ok()) continue;
    if (Status status = CheckType(columns_[position], stored); status.ok()) {
      Widen(columns_[position], stored, parser().names());
    } else {
      faults_[position] = std::move(status).WithPlace(record.place);
    }
  }
  return {};
}

Status TensorSurvey::Check(size_t column) const {
  return faults_[column].ok() ? Status() : Status(faults_[column].error());
}

Result<const StoredTensor*> TensorFor(const TensorColumn& column,
                                      std::span<const StoredTensor> found,
                                      const ExampleParser& parser) {
  for (const StoredTensor& stored : found) {
    if (stored.name != column.name) continue;
    TW_TRY(CheckType(column, stored));
    bool is_same = column.count == TensorColumn::kVaries ||
                   column.count == static_cast<int64_t>(stored.count());
    for (size_t i = 0; i < stored.count(); ++i) {
      is_same &=
          std::ranges::equal(column.shape, stored.ShapeAt(i), [](int64_t known, int64_t size) {
            return known == size || known == TensorColumn::kVaries;
          });
    }
    if (is_same) return &stored;
    return Fail(Code::kMismatch, "the file has changed since it was first read");
  }
  for (const std::span<const FeatureView> all : {parser.view().features, parser.view().steps}) {
    for (const FeatureView& feature : all) {
      if (!IsFilled(feature) ||
          std::ranges::count(column.features, parser.names()[feature.name]) == 0)
        continue;
      return Fail(Code::kMismatch, "feature ", Quoted(column.name),
                  " is a tensor in other records, but not here")
          .WithFeature(column.name);
    }
  }
  return static_cast<const StoredTensor*>(nullptr);
}

}  // namespace tensorwire
