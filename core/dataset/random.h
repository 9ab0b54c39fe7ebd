// What a seed decides. The same seed must give the same result in every host and every release.
//
//   generator   xoshiro128**, whose state is two outputs of SplitMix64 from the seed: the first two
//               for a shuffle, the next two for a split
//   --shuffle   each record draws two outputs, the low and the high half of a key to sort by
//   --split     each record draws one of the places that are still free, from the first 53 bits of
//               two outputs
//   --split-by  XXH3-128 of the values and the seed (query/content_hash.h), as a fraction among the
//               running totals of the shares
//   --stratify  the counts are rounded value by value, in the byte order of those hashes; each
//               record then draws one of its value's places, as for --split
//   --sample    selection sampling, with a 64-bit linear congruential generator

#pragma once

#include <vector>

#include "tensorwire/base/status.h"
#include "tensorwire/record/shuffle_buffer.h"

namespace tensorwire {

// Blackman and Vigna's xoshiro128**.
class Random {
 public:
  // Each use of a seed has a stream of its own, so that a split is independent of the shuffle
  // before it.
  enum class Stream : uint8_t { kShuffle, kSplit, kFiles };

  Random(uint64_t seed, Stream stream);

  uint32_t Next();
  // From 0 up to, but not including, `bound`.
  uint64_t Below(uint64_t bound);

 private:
  uint32_t state_[4];
};

// One worker's part of a read. Whatever their seeds, the workers together get each record once.
struct Share {
  uint64_t index = 0;
  uint64_t count = 1;
  bool by_file = false;  // Otherwise each worker reads every file, and keeps one record in `count`.
};

// A file to read, and the remainder that the numbers of the worker's records in it leave.
struct FileTurn {
  uint32_t file = 0;
  uint64_t remainder = 0;
  uint64_t divisor = 1;
};

// Which of so many workers gets a record. A file's first record goes to the next worker in turn, so
// that small files are spread too.
inline uint64_t WorkerOf(uint32_t file, uint64_t record, uint64_t count, bool by_file) {
  return (file + (by_file ? 0 : record)) % count;
}

// The order in which a worker reads its files. With a seed it is random.
Result<std::vector<FileTurn>> ReadOrder(uint32_t files, std::optional<uint64_t> seed,
                                        const Share& share);

// By default the buffer holds 10,000 records, or fewer if those take 256 MiB.
ShuffleOptions ShuffleBufferFor(uint64_t seed, std::optional<uint64_t> records);

// The share of a total, rounded so that the error in a share such as 0.29 decides nothing.
double ExactShare(double share, uint64_t total);

// Takes one of the `left` places that the parts have `room` for, and returns its part.
uint32_t DrawPlace(Random& random, uint64_t left, uint64_t* room);

// Whole numbers that add up to the total. What rounding down leaves goes to the largest remainders.
std::vector<uint64_t> ExactCounts(std::span<const double> shares, uint64_t total);

// Deals records to parts that have those counts. Each way of doing so is as likely as any other.
class PartDealer {
 public:
  PartDealer(std::vector<uint64_t> counts, uint64_t seed);
  // The part of the next record. There must be one left.
  uint32_t Next() { return DrawPlace(random_, left_--, room_.data()); }

 private:
  Random random_;
  std::vector<uint64_t> room_;
  uint64_t left_ = 0;
};

// The part of the records whose keys have this hash. The shares divide the range of hashes, in
// their order.
uint32_t PartOfGroup(std::span<const double> shares, uint64_t hash);

// Draws exactly so many records of a total. Each choice of them is as likely as any other.
class Sampler {
 public:
  Sampler(uint64_t wanted, uint64_t total, uint64_t seed)
      : wanted_(wanted), left_(total), state_(seed) {}
  // Whether the next record is drawn.
  bool Next();

 private:
  uint64_t wanted_;
  uint64_t left_;
  uint64_t state_;
};

}  // namespace tensorwire
