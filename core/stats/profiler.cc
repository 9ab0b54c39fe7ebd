#include "tensorwire/stats/profiler.h"

#include <cmath>

#include "tensorwire/query/values.h"

namespace tensorwire {
namespace {

// Returns how many there are now.
[[gnu::cold, gnu::noinline]] size_t AddFeature(std::vector<FeatureProfile>& features,
                                               const std::string& name, bool is_list) {
  features.push_back({name, is_list});
  return features.size();
}

}  // namespace

[[gnu::cold]] Profiler::Profiler(ProfileOptions options)
    : wants_values_(options.values),
      wants_checks_(options.checks.has_value()),
      wants_identity_(options.identity.has_value()),
      declared_(std::move(options.declared)),
      checker_(std::move(options.checks).value_or(CheckOptions())) {
  // These add nothing to what the feature itself shows, and decoding would copy every image.
  std::erase_if(declared_, [](const DeclaredTensor& one) {
    return one.parts.empty() && one.encoding == DeclaredTensor::Encoding::kValues &&
           one.dtype != DType::kUint64 && (one.dtype == DType::kString || one.shape.size() < 2);
  });
  if (options.group_by) group_by_ = NameFinder::Of({&*options.group_by, 1});
  if (options.identity) identity_ = NameFinder::Of(*options.identity);
}

bool Profiler::Full() const { return identities_.size() >= (1 << 14) * sizeof(PlacedIdentity); }

Status Profiler::Add(const Record& record, Payload payload) {
  place_ = record.place;
  // A record that is not an Example is one with no features.
  const ExampleView none;
  const ExampleView& whole = HasFeatures(payload) ? parser().whole_view() : none;
  const ExampleView& view = HasFeatures(payload) ? parser().view() : none;
  size_t group = 0;
  if (group_by_ || positions_.empty()) {
    TW_ASSIGN(group, GroupOf(whole));
  }
  ++profile_.groups[group].records;
  for (const FeatureView& list : view.features) {
    FeatureProfile& feature = FeatureOf(group, list.name, false);
    ++feature.present;
    AddList(list, feature);
  }
  for (const FeatureListView& list : view.lists) {
    FeatureProfile& feature = FeatureOf(group, list.name, true);
    ++feature.present;
    feature.steps.Add(list.step_count, place_);
    for (const FeatureView& step : view.StepsOf(list)) AddList(step, feature);
  }
  const std::vector<StoredTensor> tensors =
      HasFeatures(payload) ? checker_.inspector().TensorsOf(parser(), declared_)
                           : std::vector<StoredTensor>();
  for (const StoredTensor& stored : tensors)
    AddTensor(stored, FeatureOf(group, stored.features[0], stored.in_feature_lists));
  if (wants_checks_ && HasFeatures(payload)) TallyNotSparse(group);
  if (wants_checks_) checker_.Add(place_, whole, view, parser().names(), tensors);
  if (wants_checks_ && !HasFeatures(payload)) {
    for (RecordFault& fault : FaultsOfOtherRecord(record.payload))
      checker_.Note(place_, std::move(fault));
  }
  if (wants_identity_) AddIdentity(record, payload);
  return {};
}

[[gnu::cold, gnu::noinline]] Result<size_t> Profiler::GroupOf(const ExampleView& view) {
  GroupProfile group;
  for (ValueCursor cursor(group_by_ ? group_by_->Find(view, parser().names())[0].features
                                    : view.features.first(0));
       cursor.left() > 0;) {
    const auto [kind, integer, real, text] = cursor.Next();
    const int64_t key = kind == Kind::kBytes   ? KeyOf(AsBytes(text))
                        : kind == Kind::kInt64 ? integer
                                               : KeyOf(std::isnan(real) ? NAN : real);
    group.key += StrCat(static_cast<int>(kind), key, " ");
    group.values.push_back({kind, KnownText::Of(key, text)});
  }
  if (const std::optional<NameId> known = group_keys_.Find(group.key)) return size_t{*known};
  if (positions_.size() == Profile::kMostGroups) return TooManyGroups();
  static_cast<void>(group_keys_.Intern(group.key));
  profile_.groups.push_back(std::move(group));
  positions_.emplace_back();
  return positions_.size() - 1;
}

[[gnu::always_inline]] inline FeatureProfile& Profiler::FeatureOf(size_t group, NameId name,
                                                                  bool is_list) {
  std::vector<uint32_t>& positions = positions_[group];
  std::vector<FeatureProfile>& features = profile_.groups[group].features;
  const size_t index = 2 * name + (is_list ? 1 : 0);
  if (positions.size() <= index) positions.resize(index + 1);
  if (positions[index] == 0) [[unlikely]] {
    positions[index] = AddFeature(features, parser().names()[name], is_list);
  }
  return features[positions[index] - 1];
}

void Profiler::AddList(const FeatureView& list, FeatureProfile& feature) {
  if (list.kind == Kind::kNone) return void(++feature.kindless);
  std::unique_ptr<KindProfile>& slot = feature.kinds[static_cast<int>(list.kind) - 1];
  if (!slot) slot.reset(new KindProfile{.distribution = Distribution(list.kind)});
  KindProfile& own = *slot;
  ++own.lists;
  own.values += list.count;
  feature.empty += list.count == 0 ? 1 : 0;
  feature.length.Add(list.count, place_);
  if (wants_checks_) {
    const size_t listed = checker_.listing().For(feature.name);
    own.records.Add(place_, listed);
    // An empty list is a missing value, and not a length.
    if (LengthTally* tally = list.count > 0 ? feature.TallyOfLength(list.count) : nullptr) {
      ++tally->lists;
      tally->records.Add(place_, listed);
    }
  }
  if (list.kind == Kind::kFloat) return AddFloats(list, feature, own);
  if (list.kind == Kind::kBytes) return AddStrings(list, feature, own);
  if (!wants_values_) return;
  ForEachInt64(list, scratch_, [&](int64_t value) {
    own.zeros += value == 0 ? 1 : 0;
    own.range.Add(value, place_);
    own.distribution.Add(value);
  });
}

void Profiler::AddFloats(const FeatureView& list, FeatureProfile& feature, KindProfile& own) {
  std::optional<bool> is_nan;
  for (size_t i = 0; i < list.count; ++i) {
    const auto value = Load<float>(&list.data[4 * i]);
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? own.nan : own.infinite);
      is_nan = std::isnan(value);
    } else if (wants_values_) {
      own.zeros += value == 0 ? 1 : 0;
      own.range.Add(KeyOf(value), place_);
      own.distribution.Add(KeyOf(value));
    }
  }
  if (is_nan) NoteNotFinite(feature, *is_nan);
}

[[gnu::cold, gnu::noinline]] void Profiler::NoteNotFinite(const FeatureProfile& feature,
                                                          bool is_nan) {
  if (!wants_checks_) return;
  checker_.Note(
      place_,
      {Check::kNan, feature.name,
       "Fill such values in or filter them out; if they stand for missing ones, ignore this check.",
       StrCat(Quoted(feature.name), " has ", is_nan ? "NaN" : "an infinity", ".")});
}

void Profiler::AddStrings(const FeatureView& list, FeatureProfile& feature, KindProfile& own) {
  ForEachString(list, [&](Bytes value) {
    own.range.Add(static_cast<int64_t>(value.size()), place_);
    if (wants_values_) own.distribution.AddText(value);
    const std::optional<ImageHeader> image = ReadImageHeader(value);
    // An empty value stands for a missing image, or else has a rule of its own.
    if (!image && wants_checks_ && !value.empty()) {
      feature.not_images.Add(place_, checker_.listing().For(feature.name));
      feature.has_web_page |= value[0] == '<' && IsImageName(feature.name) && IsPrintable(value);
    }
    if (!image) return;
    if (!feature.images) feature.images = std::make_unique<ImageProfile>();
    feature.images->records.Add(place_);
    ++feature.images->formats[static_cast<int>(image->format)];
    if (image->width == 0) return;
    feature.images->width.Add(image->width, place_);
    feature.images->height.Add(image->height, place_);
  });
}

void Profiler::TallyNotSparse(size_t group) {
  for (const bool are_steps : {false, true}) {
    for (const FeatureView& list : are_steps ? parser().view().steps : parser().view().features) {
      FeatureProfile& feature = FeatureOf(group, list.name, are_steps);
      const bool is_sparse = feature.sparse && !IsBefore(feature.sparse->records.last, place_);
      if (!is_sparse && IsFilled(list))
        feature.not_sparse.Add(place_, checker_.listing().For(feature.name));
    }
  }
}

void Profiler::AddIdentity(const Record& record, Payload payload) {
  const NameTable& names = parser().names();
  const Hash128 hash = !HasFeatures(payload) ? HashOfBytes(record.payload)
                       : identity_
                           ? hasher_.HashOfValues(identity_->Find(parser().whole_view(), names), 0)
                           : hasher_.HashOfRecord(parser().whole_view(), names);
  identities_.Push(PlacedIdentity{hash, static_cast<uint32_t>(place_.record),
                                  static_cast<uint32_t>(place_.record >> 32) | place_.file << 8});
}

[[gnu::cold]] Profile Profiler::Finish() {
  for (GroupProfile& group : profile_.groups) {
    for (FeatureProfile& feature : group.features) {
      for (std::unique_ptr<KindProfile>& kind : feature.kinds) {
        if (kind) kind->distribution.Finish();
      }
      for (TensorProfile& own : feature.tensors) own.elements.distribution.Finish();
    }
  }
  profile_.faults = checker_.Finish();
  return std::move(profile_);
}

}  // namespace tensorwire
