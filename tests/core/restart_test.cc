// Entering a compressed file in its middle gives the records that reading from its start gives.

#include <snappy.h>

#include <random>

#include "reading.h"

namespace tensorwire::testing {
namespace {

struct Index {
  std::vector<RestartPoint> points = {{}};
  std::vector<std::pair<Place, std::string>> records;
};

// Stops after `most` records.
Index ReadFrom(RecordReader& reader, std::string_view file, size_t most) {
  constexpr size_t kChunk = 5000;
  Index index;
  for (ReadEvent event;
       index.records.size() < most && (event = reader.Next()) != ReadEvent::kEnd;) {
    if (event == ReadEvent::kRecord) {
      index.records.emplace_back(reader.record().place, AsText(reader.record().payload));
    } else if (event == ReadEvent::kNeedInput) {
      file.empty() ? reader.Close() : reader.Push(AsBytes(file.substr(0, kChunk)));
      file.remove_prefix(std::min(kChunk, file.size()));
    }
  }
  for (RestartPoint& point : reader.TakeRestartPoints()) index.points.push_back(std::move(point));
  return index;
}

std::string Plain(unsigned seed) {
  std::mt19937 random(seed);
  Strings records(150);
  for (std::string& record : records) {
    while (record.size() < 2000) record += StrCat(random() % 1000, " ");
  }
  return Frames(records);
}

void ExpectEachRecord(const std::string& file, Compression compression) {
  RecordReader whole({.skip_damage = true, .restart_spacing = 20'000});
  const Index index = ReadFrom(whole, file, SIZE_MAX);
  ASSERT_GE(index.points.size(), 4U);
  for (size_t i = 0; i < index.records.size(); i += 7) {
    const auto& [place, payload] = index.records[i];
    // Also from the point before the nearest, which may be on the other side of damage.
    size_t after = 0;
    while (after < index.points.size() && index.points[after].plain_offset <= place.offset) ++after;
    for (size_t at = after - std::min<size_t>(after, 2); at < after; ++at) {
      RecordReader reader({.compression = compression, .skip_damage = true}, place);
      reader.RestartAt(index.points[at]);
      const Index part =
          ReadFrom(reader, std::string_view(file).substr(index.points[at].stored_offset), 1);
      ASSERT_EQ(part.records.size(), 1U) << i;
      EXPECT_EQ(part.records[0].first.record, place.record);
      EXPECT_TRUE(part.records[0].second == payload) << i;
    }
  }
}

TEST(Restart, InJoinedStreams) {
  for (const bool gzip : {true, false}) {
    ExpectEachRecord(Compress(Plain(1), gzip) + Compress(Plain(2), gzip),
                     gzip ? Compression::kGzip : Compression::kZlib);
  }
}

TEST(Restart, AroundDamage) {
  const std::string first = Compress(Plain(1), true);
  for (const size_t at : {first.size() / 2, first.size() - 6, first.size() - 1})
    ExpectEachRecord(Flip(first, at) + Compress(Plain(2), true), Compression::kGzip);
}

TEST(Restart, InSnappy) {
  const std::string plain = Plain(1);
  std::string file;
  for (size_t at = 0; at < plain.size(); at += 9000) {
    std::string raw;
    snappy::Compress(plain.data() + at, std::min<size_t>(9000, plain.size() - at), &raw);
    file +=
        std::string{0, 0, static_cast<char>(raw.size() >> 8), static_cast<char>(raw.size())} + raw;
  }
  ExpectEachRecord(file, Compression::kSnappy);
  for (size_t at = 20'000; at < file.size(); at += 19'001)
    ExpectEachRecord(Flip(file, at, 5), Compression::kSnappy);
}

}  // namespace
}  // namespace tensorwire::testing
