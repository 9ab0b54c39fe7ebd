#include "tensorwire/stats/record_checker.h"

#include "tensorwire/query/values.h"
#include "tensorwire/stats/findings.h"

namespace tensorwire {

RecordChecker::RecordChecker(CheckOptions options)
    : reference_(std::move(options.reference)), listing_(std::move(options.listing)) {
  for (auto& [text, expression] : options.required)
    required_.emplace_back(text, Filter(std::move(expression)));
  unmet_.resize(required_.size());
  if (!reference_) return;
  for (const FeatureReference& feature : *reference_) {
    const NameId position = *reference_names_.Intern(StrCat(feature.is_list, feature.name));
    if (feature.having == feature.records) always_present_.push_back(position);
    ValueCounts& categories = categories_.emplace_back();
    for (const Frequency& one : feature.statistics.frequencies) {
      if (feature.statistics.is_categorical) categories.Add(one.value.value.key);
    }
  }
  last_present_.resize(reference_->size());
  missing_.resize(reference_->size());
}

template <typename Describe>
void RecordChecker::Note(const Place& place, std::optional<NameId>& known, Describe describe) {
  if (!known) {
    RecordFault fault = describe();
    known = *fault_keys_.Intern(fault.Key());
    if (*known == faults_.size()) faults_.push_back({std::move(fault)});
  }
  faults_[*known].records.Add(place, listing_.For(faults_[*known].fault.feature));
}

void RecordChecker::Note(const Place& place, RecordFault fault) {
  std::optional<NameId> known;
  if (!fault.is_minor) Note(place, known, [&] { return std::move(fault); });
}

void RecordChecker::Add(const Place& place, const ExampleView& whole, const ExampleView& view,
                        const NameTable& names, std::span<const StoredTensor> tensors) {
  ++records_;
  for (RecordFault& fault : inspector_.FaultsOf(view, names, tensors))
    Note(place, std::move(fault));
  for (size_t i = 0; i < required_.size(); ++i) {
    // A record that cannot be tested does not meet the condition.
    if (const Result<bool> holds = required_[i].second.Test(whole, names); holds.ok() && *holds)
      continue;
    Note(place, unmet_[i], [&] {
      return RecordFault{Check::kRequire, "",
                         StrCat("Make it meet ", Quoted(required_[i].first),
                                ", or leave it out with convert --where."),
                         "The record does not meet a required condition."};
    });
  }
  if (!reference_) return;
  while (expected_.size() < 2 * names.size())
    expected_.push_back(
        {reference_names_.Find(StrCat(expected_.size() % 2 == 1, names[expected_.size() / 2]))});
  for (const FeatureView& feature : view.features)
    CompareWithReference(place, feature.name, false, {&feature, 1}, names);
  for (const FeatureListView& list : view.lists)
    CompareWithReference(place, list.name, true, view.StepsOf(list), names);
  for (const NameId position : always_present_) {
    if (last_present_[position] == records_) continue;
    Note(place, missing_[position], [&] {
      const std::string& name = (*reference_)[position].name;
      return RecordFault{
          Check::kMissing, name, "Write it, or give its spec a default value.",
          StrCat(Quoted(name), " is missing, though every record of the reference has it.")};
    });
  }
}

void RecordChecker::CompareWithReference(const Place& place, NameId name, bool is_list,
                                         std::span<const FeatureView> steps,
                                         const NameTable& names) {
  Expected& expected = expected_[2 * name + (is_list ? 1 : 0)];
  if (!expected.reference) {
    return Note(place, expected.unexpected, [&] {
      return RecordFault{Check::kUnexpected, names[name],
                         "Check its spelling, drop it, or save new statistics.",
                         StrCat("No record of the reference has ", Quoted(names[name]), ".")};
    });
  }
  const FeatureReference& reference = (*reference_)[*expected.reference];
  if (is_list || steps[0].kind != Kind::kNone) last_present_[*expected.reference] = records_;
  for (const FeatureView& step : reference.length > 0 ? steps : steps.first(0)) {
    if (step.kind == Kind::kNone || step.count == reference.length || IsPerObject(reference.name))
      continue;
    Note(place, expected.length, [&] {
      return RecordFault{
          Check::kLength, reference.name,
          "Pad or drop the odd ones; if lengths are meant to vary, ignore this check.",
          StrCat(Quoted(reference.name), " has a length of ", step.count,
                 ", where the reference always has ", reference.length, ".")};
    });
  }
  const ValueCounts& categories = categories_[*expected.reference];
  for (ValueCursor cursor(steps); categories.size() > 0 && cursor.left() > 0;) {
    const Value value = cursor.Next();
    const int64_t key = value.kind == Kind::kBytes ? KeyOf(AsBytes(value.text)) : value.integer;
    if (value.kind != reference.kind || categories.CountOf(key) > 0) continue;
    return Note(place, expected.new_value, [&] {
      const Scalar found = {value.kind, KnownText::Of(key, value.text)};
      return RecordFault{
          Check::kNewValue,
          names[name],
          "Check its spelling, or add it to the model's vocabulary.",
          StrCat(Quoted(names[name]), " has ", TextOf(found),
                 ", which is not among the reference's ", categories.size(), " categories."),
          -1,
          false,
          static_cast<int>(*expected.reference)};
    });
  }
}

}  // namespace tensorwire
