#include "tensorwire/record/record_pump.h"
#include "tensorwire/pipeline/pipeline.h"

#include "support.h"
#include "tensorwire/dataset/record_index.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {
namespace {

// Returns a line for each fault.
std::string Pump(const Strings& files, RecordSink& sink, bool skip_damage,
                 RecordWindow window = {}) {
  RecordPump pump({.skip_damage = skip_damage}, window, sink);
  std::string faults;
  for (const std::string& file : files) {
    pump.BeginFile();
    pump.reader().Push(AsBytes(file));
    pump.reader().Close();
    for (Result<PumpEvent> event = pump.Run();; event = pump.Run()) {
      if (!event.ok())
        return StrCat("file ", *event.error().file, " record ", *event.error().record, " at ",
                      *event.error().offset);
      if (*event != PumpEvent::kDamage) break;
      faults += StrCat("lost ", pump.damage().begin, "-", pump.damage().end, ";");
    }
  }
  return faults;
}

TEST(RecordPump, SkipAndLimitCountAcrossFiles) {
  PipelineTo<JsonLinesPrinter> printer;
  EXPECT_EQ(Pump({Frames({"a", "b"}), "", Frames({"c", "d"}) + "cut"}, printer, false, {1, 2}), "");
  EXPECT_EQ(TextOf(printer->Finish()), "\"b\"\n\"c\"\n");
}

TEST(RecordPump, PreviewedRecordsComeBeforeTheFaultThatEndedThePreview) {
  PipelineTo<JsonLinesPrinter> printer;
  EXPECT_EQ(Pump({Frames({"a"}), Frames({"b"}) + "cut"}, printer, false), "file 1 record 1 at 17");
  EXPECT_EQ(TextOf(printer->Finish()), "\"a\"\n\"b\"\n");
}

TEST(RecordPump, AMalformedRecordIsDamageThatCanBeSkipped) {
  PipelineTo<JsonLinesPrinter> printer({.payload = Payload::kExample});
  EXPECT_EQ(Pump({Frames({"", "\xFF", ""})}, printer, true), "lost 16-33;");
  EXPECT_EQ(TextOf(printer->Finish()), "{}\n{}\n");
}

TEST(RecordIndexer, ABlockSpansNeitherDamageNorFiles) {
  PipelineTo<RecordIndexer> indexer;
  Pump({Frames({"a", "b"}) + "some damage here" + Frames({"c"}), Frames({"d"})}, indexer, true);
  std::string blocks;
  for (const FrameBlock& block : indexer->Finish())
    blocks += StrCat(block.first.file, ":", block.first.offset, "x", block.records, " ");
  EXPECT_EQ(blocks, "0:0x2 0:50x1 1:0x1 ");
}

// Two files of twenty records, as "file:record".
Strings Fed(uint64_t seed, size_t buffer, uint64_t remainder = 0, uint64_t divisor = 1) {
  struct Places : RecordSink {
    Status Add(const Record& record) override {
      EXPECT_EQ(AsText(record.payload), StrCat(record.place.file, ":", record.place.record));
      seen.emplace_back(AsText(record.payload));
      return {};
    }
    Strings seen;
  } sink;
  RecordPump pump({}, {}, sink);
  if (buffer > 0) pump.Shuffle({seed, {buffer}});
  for (int file = 0; file < 2; ++file) {
    Strings records(20);
    for (size_t i = 0; i < records.size(); ++i) records[i] = StrCat(file, ":", i);
    pump.BeginFile();
    pump.TakeShare(remainder, divisor);
    if (file == 1) pump.MarkLastFile();
    pump.reader().Push(AsBytes(Frames(records)));
    pump.reader().Close();
    EXPECT_EQ(*pump.Run(), PumpEvent::kEndOfFile);
  }
  return sink.seen;
}

TEST(RecordPump, ShufflesAcrossFilesAndTakesAShare) {
  const Strings all = Fed(0, 0), shuffled = Fed(0, 40);
  EXPECT_TRUE(std::is_permutation(all.begin(), all.end(), shuffled.begin(), shuffled.end()));
  // SplitMix64's first output from 0 is 0xE220A8397B1DCDAF.
  EXPECT_EQ(shuffled[0], all[0xE220A8397B1DCDAF % 40]);
  EXPECT_NE(shuffled, Fed(1, 40));
  EXPECT_EQ(Fed(5, 1), all);
  EXPECT_EQ(Fed(0, 0, 3, 10), (Strings{"0:3", "0:13", "1:3", "1:13"}));
}

}  // namespace
}  // namespace tensorwire::testing
