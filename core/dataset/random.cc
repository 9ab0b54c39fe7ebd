#include "tensorwire/dataset/random.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

// The output of SplitMix64 with that number, from 1.
uint64_t SplitMix64(uint64_t seed, uint64_t number) {
  uint64_t z = seed + number * 0x9E3779B97F4A7C15;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
  z = (z ^ z >> 27) * 0x94D049BB133111EB;
  return z ^ z >> 31;
}

// The first 53 bits, as a number from 0 up to 1.
double FractionOf(uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

}  // namespace

// Stream n takes outputs 2n + 1 and 2n + 2 of SplitMix64 as its state.
Random::Random(uint64_t seed, Stream stream) {
  for (size_t i = 0; i < 4; ++i)
    state_[i] = SplitMix64(seed, 2 * static_cast<uint64_t>(stream) + 1 + i / 2) >> (i % 2 * 32);
}

uint32_t Random::Next() {
  const uint32_t result = std::rotl(state_[1] * 5, 7) * 9;
  const uint32_t shifted = state_[1] << 9;
  state_[2] ^= state_[0];
  state_[3] ^= state_[1];
  state_[1] ^= state_[2];
  state_[0] ^= state_[3];
  state_[2] ^= shifted;
  state_[3] = std::rotl(state_[3], 11);
  return result;
}

uint64_t Random::Below(uint64_t bound) {
  const uint64_t high = Next();
  return static_cast<uint64_t>(FractionOf(high << 32 | Next()) * static_cast<double>(bound));
}

Result<std::vector<FileTurn>> ReadOrder(uint32_t files, std::optional<uint64_t> seed,
                                        const Share& share) {
  if (share.index >= share.count)
    return InvalidArgument("a worker's index must be below the count of workers");
  if (share.by_file && files < share.count) {
    return InvalidArgument(share.count,
                           " workers cannot each have files of their own, since there are ", files,
                           "; shard by \"record\"");
  }
  std::vector<FileTurn> turns;
  for (uint32_t file = 0; file < files; ++file) {
    const uint64_t first = WorkerOf(file, 0, share.count, share.by_file);
    const uint64_t remainder = (share.index + share.count - first) % share.count;
    if (!share.by_file || remainder == 0)
      turns.push_back({file, remainder, share.by_file ? 1 : share.count});
  }
  if (!seed) return turns;
  Random random(*seed, Random::Stream::kFiles);
  for (size_t left = turns.size(); left > 1; --left)
    std::swap(turns[left - 1], turns[random.Below(left)]);
  return turns;
}

ShuffleOptions ShuffleBufferFor(uint64_t seed, std::optional<uint64_t> records) {
  if (!records) return {seed, {10'000, size_t{1} << 28}};
  return {seed, {static_cast<size_t>(std::clamp<uint64_t>(*records, 1, 1 << 30)), UINT32_MAX}};
}

double ExactShare(double share, uint64_t total) {
  return std::round(share * static_cast<double>(total) * 1e4) / 1e4;
}

std::vector<uint64_t> ExactCounts(std::span<const double> shares, uint64_t total) {
  std::vector<uint64_t> counts;
  std::vector<double> remainders;
  uint64_t left = total;
  for (const double share : shares) {
    const double exact = ExactShare(share, total);
    left -= counts.emplace_back(static_cast<uint64_t>(exact));
    remainders.push_back(std::round((exact - std::floor(exact)) * 1e4));
  }
  for (const uint32_t part : SortedOrder(
           shares.size(), [&](uint32_t a, uint32_t b) { return remainders[a] > remainders[b]; })) {
    if (left == 0) break;
    ++counts[part];
    --left;
  }
  return counts;
}

PartDealer::PartDealer(std::vector<uint64_t> counts, uint64_t seed)
    : random_(seed, Random::Stream::kSplit), room_(std::move(counts)) {
  for (const uint64_t count : room_) left_ += count;
}

uint32_t DrawPlace(Random& random, uint64_t left, uint64_t* room) {
  uint32_t part = 0;
  for (uint64_t draw = random.Below(left); draw >= room[part]; ++part) draw -= room[part];
  --room[part];
  return part;
}

uint32_t PartOfGroup(std::span<const double> shares, uint64_t hash) {
  uint32_t part = 0;
  for (double end = shares[0]; part + 1 < shares.size() && FractionOf(hash) >= end;)
    end += shares[++part];
  return part;
}

// Its generator is linear congruential, with mixed output. Users have drawn samples with it, so it
// stays.
bool Sampler::Next() {
  state_ = (state_ + 1) * 6364136223846793005;
  const double draw = FractionOf((state_ ^ state_ >> 32) * 0xD6E8FEB86659FD93);
  if (draw * static_cast<double>(left_--) >= static_cast<double>(wanted_)) return false;
  --wanted_;
  return true;
}

}  // namespace tensorwire
