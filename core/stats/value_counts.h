// How often each 64-bit key occurs; or, once there are too many, each of an even sample of the
// keys. The sample is the keys whose hashes are lowest, so it is the same for any order of adding
// and merging.

#pragma once

#include "tensorwire/base/archive.h"
#include "tensorwire/stats/prefetch.h"

namespace tensorwire {

// A bijection that spreads any keys evenly: the last step of SplitMix64.
[[gnu::always_inline]] inline uint64_t Scramble(uint64_t key) {
  key = (key ^ key >> 30) * 0xBF58476D1CE4E5B9;
  key = (key ^ key >> 27) * 0x94D049BB133111EB;
  return key ^ key >> 31;
}

struct Counted {
  int64_t key = 0;
  uint64_t count = 0;
};

class ValueCounts {
 public:
  // Returns whether the key is new to the sample.
  bool Add(int64_t key, uint64_t count = 1);
  // Before so many keys are added in a row.
  void Expect(size_t keys) const {
    Prefetch(AsBytes(slots_), keys);
    Prefetch(AsBytes(entries_), keys);
  }
  void Merge(const ValueCounts& other);

  size_t size() const { return entries_.size(); }
  bool is_complete() const { return highest_hash_ == UINT64_MAX; }
  [[gnu::always_inline]] bool Samples(int64_t key) const { return Scramble(key) <= highest_hash_; }
  // The share of the distinct keys that it has.
  double rate() const { return static_cast<double>(highest_hash_) * 0x1p-64; }
  // In no particular order.
  std::span<const Counted> entries() const { return entries_; }
  uint64_t CountOf(int64_t key) const;

  void Transfer(Archive& archive) { archive(entries_, slots_, highest_hash_); }

 private:
  static constexpr size_t kMostSlots = 1 << 16;

  size_t SlotOf(int64_t key) const;
  void Rebuild(size_t slots);

  std::vector<Counted> entries_;
  // A hash table of 1 + their positions. It is at most three eighths full, so probes are short.
  std::vector<uint16_t> slots_;
  uint64_t highest_hash_ = UINT64_MAX;
};

// Estimates the number of distinct keys, with a standard error of 0.4%, in 64 kB: HyperLogLog.
class DistinctCounter {
 public:
  [[gnu::always_inline]] void Add(int64_t key) {
    const uint64_t hash = Scramble(key);
    uint8_t& longest = registers_[hash % kRegisters];
    const auto run = static_cast<uint8_t>(__builtin_clzll(hash | (kRegisters - 1)) + 1);
    longest = run > longest ? run : longest;
  }
  void Expect(size_t keys) const { Prefetch(registers_, keys); }
  void Merge(const DistinctCounter& other);
  uint64_t Estimate() const;

 private:
  static constexpr size_t kRegisters = 1 << 16;

  uint8_t registers_[kRegisters] = {};
};

}  // namespace tensorwire
