#include "tensorwire/table/plan.h"

#include "tensorwire/table/column_rules.h"
#include "tensorwire/table/rounding.h"

namespace tensorwire {
namespace {

// By the positions of the columns.
std::vector<ColumnRules> RulesOf(const NameTable& names, const ImportRules& rules) {
  std::vector<ColumnRules> all(names.size() + 1);
  // The last one takes the names that no column has.
  const auto of = [&](const std::string& name) -> ColumnRules& {
    return all[names.Find(name).value_or(names.size())];
  };
  for (const RowField& field : rules.schema) of(field.name).field = &field;
  for (const auto& [name, kind] : rules.casts) of(name).cast = kind;
  for (const std::string& name : rules.filtered) of(name).is_filtered = true;
  for (const std::string& name : rules.keys) of(name).is_key = true;
  for (const std::string& name : rules.split_keys) of(name).is_split_key = true;
  return all;
}

std::optional<NameId> ParentOf(const ColumnEvidence& column, const NameTable& names) {
  if (!column.parent_size) return std::nullopt;
  return names.Find(std::string_view(column.name).substr(0, *column.parent_size));
}

// The columns that are wanted, and the objects around them.
std::vector<uint8_t> Chosen(const std::vector<ColumnEvidence>& columns, const NameTable& names,
                            const ColumnSelection& selection,
                            const ColumnSelection::IsFeature& is_feature) {
  std::vector<uint8_t> chosen(columns.size());
  for (NameId i = 0; i < columns.size(); ++i) {
    if (!selection.Wants(columns[i].name, is_feature)) continue;
    for (std::optional<NameId> at = i; at && chosen[*at] == 0; at = ParentOf(columns[*at], names))
      chosen[*at] = 1;
  }
  return chosen;
}

// A stray quote at the start of a cell runs on to the next one, and takes in the rows between.
void CheckQuotes(const std::vector<ColumnEvidence>& columns, std::vector<Remark>& remarks) {
  const Sighting* swallowed = nullptr;
  for (const ColumnEvidence& column : columns) {
    if (column.Has(Sign::kQuotedLines)) return;  // The file does use quotes for line ends.
    if (swallowed == nullptr) swallowed = column.First(SignsOf(Sign::kSwallowedRows));
  }
  if (swallowed == nullptr) return;
  remarks.push_back(
      {Remark::kError, "", *swallowed,
       "a quoted cell runs over lines that look like rows of their own; give "
       "--no-quoting if quotes are ordinary characters in this file, or else --quoting"});
}

// One note covers all the columns that are rounded.
void JoinRoundingNotes(std::vector<Remark>& remarks) {
  size_t count = 0;
  const auto is_rounding = [](const Remark& one) {
    return one.level == Remark::kNote && one.place;
  };
  std::erase_if(remarks, [&](const Remark& one) { return is_rounding(one) && ++count > 1; });
  for (Remark& remark : remarks) {
    if (count > 1 && is_rounding(remark))
      remark.advice =
          StrCat("; so are values in ", count - 1, count > 2 ? " more columns" : " more column");
  }
}

}  // namespace

TableEvidence EvidenceOfCsvHeader(std::span<const std::string> names) {
  TableEvidence evidence;
  for (const std::string& name : names)
    evidence.columns.push_back({.name = name, .sightings = {{Sign::kName}, {Sign::kCsvColumn}}});
  return evidence;
}

TableEvidence EvidenceOfFolders(std::span<const std::pair<std::string, std::string>> values) {
  TableEvidence evidence;
  for (const auto& [name, value] : values)
    evidence.columns.push_back({.name = name, .sightings = {{SignOfFolderValue(value)}}});
  return evidence;
}

Result<bool> TablePlanner::Add(const TableEvidence& block, uint32_t file, uint64_t position) {
  bool is_new = false;
  for (const ColumnEvidence& later : block.columns) {
    const NameId number = *names_.Intern(later.name);
    if (number == columns_.size()) columns_.emplace_back().name = later.name;
    ColumnEvidence& column = columns_[number];
    if (!column.parent_size) column.parent_size = later.parent_size;
    column.number_lead += later.number_lead;
    for (Sighting sighting : later.sightings) {
      if (column.Has(sighting.sign)) continue;
      sighting.file = file;
      if (sighting.position != Sighting::kWholeFile) sighting.position += position;
      column.signs |= SignsOf(sighting.sign);
      column.sightings.push_back(std::move(sighting));
      is_new = true;
    }
  }
  // Objects that are used as maps may bring new names without end.
  if (columns_.size() > std::max<uint64_t>(rules_.limits.max_feature_names, 2 * counted_at_)) {
    counted_at_ = columns_.size();
    TW_TRY(Decide().status());
  }
  return is_new;
}

Result<Decision> TablePlanner::Decide() const {
  const ColumnSelection::IsFeature is_feature = [&](std::string_view name) {
    const std::optional<NameId> id = names_.Find(name);
    return id && !columns_[*id].Has(Sign::kObject) &&
           (columns_[*id].signs & ~SignsOf(Sign::kList)) != SignsOf(Sign::kName);
  };
  std::vector<ColumnRules> own = RulesOf(names_, rules_);
  const std::vector<uint8_t> chosen = Chosen(columns_, names_, rules_.selection, is_feature);
  std::vector<uint32_t> positions;
  uint64_t features = 0;
  for (uint32_t i = 0, next = 0; i < columns_.size(); next += chosen[i++]) {
    positions.push_back(next);
    features += chosen[i] != 0 && !columns_[i].Has(Sign::kObject) ? 1 : 0;
  }
  if (features > rules_.limits.max_feature_names) {
    return Fail(Code::kLimit, "more distinct feature names than the limit maxFeatureNames of ",
                rules_.limits.max_feature_names);
  }

  Decision decision;
  if (!rules_.is_quoting_given) CheckQuotes(columns_, decision.remarks);
  for (const RowField& field : rules_.schema) {
    if (field.is_feature_list()) decision.plan.message = Message::kSequenceExample;
  }
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (chosen[i] == 0) continue;
    const ColumnEvidence& column = columns_[i];
    const bool is_kept = rules_.selection.Keeps(column.name, is_feature);
    own[i].is_only_tested = !is_kept && !rules_.selection.tests_all();
    ColumnPlan plan = PlanColumn(column, own[i], rules_, decision.remarks);
    if (is_kept && plan.form != ColumnForm::kObject) decision.kept.push_back(plan);
    if (const std::optional<NameId> parent = ParentOf(column, names_))
      std::tie(plan.has_parent, plan.parent) = std::pair(true, positions[*parent]);
    if (plan.is_feature_list) decision.plan.message = Message::kSequenceExample;
    if (plan.is_checked && own[i].field == nullptr && !column.Has(Sign::kFraction))
      decision.undecided.columns.push_back(plan);
    if (plan.kind == Kind::kBytes && !column.Has(Sign::kBinary))
      decision.texts.push_back(plan.name);
    if (plan.kind == Kind::kFloat && plan.is_checked) decision.doubles.push_back(plan.name);
    if (const int form = (column.Has(Sign::kList) ? kCameAsList : 0) |
                         (column.Has(Sign::kObject) ? kCameAsObject : 0) |
                         (column.Has(Sign::kBoolean) ? kCameAsBoolean : 0))
      decision.forms.emplace_back(plan.name, form);
    if (plan.name.starts_with("__index_level_")) {
      decision.remarks.push_back(
          {Remark::kNote, plan.name, std::nullopt,
           StrCat(Quoted(plan.name), " is the index that pandas saved with the table; --drop ",
                  plan.name, " leaves it out")});
    }
    decision.plan.columns.push_back(std::move(plan));
  }
  JoinRoundingNotes(decision.remarks);
  return decision;
}

}  // namespace tensorwire
