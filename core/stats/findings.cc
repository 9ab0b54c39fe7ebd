#include "tensorwire/stats/findings.h"

#include <cmath>

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

// A length is rare if all but one list in so many have the same other one.
constexpr uint64_t kRarity = 20;

constexpr const char* kDriftAdvice =
    " Find what changed in its source, or save new statistics if this is the new normal.";

std::string TextOf(double value) {
  ByteBuffer text;
  AppendFloat(std::round(value * 1000) / 1000, text);
  return std::string(AsText(text.bytes()));
}

class FeatureChecker {
 public:
  FeatureChecker(const FeatureProfile& feature, std::vector<Finding>& out)
      : feature_(feature), name_(Quoted(feature.name)), out_(out) {}

  void CheckKinds(const FeatureReference* reference) {
    const bool is_given = reference != nullptr && reference->kind != Kind::kNone;
    const Kind usual = is_given ? reference->kind : feature_.kind();
    for (const Kind kind : kKinds) {
      if (kind == usual || feature_.of(kind) == nullptr) continue;
      Add(Check::kKind, feature_.of(kind)->records, " is ", KindName(kind), ", but ",
          KindName(usual), is_given ? " in the reference" : " in other records",
          ". Give it one kind, as with convert --cast.");
    }
  }

  void CheckDTypes() {
    const TensorProfile* usual = feature_.usual_tensors();
    for (const TensorProfile& other : feature_.tensors) {
      if (&other == usual || other.is_own_values || usual->is_own_values) continue;
      Add(Check::kKind, other.records, " holds a tensor of ", Info(other.dtype).name, ", but of ",
          Info(usual->dtype).name,
          " in other records. Give them one dtype, since TensorFlow cannot batch them.");
    }
  }

  void CheckLengths() {
    if (feature_.lengths.size() < 2 || IsPerObject(feature_.name)) return;
    const LengthTally& usual = *std::max_element(
        feature_.lengths.begin(), feature_.lengths.end(),
        [](const LengthTally& a, const LengthTally& b) { return a.lists < b.lists; });
    const LengthTally* first = nullptr;
    Tally others;
    uint64_t lists = 0;
    for (const LengthTally& one : feature_.lengths) {
      if (&one == &usual) continue;
      if (first == nullptr || IsBefore(one.records.first[0], first->records.first[0])) first = &one;
      others.Merge(one.records);
      lists += one.lists;
    }
    if (first == nullptr || lists * kRarity > lists + usual.lists) return;
    Add(Check::kLength, others, " has a length of ", first->length, ", where ", usual.lists,
        feature_.is_list ? " steps" : " records", " have ", usual.length,
        ". Pad or drop the odd ones; if lengths are meant to vary, ignore this check.");
  }

  void CheckContent() {
    const uint64_t images = feature_.images ? feature_.images->records.count : 0;
    if (feature_.not_images.count > 0 &&
        (images >= feature_.not_images.count || feature_.has_web_page)) {
      Add(Check::kImage, feature_.not_images, " is not an image",
          images > 0 ? StrCat(", though it is one in ", images, " records") : "",
          ". It may be an error page from a download; fetch it again, or leave the record out.");
    }
    const uint64_t sparse = feature_.sparse ? feature_.sparse->records.count : 0;
    if (feature_.not_sparse.count > 0 && sparse >= feature_.not_sparse.count) {
      Add(Check::kSparse, feature_.not_sparse, " makes no sparse tensor, though it does in ",
          sparse, " records. Check that its parts are whole, and that each value has one index.");
    }
  }

  void CheckDrift(const FeatureReference& reference, double max_drift) {
    const Kind kind = feature_.kind();
    if (kind == Kind::kNone || kind != reference.kind) return;
    const FeatureReference data = {.present = feature_.present,
                                   .values = feature_.of(kind)->values,
                                   .statistics = StatisticsOf(feature_, kMostCategories)};
    const ValueStatistics &ours = data.statistics, &theirs = reference.statistics;
    const auto is_found = [&](const Drift& one) {
      return one.distance > max_drift && one.is_beyond_chance;
    };
    const bool has_categories =
        kind == Kind::kBytes || (theirs.is_categorical && ours.is_categorical);
    Drift drift;
    if (has_categories && !ours.frequencies.empty() && !theirs.frequencies.empty())
      drift = CategoryDrift(data, reference);
    const bool by_category = is_found(drift);
    // A few integers may be quantities as well as categories, and move far with no large share
    // changing.
    if (!by_category && !ours.cumulative.empty() && !theirs.cumulative.empty())
      drift = NumberDrift(data, reference);
    if (!is_found(drift)) return;
    const auto median = [&](const std::vector<Counted>& cumulative) {
      const auto half = std::partition_point(
          cumulative.begin(), cumulative.end(),
          [&](const Counted& one) { return 2 * one.count < cumulative.back().count; });
      return TextOf(Scalar{kind, {half->key}});
    };
    const std::string how =
        by_category
            ? StrCat("an L-infinity distance of ", TextOf(drift.distance), ": the share of ",
                     TextOf(drift.category), " is ", TextOf(drift.share), ", and was ",
                     TextOf(drift.reference_share))
            : StrCat("a Jensen-Shannon divergence of ", TextOf(drift.distance), ": its median is ",
                     median(ours.cumulative), ", and was ", median(theirs.cumulative));
    Add(Check::kDrift, {feature_.present}, " has drifted by ", how, ".", kDriftAdvice);
  }

 private:
  template <typename... Pieces>
  void Add(Check check, const Tally& records, const Pieces&... message) {
    out_.push_back({check, feature_.name, records, StrCat(name_, message...)});
  }

  const FeatureProfile& feature_;
  std::string name_;
  std::vector<Finding>& out_;
};

// Where every record of the reference has the feature, each one that lacks it is a finding already.
void CheckPresence(const FeatureReference& data, const FeatureReference& reference,
                   double max_drift, std::vector<Finding>& out) {
  const Drift drift = PresenceDrift(data, reference);
  if (reference.having == reference.records || drift.distance <= max_drift ||
      !drift.is_beyond_chance)
    return;
  out.push_back({Check::kDrift,
                 reference.name,
                 {data.having},
                 StrCat(Quoted(reference.name), " has drifted: ", data.having, " of ", data.records,
                        " records have it, and ", reference.having, " of ", reference.records,
                        " in the reference.", kDriftAdvice)});
}

}  // namespace

std::string TextOf(const Scalar& scalar) {
  const auto& [key, size, text] = scalar.value;
  if (scalar.kind == Kind::kBytes)
    return size == text.size() && IsPrintable(AsBytes(text))
               ? Quoted(text)
               : StrCat("a value of ", size, " bytes");
  ByteBuffer number;
  scalar.kind == Kind::kFloat ? AppendFloat(FloatOf(key), number) : AppendInteger(key, number);
  return std::string(AsText(number.bytes()));
}

std::vector<Finding> FindingsOf(const Profile& profile, std::span<const FeatureReference> reference,
                                double max_drift) {
  std::vector<Finding> all;
  NameTable positions;
  for (const FeatureReference& one : reference)
    static_cast<void>(positions.Intern(StrCat(one.is_list, one.name)));
  std::vector<uint64_t> values(reference.size());
  std::vector<uint64_t> having(reference.size());
  uint64_t records = 0;
  for (const GroupProfile& group : profile.groups) {
    records += group.records;
    for (const FeatureProfile& feature : group.features) {
      const std::optional<NameId> position = positions.Find(StrCat(feature.is_list, feature.name));
      FeatureChecker checker(feature, all);
      checker.CheckKinds(position ? &reference[*position] : nullptr);
      if (!position || reference[*position].length == 0) checker.CheckLengths();
      checker.CheckDTypes();
      checker.CheckContent();
      if (!position) continue;
      having[*position] = feature.present - (feature.is_list ? 0 : feature.kindless);
      checker.CheckDrift(reference[*position], max_drift);
      if (const KindProfile* own = feature.of(reference[*position].kind))
        values[*position] = own->values;
    }
  }
  for (size_t i = 0; i < reference.size(); ++i)
    CheckPresence({.records = records, .having = having[i]}, reference[i], max_drift, all);
  for (const auto& [fault, found] : profile.faults) {
    const int at = fault.reference;
    if (fault.check == Check::kNewValue &&
        AreNewValuesLikely(found.count, values[at], reference[at]))
      continue;
    all.push_back({fault.check, fault.feature, found, StrCat(fault.detail, " ", fault.rule)});
  }
  std::vector<Finding> sorted;
  for (const uint32_t i : SortedOrder(all.size(), [&](uint32_t a, uint32_t b) {
         return std::tie(all[a].check, all[a].feature, all[a].message) <
                std::tie(all[b].check, all[b].feature, all[b].message);
       })) {
    sorted.push_back(std::move(all[i]));
  }
  return sorted;
}

}  // namespace tensorwire
