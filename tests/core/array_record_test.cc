#include "tensorwire/record/array_record.h"

#include <snappy.h>

#include "reading.h"
#include "tensorwire/base/varint.h"

namespace tensorwire::testing {
namespace {

using riegeli::ChunkType;

// A Riegeli file with no footer, so each test expects it to be called truncated at its end.
class Chunks {
 public:
  Chunks() { Add(ChunkType::kSignature, 0, 0, ""); }

  Chunks& Add(ChunkType type, uint64_t records, uint64_t size, std::string_view data) {
    riegeli::AppendChunk({out_.size(), type, records, size, AsBytes(data)}, out_);
    return *this;
  }
  // `compression` is 0 or 's'.
  Chunks& AddGroup(const Strings& records, char compression = 0) {
    ByteBuffer sizes;
    std::string values;
    for (const std::string& record : records) {
      AppendVarint(record.size(), sizes);
      values += record;
    }
    const auto packed = [&](std::string_view plain) {
      if (compression == 0) return std::string(plain);
      std::string raw;
      snappy::Compress(plain.data(), plain.size(), &raw);
      return Varint(plain.size()) + raw;
    };
    const std::string first = packed(AsText(sizes.bytes()));
    return Add(ChunkType::kRecords, records.size(), values.size(),
               compression + Varint(first.size()) + first + packed(values));
  }
  std::string bytes() const { return std::string(AsText(out_.bytes())); }

 private:
  static std::string Varint(uint64_t value) {
    ByteBuffer out;
    AppendVarint(value, out);
    return std::string(AsText(out.bytes()));
  }

  ByteBuffer out_;
};

std::string Written(const Strings& records) {
  return std::string(
      AsText(ArrayRecordWriter(nullptr).Add(AsBytes(Frames(records)), true).bytes()));
}

bool Says(const Outcome& outcome, size_t position, std::string_view words) {
  return position < outcome.damage.size() &&
         outcome.damage[position].find(words) != std::string::npos;
}

TEST(ArrayRecord, GroupsAreReadPlainOrWithSnappyAndAMissingIndexIsReported) {
  const Outcome outcome =
      Read(Chunks().AddGroup({"a", "", "bc"}).AddGroup({std::string(99, 'd'), "e"}, 's').bytes());
  EXPECT_EQ(outcome.records, (Strings{"a", "", "bc", std::string(99, 'd'), "e"}));
  EXPECT_TRUE(Says(outcome, 0, "ends before ArrayRecord's index"));
}

TEST(ArrayRecord, AChunkOfMoreRecordsThanBytesIsPadded) {
  const Strings empty(5000);
  const std::string file = Chunks().AddGroup(empty, 's').AddGroup({"after"}).bytes();
  EXPECT_GT(file.size(), 5000U);
  EXPECT_EQ(Read(file).records.back(), "after");
}

TEST(ArrayRecord, BrotliAndTransposedChunksAreRefusedByName) {
  EXPECT_TRUE(Says(Read(Chunks().Add(ChunkType::kRecords, 1, 1, "b...").bytes()), 0, "Brotli"));
  EXPECT_TRUE(Says(Read(Chunks().Add(ChunkType::kTransposed, 1, 1, "z").bytes()), 0, "transposed"));
}

TEST(ArrayRecord, ADamagedGroupKeepsTheNumbersOfTheRecordsAfterIt) {
  const std::string file = Chunks().AddGroup({"lost", "too"}).AddGroup({"kept"}).bytes();
  const Outcome outcome = Salvage(Flip(file, file.find("lost")));
  EXPECT_EQ(outcome.records, Strings{"kept"});
  EXPECT_TRUE(Says(outcome, 0, "#0 ") && Says(outcome, 1, "#3 "));
}

TEST(ArrayRecord, ADamagedChunkHeaderCostsTheRestOfItsBlock) {
  const Strings records = {"first", "second", std::string(70'000, 'x'), "after"};
  const std::string file = Written(records);
  const Outcome outcome =
      ReadInChunks(Flip(file, file.find("second") - 20), {.skip_damage = true}, 999);
  EXPECT_EQ(outcome.records, (Strings{"first", "after"}));
  EXPECT_EQ(outcome.damage.size(), 1U);
}

TEST(ArrayRecord, AFooterOfOtherRecordsIsDamage) {
  const std::string file = Written({"ab", "c"});
  const size_t footer = file.find(
                            "\x01\x01"
                            "c") +
                        3;
  const Outcome outcome =
      ReadInChunks(Written({"a", "bc"}).substr(0, footer) + file.substr(footer), {}, SIZE_MAX);
  EXPECT_TRUE(Says(outcome, 0, "index does not fit"));
}

TEST(ArrayRecord, ARecordThatLooksLikeAFooterIsNotSkippedInSilence) {
  const std::string metadata("\x0A\x06\x08\x01\x10\x00\x18\x00", 8);
  for (const Strings& records : {Strings{metadata}, Strings{"a", metadata, "b"}}) {
    const Outcome outcome = ReadInChunks(Written(records), {}, SIZE_MAX);
    EXPECT_TRUE(outcome.records == records || !outcome.damage.empty());
  }
}

}  // namespace
}  // namespace tensorwire::testing
