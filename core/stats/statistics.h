// The figures of one feature, worked out from its profile. docs/statistics.md says what each means.

#pragma once

#include "tensorwire/stats/profile.h"

namespace tensorwire {

inline constexpr int kQuantilePercents[] = {1, 25, 50, 75, 99};
// A feature with more distinct strings than this does not count as categorical.
inline constexpr size_t kMostCategories = 1000;

struct Frequency {
  void Transfer(Archive& archive) { archive(value, count); }
  Scalar value;
  uint64_t count = 0;
};

// Of the values of a feature's commonest kind. Numbers are keys, as in distribution.h.
struct ValueStatistics {
  std::vector<int64_t>
      quantiles;  // At kQuantilePercents. None for strings, or if no value is finite.
  std::vector<Bucket>
      histogram;  // Only the bars that have values, each with its least and greatest.
  // Up to 200 values, evenly spaced in rank, each with the number of values up to and including it.
  std::vector<Counted> cumulative;
  // The commonest values first, and equally common ones in their own order. None unless it is
  // exact.
  std::vector<Frequency> frequencies;
  // Whether the values are few, and have each been seen often enough that a new one would be news.
  bool is_categorical = false;
};

// `frequencies` has at most `most_frequencies`.
ValueStatistics StatisticsOf(const FeatureProfile& feature, size_t most_frequencies);
ValueStatistics StatisticsOf(const KindProfile& values, Kind kind, size_t most_frequencies);

// Their positions, with features before feature lists, each in the byte order of their names.
std::vector<uint32_t> OrderOfFeatures(const GroupProfile& group);
// Their positions, by their values.
std::vector<uint32_t> OrderOfGroups(const Profile& profile);
// A number for a key.
double NumberOf(int64_t key, Kind kind);

}  // namespace tensorwire
