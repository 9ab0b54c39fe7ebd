// How far a feature's values are from those of a reference data set, and whether chance explains
// it.

#pragma once

#include "tensorwire/stats/statistics.h"

namespace tensorwire {

// What a comparison needs of one feature. Saved statistics have it all.
struct FeatureReference {
  void Transfer(Archive& archive) {
    archive(name, is_list, kind, present, records, having, values, statistics.cumulative,
            statistics.frequencies, statistics.is_categorical, length);
  }
  std::string name;
  bool is_list = false;
  Kind kind = Kind::kNone;
  uint64_t present = 0;
  // Of so many records, so many have it with a kind.
  uint64_t records = 0;
  uint64_t having = 0;
  uint64_t values = 0;
  ValueStatistics statistics;
  uint64_t length = 0;  // That of all its lists, if they have one and are many enough to show it.
};

struct Drift {
  double distance = 0;
  bool is_beyond_chance = false;
  Scalar category;  // The one that moved most, with its two shares.
  double share = 0;
  double reference_share = 0;
};

// Whether so many records with a new category, in so many values, are what the reference's rarest
// categories predict. They never are for a short list of categories, which counts as complete.
bool AreNewValuesLikely(uint64_t records, uint64_t values, const FeatureReference& reference);

// The L-infinity distance: the largest change in the share of one value. Where a side lists only
// its commonest values, it is the least that the change can be.
Drift CategoryDrift(const FeatureReference& data, const FeatureReference& reference);

// The change in the share of records that have the feature.
Drift PresenceDrift(const FeatureReference& data, const FeatureReference& reference);

// The Jensen-Shannon divergence in bits, over the ranges between the deciles of both sides.
Drift NumberDrift(const FeatureReference& data, const FeatureReference& reference);

}  // namespace tensorwire
