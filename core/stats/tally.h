// Counts and extremes that remember in which records they were met.

#pragma once

#include <algorithm>

#include "tensorwire/base/archive.h"

namespace tensorwire {

inline bool IsBefore(const Place& a, const Place& b) {
  return a.file != b.file ? a.file < b.file : a.record < b.record;
}

// Some records: how many, and the first few.
struct Tally {
  static constexpr size_t kListed = 20;

  // Records come in order, and one that comes again counts once. Returns whether it is the first.
  bool Add(const Place& place, size_t listed = kListed);
  // Of other records, earlier or later.
  void Merge(const Tally& other);
  void Transfer(Archive& archive) { archive(count, first, most_listed); }

  uint64_t count = 0;
  std::vector<Place> first;
  Place last;
  uint32_t most_listed = kListed;
};

// Has the tallies of one feature list more records than usual.
struct Listing {
  size_t For(std::string_view name) const {
    return most > Tally::kListed && name == feature ? most : Tally::kListed;
  }

  std::string feature;
  size_t most = Tally::kListed;
};

// The least and greatest of some numbers, each with the first record to have it.
struct Extremes {
  bool empty() const { return min > max; }
  [[gnu::always_inline]] void Add(int64_t value, const Place& place) {
    if (value >= min && value <= max) [[likely]]
      return;
    const bool is_first = empty();
    if (value < min || is_first) std::tie(min, min_at) = std::tie(value, place);
    if (value > max || is_first) std::tie(max, max_at) = std::tie(value, place);
  }
  void Merge(const Extremes& other);
  void Transfer(Archive& archive) { archive(min, max, min_at, max_at); }

  int64_t min = INT64_MAX;
  int64_t max = INT64_MIN;
  Place min_at;
  Place max_at;
};

}  // namespace tensorwire
