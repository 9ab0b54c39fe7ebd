#include <snappy.h>

#include "reading.h"

namespace tensorwire::testing {
namespace {

std::string BigEndian(size_t size) {
  return {static_cast<char>(size >> 24), static_cast<char>(size >> 16),
          static_cast<char>(size >> 8), static_cast<char>(size)};
}

std::string Block(std::string_view plain) {
  std::string raw;
  snappy::Compress(plain.data(), plain.size(), &raw);
  return BigEndian(raw.size()) + raw;
}

const Strings kRecords = {std::string(90, 'a'), std::string(90, 'b'), std::string(90, 'c')};
std::string BlockOf(size_t record) { return Block(Frames({kRecords[record]})); }

TEST(Snappy, BothFramingsAreDetected) {
  const std::string plain = Frames(kRecords);
  const std::string blocks = Block(plain.substr(0, 50)) + Block(plain.substr(50));
  EXPECT_TRUE(Read(blocks) == Outcome{kRecords});
  EXPECT_TRUE(Read(BigEndian(plain.size()) + blocks) == Outcome{kRecords});
  EXPECT_TRUE(Read(BigEndian(plain.size()) + blocks + BigEndian(0)) == Outcome{kRecords});
}

TEST(Snappy, AGroupThatEndsEarlyIsTruncated) {
  const Outcome outcome = Salvage(BigEndian(Frames(kRecords).size()) + BlockOf(0));
  EXPECT_EQ(outcome.records, Strings{kRecords[0]});
  EXPECT_EQ(outcome.damage, Strings{"#1 106-106 truncated: the Snappy stream ends inside a block"});
}

TEST(Snappy, AFlippedBitCostsOnlyItsBlock) {
  const std::string file = BlockOf(0) + BlockOf(1) + BlockOf(2);
  for (size_t at = BlockOf(0).size(); at < file.size() - BlockOf(2).size(); ++at) {
    for (int bit = 0; bit < 8; ++bit) {
      const Outcome outcome = ReadInChunks(Flip(file, at, bit), {.skip_damage = true}, SIZE_MAX);
      if (outcome.records == kRecords) continue;
      EXPECT_EQ(outcome.records, (Strings{kRecords[0], kRecords[2]})) << at << ":" << bit;
      EXPECT_FALSE(outcome.damage.empty());
    }
  }
}

}  // namespace
}  // namespace tensorwire::testing
