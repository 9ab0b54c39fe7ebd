#include "tensorwire/stats/statistics.h"

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

constexpr size_t kBars = 20;
constexpr uint64_t kRankSteps = 200;

bool IsLess(const Scalar& a, const Scalar& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  return a.value.text != b.value.text ? a.value.text < b.value.text : a.value.key < b.value.key;
}

// Bars of equal width; or one for each value, if there are few.
std::vector<Bucket> HistogramOf(const std::vector<Bucket>& ranges, Kind kind) {
  if (ranges.size() <= kBars) return ranges;
  const int64_t least = ranges[0].min;
  const auto distance = [&](int64_t key) {
    return kind == Kind::kFloat ? NumberOf(key, kind) - NumberOf(least, kind)
                                : static_cast<double>(static_cast<uint64_t>(key) - least);
  };
  const double span = distance(ranges.back().max);
  // Each bar of integers covers as many of them, or evenly spread values would look uneven.
  const double width = kind == Kind::kFloat
                           ? span / kBars
                           : static_cast<double>(static_cast<uint64_t>(span / kBars) + 1);
  std::vector<Bucket> bars;
  size_t last = SIZE_MAX;
  for (const Bucket& range : ranges) {
    const size_t bar = std::min(static_cast<size_t>(distance(range.min) / width), kBars - 1);
    if (std::exchange(last, bar) != bar) bars.push_back({range.min});
    bars.back().max = range.max;
    bars.back().count += range.count;
  }
  return bars;
}

// A quantile is the least value that has that share of all at or below it.
void AddRanks(const std::vector<Counted>& ranked, uint64_t total, ValueStatistics& out) {
  uint64_t up_to = 0;
  for (const auto& [key, count] : ranked) {
    const uint64_t below = std::exchange(up_to, up_to + count);
    while (out.quantiles.size() < std::size(kQuantilePercents) &&
           up_to * 100 >= total * kQuantilePercents[out.quantiles.size()])
      out.quantiles.push_back(key);
    if (up_to * kRankSteps / total > below * kRankSteps / total)
      out.cumulative.push_back({key, up_to});
  }
}

std::vector<Frequency> FrequenciesOf(const Distribution& distribution, Kind kind) {
  std::vector<Frequency> all;
  for (const KnownText& text : distribution.texts())
    all.push_back({{kind, text}, distribution.counts().CountOf(text.key)});
  for (const auto& [key, count] : distribution.counts().entries()) {
    if (kind != Kind::kBytes) all.push_back({{kind, {key}}, count});
  }
  return all;
}

// By Good and Turing, the share of the values that occur once is the chance that the next is new.
// Integers are more often quantities than categories, so more is asked of them.
bool IsCategorical(const std::vector<Frequency>& all, const KindProfile& profile, Kind kind) {
  const uint64_t singles =
      std::count_if(all.begin(), all.end(), [](const Frequency& one) { return one.count == 1; });
  if (kind == Kind::kInt64) return all.size() <= 100 && singles * 100 <= profile.values;
  return kind == Kind::kBytes && all.size() <= kMostCategories && singles * 20 <= profile.values &&
         profile.range.max <= static_cast<int64_t>(KnownText::kLongest);
}

}  // namespace

double NumberOf(int64_t key, Kind kind) {
  return kind == Kind::kFloat ? FloatOf(key) : static_cast<double>(key);
}

ValueStatistics StatisticsOf(const FeatureProfile& feature, size_t most_frequencies) {
  const Kind kind = feature.kind();
  return kind == Kind::kNone ? ValueStatistics()
                             : StatisticsOf(*feature.of(kind), kind, most_frequencies);
}

ValueStatistics StatisticsOf(const KindProfile& values, Kind kind, size_t most_frequencies) {
  ValueStatistics out;
  if (values.range.empty()) return out;
  const Distribution& distribution = values.distribution;
  if (kind != Kind::kBytes) {
    const std::vector<Bucket> ranges = distribution.Ranges();
    out.histogram = HistogramOf(ranges, kind);
    AddRanks(distribution.Ranked(ranges), distribution.moments().count(), out);
  }
  if (!distribution.is_exact()) return out;
  std::vector<Frequency> all = FrequenciesOf(distribution, kind);
  out.is_categorical = IsCategorical(all, values, kind);
  const auto comes_first = [&](uint32_t a, uint32_t b) {
    return all[a].count != all[b].count ? all[a].count > all[b].count
                                        : IsLess(all[a].value, all[b].value);
  };
  for (const uint32_t i : SortedOrder(all.size(), comes_first)) {
    if (out.frequencies.size() < most_frequencies) out.frequencies.push_back(std::move(all[i]));
  }
  return out;
}

std::vector<uint32_t> OrderOfFeatures(const GroupProfile& group) {
  return SortedOrder(group.features.size(), [&](uint32_t a, uint32_t b) {
    return std::tie(group.features[a].is_list, group.features[a].name) <
           std::tie(group.features[b].is_list, group.features[b].name);
  });
}

std::vector<uint32_t> OrderOfGroups(const Profile& profile) {
  return SortedOrder(profile.groups.size(), [&](uint32_t a, uint32_t b) {
    const std::vector<Scalar>&x = profile.groups[a].values, &y = profile.groups[b].values;
    return std::lexicographical_compare(x.begin(), x.end(), y.begin(), y.end(), IsLess);
  });
}

}  // namespace tensorwire
