#include "tensorwire/stats/buckets.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/stats/prefetch.h"

namespace tensorwire {
namespace {

[[gnu::always_inline]] inline int SignificantBits(int64_t value) {
  return 64 - __builtin_clzll(static_cast<uint64_t>(value ^ value >> 63) | 1);
}

}  // namespace

[[gnu::always_inline]] inline void Buckets::Insert(const Bucket& bucket) {
  const int excess = SignificantBits(bucket.min) - bits_;
  const int dropped = excess > 0 ? excess : 0;
  const int64_t prefix = bucket.min >> dropped;
  size_t slot =
      (static_cast<uint64_t>(prefix) * 64 + dropped) * 0x9E3779B97F4A7C15 >> (64 - kSlotBits);
  while (slots_[slot] != 0 && buckets_[slots_[slot] - 1].min >> dropped != prefix)
    slot = (slot + 1) % (1 << kSlotBits);
  if (slots_[slot] == 0) {
    buckets_.push_back(bucket);
    slots_[slot] = buckets_.size();
    return;
  }
  Bucket& own = buckets_[slots_[slot] - 1];
  own.min = bucket.min < own.min ? bucket.min : own.min;
  own.max = bucket.max > own.max ? bucket.max : own.max;
  own.count += bucket.count;
  // Without branches, which would be mispredicted every other time.
  const int64_t against = own.candidate != bucket.candidate ? -1 : 0;
  const int64_t lead = own.votes + ((bucket.votes ^ against) - against);
  const int64_t lost = lead >> 63;
  own.votes = (lead ^ lost) - lost;
  own.candidate ^= (own.candidate ^ bucket.candidate) & lost;
}

[[gnu::always_inline]] inline void Buckets::Add(const Bucket& bucket) {
  if (slots_.empty()) Coarsen(bits_);
  Insert(bucket);
  if (buckets_.size() > kMostBuckets) MakeRoom();
}

void Buckets::Add(int64_t value, uint64_t count) {
  Add({value, value, count, value, static_cast<int64_t>(count)});
}

void Buckets::Add(std::span<const int64_t> values) {
  Prefetch(AsBytes(slots_), values.size());
  Prefetch(AsBytes(buckets_), values.size());
  for (const int64_t value : values) Add({value, value, 1, value, 1});
}

[[gnu::noinline]] void Buckets::MakeRoom() {
  int longest = 0;
  for (const Bucket& one : buckets_) longest = std::max(longest, SignificantBits(one.min));
  while (buckets_.size() > kMostBuckets) Coarsen(std::min(bits_, longest) - 1);
}

[[gnu::noinline]] void Buckets::Coarsen(int bits) {
  bits_ = bits;
  slots_.assign(1 << kSlotBits, 0);
  const std::vector<Bucket> old = std::exchange(buckets_, {});
  buckets_.reserve(kMostBuckets + 1);
  for (const Bucket& one : old) Insert(one);
}

void Buckets::Merge(const Buckets& other) {
  if (other.bits_ < bits_) Coarsen(other.bits_);
  for (const Bucket& one : other.buckets_) Add(one);
}

std::vector<Bucket> Buckets::Sorted() const {
  std::vector<Bucket> sorted;
  for (const uint32_t i : SortedOrder(buckets_.size(), [&](uint32_t a, uint32_t b) {
         return buckets_[a].min < buckets_[b].min;
       }))
    sorted.push_back(buckets_[i]);
  return sorted;
}

}  // namespace tensorwire
