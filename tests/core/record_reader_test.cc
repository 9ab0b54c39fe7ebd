#include "tensorwire/record/record_reader.h"

#include "reading.h"
#include "tensorwire/record/sniff.h"

namespace tensorwire::testing {
namespace {

const Strings kAbc = {"aaaa", "bbbb", "cccc"};

TEST(RecordReader, FindsTheCompressionFromContent) {
  for (const std::string& file :
       {Frames(kAbc), Compress(Frames(kAbc), true), Compress(Frames(kAbc), false)}) {
    EXPECT_TRUE(Read(file) == Outcome{kAbc});
  }
}

TEST(RecordReader, ALengthThatLooksLikeAMagicNumberIsALength) {
  for (const size_t size : {35'615, 0x9C78}) {
    const Strings records = {std::string(size, 'x'), "b"};
    EXPECT_TRUE(Read(Frames(records)) == Outcome{records});
    EXPECT_EQ(Salvage(Flip(Frames(records), 9)).records, Strings{"b"});
  }
}

TEST(RecordReader, AnEmptyFileHasNoRecordsInAnyCompression) {
  for (const auto compression : {Compression::kNone, Compression::kGzip, Compression::kZlib}) {
    EXPECT_TRUE(Read("", {.compression = compression}) == Outcome{});
  }
  EXPECT_TRUE(Read(Compress("", true)) == Outcome{});
  EXPECT_TRUE(Read(Compress("", false)) == Outcome{});
}

TEST(RecordReader, ReadsThroughJoinedStreamsEvenEmptyOnes) {
  const std::string file = Frames(kAbc);
  for (const bool gzip : {true, false}) {
    EXPECT_TRUE(Read(Compress(file.substr(0, 30), gzip) + Compress("", gzip) +
                     Compress(file.substr(30), gzip)) == Outcome{kAbc});
  }
}

TEST(RecordReader, SaysWhichCrcIsWrong) {
  EXPECT_EQ(Salvage(Flip(Frames(kAbc), 32)).damage,
            Strings{"#1 20-40 the payload CRC does not match"});
  EXPECT_EQ(Salvage(Flip(Frames(kAbc), 20)).damage,
            Strings{"#1 20-40 the length CRC does not match"});
  EXPECT_EQ(Read(Flip(Frames(kAbc), 32)).records, Strings{"aaaa"});
}

TEST(RecordReader, ReportsACutHeaderPayloadOrTrailer) {
  EXPECT_EQ(Salvage(Frames(kAbc).substr(0, 45)).damage,
            Strings{"#2 40-45 truncated after 5 of the 12 bytes of a record's header"});
  EXPECT_EQ(Salvage(Frames(kAbc).substr(0, 54)).damage,
            Strings{"#2 40-54 truncated after 14 of the record's 20 bytes"});
  const std::string gzip = Compress(Frames(kAbc), true);
  EXPECT_TRUE((Read(gzip.substr(0, gzip.size() - 8)) ==
               Outcome{kAbc, {"#3 60-60 truncated: the gzip stream has no end"}}));
}

TEST(RecordReader, ReportsBytesAfterACompressedStream) {
  EXPECT_TRUE((Read(Compress(Frames(kAbc), false) + "junk") ==
               Outcome{kAbc, {"#3 60-60 the zlib stream is followed by bytes that are not zlib"}}));
}

TEST(RecordReader, SalvagesTheGzipMemberAfterADamagedOne) {
  const Outcome outcome =
      Salvage(Compress(Frames({"a"}), true) + Flip(Compress(Frames({"b"}), true), 10, 2) +
              Compress(Frames({"c"}), true));
  EXPECT_EQ(outcome.records, (Strings{"a", "c"}));
  EXPECT_EQ(outcome.damage.size(), 1);
}

TEST(RecordReader, SalvagesTheGzipMemberAfterAStrayByteOrACutTrailer) {
  const std::string first = Compress(Frames({"a"}), true);
  for (const std::string& before : {first + '\0', first.substr(0, first.size() - 3)}) {
    const Outcome outcome = Salvage(before + Compress(Frames({"b"}), true));
    EXPECT_EQ(outcome.records, (Strings{"a", "b"}));
    EXPECT_EQ(outcome.damage.size(), 1);
  }
}

TEST(RecordReader, SalvagesAFileThatWasAppendedToACutOneUnlessItCouldBeInsideThatRecord) {
  const auto appended = [](size_t size) {
    return Salvage(Frames({"first", std::string(size, 'x')}).substr(0, 43) + Frames(kAbc));
  };
  EXPECT_TRUE((appended(30) == Outcome{{"first", "aaaa", "bbbb", "cccc"},
                                       {"#1 21-43 the payload CRC does not match"}}));
  EXPECT_TRUE((appended(500) ==
               Outcome{{"first"}, {"#1 21-103 truncated after 82 of the record's 516 bytes"}}));
}

TEST(RecordReader, AnyFlippedBitCostsOnlyItsRecordEvenOneThatHoldsRecords) {
  const Strings records = {"aaaa", "", Frames({"inner", "x"}), std::string(16, 'b'), "c"};
  size_t byte = 0;
  for (size_t hit = 0; hit < records.size(); ++hit) {
    Strings others = records;
    others.erase(others.begin() + static_cast<int>(hit));
    for (const size_t end = byte + records[hit].size() + 16; byte < end; ++byte) {
      for (int bit = 0; bit < 8; ++bit) {
        const Outcome outcome = Salvage(Flip(Frames(records), byte, bit));
        ASSERT_EQ(outcome.records, others) << byte << ":" << bit;
        ASSERT_EQ(outcome.damage.size(), 1);
      }
    }
  }
}

TEST(RecordReader, NoCutOrFlipOfACompressedFileLosesARecordSilently) {
  for (const bool gzip : {true, false}) {
    const std::string file = Compress(Frames(kAbc), gzip);
    for (size_t byte = 0; byte < file.size(); ++byte) {
      const Outcome cut = Salvage(file.substr(0, byte));
      ASSERT_EQ(cut.records,
                Strings(kAbc.begin(), kAbc.begin() + static_cast<int>(cut.records.size())));
      ASSERT_EQ(cut.damage.empty(), byte == 0);
      for (int bit = 0; bit < 8; ++bit) {
        const Outcome flipped = Salvage(Flip(file, byte, bit));
        ASSERT_TRUE(std::includes(kAbc.begin(), kAbc.end(), flipped.records.begin(),
                                  flipped.records.end()));
        ASSERT_TRUE(flipped.records == kAbc || !flipped.damage.empty());
      }
    }
  }
}

TEST(RecordReader, ASearchInCompressedDataCountsOnlyIfTheStreamIsSound) {
  const std::string file = Compress(Frames({"a"}) + "this is not a header" + Frames(kAbc), true);
  EXPECT_EQ(Salvage(file).records, (Strings{"a", "aaaa", "bbbb", "cccc"}));
  EXPECT_TRUE((Salvage(Flip(file, file.size() - 8)) ==
               Outcome{{"a"}, {"#1 17-97 the gzip stream is damaged (incorrect data check)"}}));
}

TEST(RecordReader, RefusesARecordOverTheLimitFromItsHeader) {
  ReadOptions options = {.limits = {.max_record_bytes = 4}};
  const std::string file = Frames({"four", "five!", "c"});
  EXPECT_EQ(Read(file.substr(0, 32), options).damage,
            Strings{"#1 20-20 the record has 5 bytes, over the limit maxRecordBytes of 4"});
  options.skip_damage = true;
  EXPECT_EQ(Read(file, options).records, (Strings{"four", "c"}));
}

TEST(RecordReader, SaysWhatAForeignFileAppearsToBe) {
  EXPECT_EQ(Read("a,b\n1,2\n").damage,
            Strings{"#0 0-0 not a TFRecord file: it appears to be CSV text"});
  EXPECT_EQ(Read(Compress("{\"a\": [1, 2, 3]}\n", true)).damage,
            Strings{"#0 0-0 not a TFRecord file: it appears to be JSON text, once decompressed"});
  EXPECT_EQ(DescribeForeignFile(AsBytes(FromHex("89504e470d0a1a0a"))).description, "a PNG image");
}

}  // namespace
}  // namespace tensorwire::testing
