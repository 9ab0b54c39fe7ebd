// Puts the features of record after record in the byte order of their names, without comparing
// names each time. Its plain twin is NameTable::Order.

#pragma once

#include "tensorwire/example/name_table.h"

namespace tensorwire {

class NameOrder {
 public:
  // The positions of the features, until the next call. The table must be the same one each time.
  std::span<const uint32_t> Of(std::span<const FeatureView> features, const NameTable& names);

 private:
  std::vector<uint32_t> ranks_;      // Of the names that the table had when they were last ranked.
  std::vector<uint32_t> positions_;  // By rank.
  std::vector<uint64_t> present_;    // A bit for each rank.
  size_t sorted_ = 0;                // Features that were ordered the plain way since then.
  std::vector<uint32_t> order_;
};

}  // namespace tensorwire
