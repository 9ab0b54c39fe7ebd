// Divides the records of each value, such as a class, among the parts of a split in the same
// shares. It takes two passes over the hashes of the records' values.

#pragma once

#include "tensorwire/dataset/random.h"
#include "tensorwire/example/name_table.h"

namespace tensorwire {

class Strata {
 public:
  Strata(std::vector<double> shares, uint64_t seed)
      : shares_(std::move(shares)), random_(seed, Random::Stream::kSplit) {}

  // Fails if there are too many values.
  Status Count(uint64_t hash);
  // After the first pass. Returns how many records each part will have. A value's share of a part
  // is rounded up or down, and up where the part has fallen furthest behind.
  std::vector<uint64_t> Settle();
  // The part of the next record. Fails for one that was not counted.
  Result<uint32_t> Next(uint64_t hash);

 private:
  std::vector<double> shares_;
  Random random_;
  NameTable hashes_;
  std::vector<uint64_t> left_;  // By hashes_.
  std::vector<uint64_t> room_;  // By hashes_, and then by part.
};

}  // namespace tensorwire
