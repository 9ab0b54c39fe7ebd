#include "tensorwire/stats/distribution.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/query/content_hash.h"

namespace tensorwire {
namespace {

std::vector<Counted> SortedCounts(const ValueCounts& counts) {
  const std::span<const Counted> used = counts.entries();
  std::vector<Counted> sorted;
  for (const uint32_t i :
       SortedOrder(used.size(), [&](uint32_t a, uint32_t b) { return used[a].key < used[b].key; }))
    sorted.push_back(used[i]);
  return sorted;
}

// Shares out a bucket's count among the sampled values in it. Where those account for under half of
// it, the rest is one common value that the sample has missed.
void Spread(const Bucket& bucket, std::span<const Counted> sample, double rate,
            std::vector<Counted>& out) {
  double sampled = 0;
  for (const Counted& one : sample) sampled += static_cast<double>(one.count);
  const auto total = static_cast<double>(bucket.count);
  const double shared = sampled / rate < total / 2 ? sampled / rate : total;
  const size_t first = out.size();
  double before = 0;
  uint64_t given = 0;
  for (const Counted& one : sample) {
    const auto until =
        static_cast<uint64_t>((before += static_cast<double>(one.count)) / sampled * shared);
    out.push_back({one.key, until - std::exchange(given, until)});
  }
  if (given == bucket.count) return;
  const auto after = std::partition_point(out.begin() + first, out.end(), [&](const Counted& one) {
    return one.key < bucket.candidate;
  });
  out.insert(after, {bucket.candidate, bucket.count - given});
}

}  // namespace

int64_t KeyOf(Bytes text) { return static_cast<int64_t>(HashOfBytes(text).low); }

void Distribution::AddText(Bytes text) {
  const int64_t key = KeyOf(text);
  if (!is_exact()) return Add(key);
  if (!counts_.Add(key)) return;
  texts_.push_back(KnownText::Of(key, AsText(text)));
  if (counts_.size() > kMostExact) BecomeInexact();
}

[[gnu::noinline]] void Distribution::MakeRoom() {
  if (waiting_count_ == kMostWaiting) return Flush();
  waiting_.resize(std::max<size_t>(2 * waiting_count_, 4));
}

void Distribution::Flush() {
  std::span<int64_t> keys(waiting_.data(), std::exchange(waiting_count_, 0));
  if (kind_ == Kind::kInt64) moments_.Add(keys);
  for (const int64_t key : kind_ == Kind::kFloat ? keys : keys.first(0)) moments_.Add(FloatOf(key));
  if (is_exact()) counts_.Expect(keys.size());
  for (; !keys.empty() && is_exact(); keys = keys.subspan(1)) {
    if (counts_.Add(keys[0]) && counts_.size() > kMostExact) BecomeInexact();
  }
  if (keys.empty()) return;
  distinct_->Expect(keys.size());
  for (const int64_t key : keys) distinct_->Add(key);
  if (kind_ == Kind::kBytes) return;
  buckets_.Add(keys);
  size_t sampled = 0;
  for (const int64_t key : keys) {
    keys[sampled] = key;
    sampled += counts_.Samples(key) ? 1 : 0;
  }
  counts_.Expect(sampled);
  for (const int64_t key : keys.first(sampled)) counts_.Add(key);
}

void Distribution::Finish() {
  Flush();
  waiting_ = std::vector<int64_t>();
}

[[gnu::noinline]] void Distribution::BecomeInexact() {
  distinct_ = std::make_unique<DistinctCounter>();
  for (const auto& [key, count] : counts_.entries()) AddToSketches(key, count);
  if (kind_ != Kind::kBytes) return;
  counts_ = {};
  texts_ = std::vector<KnownText>();
}

void Distribution::AddToSketches(int64_t key, uint64_t count) {
  distinct_->Add(key);
  if (kind_ != Kind::kBytes) buckets_.Add(key, count);
}

void Distribution::Merge(const Distribution& other) {
  moments_.Merge(other.moments_);
  if (is_exact() && other.is_exact()) {
    for (const KnownText& text : other.texts_) {
      if (counts_.CountOf(text.key) == 0) texts_.push_back(text);
    }
    counts_.Merge(other.counts_);  // Twice kMostExact keys are still too few to be sampled.
    if (counts_.size() > kMostExact) BecomeInexact();
    return;
  }
  if (is_exact()) BecomeInexact();
  if (other.is_exact()) {
    for (const auto& [key, count] : other.counts_.entries()) AddToSketches(key, count);
  } else {
    distinct_->Merge(*other.distinct_);
    buckets_.Merge(other.buckets_);
  }
  if (kind_ != Kind::kBytes) counts_.Merge(other.counts_);
}

uint64_t Distribution::Distinct() const {
  if (is_exact() || (kind_ != Kind::kBytes && counts_.is_complete())) return counts_.size();
  return std::max<uint64_t>(distinct_->Estimate(), kMostExact + 1);
}

std::vector<Bucket> Distribution::Ranges() const {
  if (!is_exact()) return buckets_.Sorted();
  std::vector<Bucket> ranges;
  for (const auto& [key, count] : SortedCounts(counts_)) ranges.push_back({key, key, count});
  return ranges;
}

std::vector<Counted> Distribution::Ranked(const std::vector<Bucket>& ranges) const {
  // A bucket's greatest value can stand for all of it, if that moves no rank by more than this.
  const uint64_t small = moments_.count() * 8 / 1000;
  std::vector<Counted> ranked;
  std::vector<Counted> sample;
  for (const Bucket& bucket : ranges) {
    if (bucket.min == bucket.max || bucket.count <= small) {
      ranked.push_back({bucket.max, bucket.count});
      continue;
    }
    if (sample.empty()) sample = SortedCounts(counts_);
    const auto begin = std::partition_point(
        sample.begin(), sample.end(), [&](const Counted& one) { return one.key < bucket.min; });
    const auto end = std::partition_point(
        begin, sample.end(), [&](const Counted& one) { return one.key <= bucket.max; });
    Spread(bucket, {begin, end}, counts_.rate(), ranked);
  }
  return ranked;
}

}  // namespace tensorwire
