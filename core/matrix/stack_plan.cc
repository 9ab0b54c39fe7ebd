// The part of stacking.h that chooses what to export.

#include <algorithm>

#include "tensorwire/base/nearest.h"
#include "tensorwire/matrix/stacking.h"

namespace tensorwire {
namespace {

using Positions = std::vector<size_t>;

constexpr size_t kMostShown = 8;

template <typename... Pieces>
Status Refuse(const TensorColumn& column, const Pieces&... reason) {
  return Fail(Code::kMismatch, "feature ", Quoted(column.name), reason...).WithFeature(column.name);
}

// libsvm has places of their own for these.
bool IsBesideRow(const TensorColumn& column, MatrixFormat format) {
  return format == MatrixFormat::kLibsvm && (column.name == "label" || column.name == "qid");
}

Result<Positions> Named(std::span<const TensorColumn> columns,
                        std::span<const std::string> wanted) {
  Positions chosen;
  std::vector<std::string> known;
  for (const TensorColumn& column : columns) known.push_back(column.name);
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find_if(columns, [&](const TensorColumn& column) {
      return column.name == name || std::ranges::count(column.features, name) > 0;
    });
    if (found == columns.end()) {
      const std::optional<std::string> meant = NearestName(name, known);
      return InvalidArgument("no record has ", Quoted(name),
                             meant ? StrCat("; did you mean ", Quoted(*meant), "?") : "");
    }
    if (const size_t at = found - columns.begin(); std::ranges::count(chosen, at) == 0)
      chosen.push_back(at);
  }
  return chosen;
}

Positions ByDefault(std::span<const TensorColumn> columns) {
  const bool has_sparse = std::ranges::any_of(columns, &TensorColumn::is_sparse);
  Positions chosen;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].is_sparse == has_sparse) chosen.push_back(i);
  }
  return chosen;
}

Status CheckForMatrix(const TensorColumn& column, MatrixFormat format) {
  if (format == MatrixFormat::kNpy)
    return Refuse(column, " is sparse; write .npz, .mtx or .libsvm");
  if (column.shape.size() != 1 && column.shape.size() != 2)
    return Refuse(column, " has rank ", column.shape.size(),
                  ", and only vectors and matrices stack to a matrix");
  if (column.dtype == DType::kString ||
      (format == MatrixFormat::kLibsvm && Info(column.dtype).family == Family::kComplex))
    return Refuse(column, " has the dtype ", Info(column.dtype).name,
                  ", which this format cannot hold");
  return {};
}

Status CheckForArray(const TensorColumn& column, uint64_t records) {
  constexpr const char* kAdvice =
      "; choose others with --features, or write Parquet with --tensors";
  if (column.records < records)
    return Refuse(column, " is absent from ", Plural(records - column.records, "record"), kAdvice);
  if (column.count == TensorColumn::kVaries ||
      std::ranges::count(column.shape, TensorColumn::kVaries) > 0)
    return Refuse(column, " has no one shape", kAdvice);
  if (!column.is_text) return Refuse(column, " has bytes that are not text", kAdvice);
  return {};
}

}  // namespace

TensorOptions StackSurveyOptions(TensorOptions options, MatrixFormat format,
                                 const std::optional<std::vector<std::string>>& wanted) {
  options.plain_lists = true;
  if (wanted && format <= MatrixFormat::kNpy) options.arrays = *wanted;
  return options;
}

Result<StackPlan> PlanStack(const TensorSurvey& survey, MatrixFormat format,
                            const std::optional<std::vector<std::string>>& wanted) {
  const std::vector<TensorColumn>& all = survey.columns();
  if (all.empty()) return Fail(Code::kMismatch, "no record that was kept has a feature to export");
  TW_ASSIGN(Positions chosen, wanted ? Named(all, *wanted) : ByDefault(all));
  std::erase_if(chosen, [&](size_t i) { return IsBesideRow(all[i], format); });
  StackPlan plan = {.format = format, .is_sparse = format >= MatrixFormat::kMatrixMarket};
  std::vector<std::string> names;
  for (const size_t i : chosen) {
    if (!wanted && format <= MatrixFormat::kNpy && all[i].array_length != TensorColumn::kVaries) {
      return Refuse(all[i], " may be a sparse tensor, or arrays of their own; say --features ",
                    Quoted(all[i].name), " for a matrix, or --features ",
                    Quoted(JoinedNames(all[i].features, ",", kMostShown)), " for arrays");
    }
    plan.is_sparse |= all[i].is_sparse;
    plan.columns.push_back(all[i]);
    names.push_back(Quoted(all[i].name));
  }
  if (chosen.size() != 1 && (plan.is_sparse || format == MatrixFormat::kNpy)) {
    return Fail(Code::kMismatch, "this file holds one ", plan.is_sparse ? "matrix" : "array",
                "; choose one feature with --features", names.empty() ? "" : ", of ",
                JoinedNames(names, ", ", kMostShown));
  }
  for (const size_t i : chosen) {
    TW_TRY(survey.Check(i));
    TW_TRY(plan.is_sparse ? CheckForMatrix(all[i], format)
                          : CheckForArray(all[i], survey.records()));
  }
  for (size_t i = 0; !wanted && plan.is_sparse && i < all.size(); ++i) {
    if (i != chosen[0] && !IsBesideRow(all[i], format)) plan.left_out.push_back(all[i].name);
  }
  return plan;
}

}  // namespace tensorwire
