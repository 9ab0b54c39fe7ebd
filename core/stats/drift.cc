#include "tensorwire/stats/drift.h"

#include <cmath>

namespace tensorwire {
namespace {

// Standard deviations. Chance passes this about once in 100,000 features.
constexpr double kUnlikely = 4.4;

// The values of one record may all be alike, so only the records count as independent.
double SampleSize(const FeatureReference& side) {
  return static_cast<double>(std::min(side.present, side.values));
}

class Shares {
 public:
  explicit Shares(const FeatureReference& side) : total_(static_cast<double>(side.values)) {
    uint64_t listed = 0;
    for (const auto& [value, count] : side.statistics.frequencies) {
      counts_.Add(value.value.key, count);
      listed += count;
    }
    if (listed < side.values)
      unlisted_ = static_cast<double>(side.statistics.frequencies.back().count) / total_;
  }

  // For a value that is not listed, the share nearest to `other` that it could have.
  double Of(int64_t key, double other) const {
    const uint64_t count = counts_.CountOf(key);
    return count > 0 ? static_cast<double>(count) / total_ : std::min(unlisted_, other);
  }

 private:
  double total_;
  double unlisted_ = 0;
  ValueCounts counts_;
};

double ShareUpTo(const std::vector<Counted>& cumulative, int64_t key) {
  const auto after = std::partition_point(cumulative.begin(), cumulative.end(),
                                          [&](const Counted& one) { return one.key <= key; });
  return after == cumulative.begin()
             ? 0
             : static_cast<double>(after[-1].count) / static_cast<double>(cumulative.back().count);
}

double Surprise(double share, double expected) {
  return share > 0 ? share * std::log(share / expected) : 0;
}

// Whether the shares p of n and q of m differ by more than chance explains. This is the likelihood
// ratio, which unlike a z-test also holds for a rare value in a small sample.
bool DifferBeyondChance(double p, double n, double q, double m) {
  const double pooled = (n * p + m * q) / (n + m);
  const double evidence = 2 * (n * (Surprise(p, pooled) + Surprise(1 - p, 1 - pooled)) +
                               m * (Surprise(q, pooled) + Surprise(1 - q, 1 - pooled)));
  return evidence > kUnlikely * kUnlikely;
}

}  // namespace

// By Good and Turing, new values come as often as those that the reference has only once.
bool AreNewValuesLikely(uint64_t records, uint64_t values, const FeatureReference& reference) {
  constexpr size_t kLongestCompleteList = 20;
  const std::vector<Frequency>& all = reference.statistics.frequencies;
  if (all.size() <= kLongestCompleteList) return false;
  double singles = 0;
  for (const Frequency& one : all) singles += one.count == 1 ? 1 : 0;
  const double ratio = static_cast<double>(values) / static_cast<double>(reference.values);
  // The 1 makes up for the long tail of small counts.
  const double deviation = std::sqrt(singles * ratio * (1 + ratio) + 1);
  return singles > 0 && static_cast<double>(records) <= singles * ratio + kUnlikely * deviation;
}

Drift CategoryDrift(const FeatureReference& data, const FeatureReference& reference) {
  const Shares ours(data);
  const Shares theirs(reference);
  const double n = SampleSize(data);
  const double m = SampleSize(reference);
  Drift largest;
  for (const FeatureReference* side : {&data, &reference}) {
    for (const auto& [value, count] : side->statistics.frequencies) {
      if (value.value.is_cut()) continue;  // Saved statistics do not have it.
      const double listed = static_cast<double>(count) / static_cast<double>(side->values);
      const double p = ours.Of(value.value.key, listed);
      const double q = theirs.Of(value.value.key, listed);
      if (std::abs(p - q) > largest.distance && DifferBeyondChance(p, n, q, m))
        largest = {std::abs(p - q), true, value, p, q};
    }
  }
  return largest;
}

Drift PresenceDrift(const FeatureReference& data, const FeatureReference& reference) {
  if (data.records == 0 || reference.records == 0) return {};
  const auto n = static_cast<double>(data.records);
  const auto m = static_cast<double>(reference.records);
  const double p = static_cast<double>(data.having) / n;
  const double q = static_cast<double>(reference.having) / m;
  return {std::abs(p - q), DifferBeyondChance(p, n, q, m), {}, p, q};
}

Drift NumberDrift(const FeatureReference& data, const FeatureReference& reference) {
  std::vector<int64_t> edges;
  for (const FeatureReference* side : {&data, &reference}) {
    const std::vector<Counted>& cumulative = side->statistics.cumulative;
    uint64_t decile = 0;
    for (const auto& [key, up_to] : cumulative) {
      const uint64_t reached = up_to * 10 / cumulative.back().count;
      if (std::exchange(decile, reached) < reached)
        edges.insert(std::lower_bound(edges.begin(), edges.end(), key), key);
    }
  }
  const double n = SampleSize(data);
  const double m = SampleSize(reference);
  double divergence = 0;
  double evidence = 0;  // The G statistic.
  double freedom = -1;
  double p_before = 0;
  double q_before = 0;
  for (const int64_t edge : edges) {
    const double p = ShareUpTo(data.statistics.cumulative, edge) - p_before;
    const double q = ShareUpTo(reference.statistics.cumulative, edge) - q_before;
    if (p + q < 1e-12) continue;
    p_before += p;
    q_before += q;
    ++freedom;
    divergence += (Surprise(p, (p + q) / 2) + Surprise(q, (p + q) / 2)) / 2 / std::log(2);
    const double pooled = (n * p + m * q) / (n + m);
    evidence += 2 * (n * Surprise(p, pooled) + m * Surprise(q, pooled));
  }
  if (freedom < 1) return {};
  // That quantile of chi-squared, by Wilson and Hilferty's approximation.
  const double variance = 2 / (9 * freedom);
  const double root = 1 - variance + kUnlikely * std::sqrt(variance);
  return {divergence, evidence > freedom * root * root * root};
}

}  // namespace tensorwire
