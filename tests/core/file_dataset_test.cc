// The C++ library's threads, random access, feature specs and reports.

#include "file_support.h"
#include "reading.h"
#include "tensorwire/dataset/random.h"
#include "tensorwire/file/read.h"
#include "tensorwire/file/record_file.h"
#include "tensorwire/file/reports.h"
#include "tensorwire/file/write.h"

namespace tensorwire::testing {
namespace {

// The ids, the damage and the error that a read gives, in their order.
std::string Outcome(const std::string& path, FileOptions options, bool skips_damage) {
  std::string outcome;
  std::string lost;
  if (skips_damage) {
    options.on_damage = [&](const std::string&, const Damage& damage) {
      lost += StrCat("lost ", damage.record, " at ", damage.begin, ";");
    };
  }
  try {
    for (const Columns& batch : ReadBatches(path, options)) {
      for (const int64_t id : batch.Int64s("id")) outcome += StrCat(id, " ");
    }
  } catch (const FileError& error) {
    outcome += error.what();
  }
  return outcome + lost;
}

TEST_F(Files, ThreadsGiveWhatOneDoesWhereverTheDamageIs) {
  const std::string whole = Frames(Table(40));
  for (size_t at = 5; at < whole.size(); at += 97) {
    for (const std::string& content : {Flip(whole, at), whole.substr(0, at)}) {
      const std::string path = Save("t", content);
      for (const bool skips_damage : {false, true}) {
        EXPECT_EQ(Outcome(path, {.threads = 3, .split_bytes = 200}, skips_damage),
                  Outcome(path, {}, skips_damage))
            << at;
      }
    }
  }
}

TEST_F(Files, LeavingALoopStopsItsThreads) {
  const std::string path = Save("t", Frames(Table(2000)));
  const FileOptions options = {.batch_size = {1}, .threads = 2, .split_bytes = 10'000};
  EXPECT_EQ(ReadBatches(path, options).begin()->Int64s("id")[0], 0);
}

TEST_F(Files, AnyRecordIsReadByItsNumber) {
  const Strings table = Table(1500);
  RecordFile records({Save("plain", Frames(table)), Save("gzip", Compress(Frames(table), true))});
  ASSERT_EQ(records.size(), 3000U);
  for (const uint64_t index : {2999, 0, 1, 1499, 1500, 700, 2100, 2101, 2600, 1501}) {
    EXPECT_EQ(records.Get(index), table[index % 1500]);
    EXPECT_EQ(records.Example(index).Int64s("id")[0], index % 1500);
  }
  EXPECT_EQ(Thrown([&] { records.Get(3000); }), "there is no record 3000 among 3000");
  Save("plain", "");
  EXPECT_EQ(Thrown([&] { records.Get(1400); }).substr(0, 7), "plain: ");
}

TEST_F(Files, RandomAccessCountsOnlyIntactRecords) {
  const std::string path = Save("t", Flip(Frames({"aaaa", "bbbb", "cccc"}), 32));
  EXPECT_EQ(Thrown([&] { RecordFile{path}; }),
            "t: record 1, offset 20: the payload CRC does not match");
  RecordFile records(path, {.on_damage = [](const std::string&, const Damage&) {}});
  EXPECT_EQ(records.size(), 2U);
  EXPECT_EQ(records.Get(1), "cccc");
}

TEST_F(Files, FeatureSpecsGiveTensorsUpToTheFirstRecordThatDoesNotFit) {
  const std::string path = Save("t", Frames(Table(3)) + Frames({Example({})}));
  const Specs specs = {.features = {{.name = "x",
                                     .key = "x",
                                     .type = FeatureSpec::Type::kFixedLen,
                                     .kind = Kind::kFloat,
                                     .shape = {2}}}};
  std::vector<float> values;
  const std::string thrown = Thrown([&] {
    for (const ParsedBatch& batch : ReadParsed(path, specs, {.batch_size = {2}})) {
      for (const float value : batch.features[0].parts[0].values.values.as<float>())
        values.push_back(value);
    }
  });
  EXPECT_EQ(values, (std::vector<float>{0, 1, 0.5, 1, 1, 1}));
  EXPECT_TRUE(thrown.starts_with("t: record 3")) << thrown;
}

TEST_F(Files, ABuilderStartsFromARecord) {
  const std::string lists =
      FeatureLists({{"at", Steps({FloatsFeature({1}), "", BytesFeature({"b"})})}});
  const std::string path = Save("t", Frames({Table(2)[1] + lists}));
  const Int64s more = {4, 5};
  const ExampleBuilder edited =
      ExampleBuilder(*ReadExamples(path).begin()).Remove("x").Int64s("more", more);
  EXPECT_EQ(edited.Serialize(), Example({{"id", IntsFeature({1})},
                                         {"more", IntsFeature(more)},
                                         {"name", BytesFeature({"n1", ""})}}) +
                                    lists);
}

TEST_F(Files, ShardsAppearTogetherOrNotAtAll) {
  Save("s-00000-of-00002", "earlier");
  FileWriter writer(PathOf("s"), {.shards = 2});
  writer.Write("record");
  Save("s-00001-of-00002/in the way", "");
  EXPECT_NE(Thrown([&] { writer.Close(); }), "nothing");
  EXPECT_EQ(Load("s-00000-of-00002"), "earlier");
}

// The records of tests/fixtures/stats/version-1.json.
std::string Train() {
  Strings records;
  for (int64_t i = 0; i < 1000; ++i) {
    Entries features = {{"colour", BytesFeature({Strings{"red", "green", "blue", "red"}[i % 4]})},
                        {"id", IntsFeature({(int64_t{1} << 62) + i})},
                        {"label", IntsFeature({i % 2})},
                        {"size", FloatsFeature({static_cast<float>(static_cast<double>(i) / 10)})}};
    if (i % 2 == 1) features.emplace_back("note", BytesFeature({StrCat("n", i)}));
    records.push_back(Example(features));
  }
  return Frames(records);
}

TEST_F(Files, StatisticsAreTheStoredFormatOfVersion1) {
  const std::string path = Save("train.tfrecord", Train());
  const JsonValue saved = Must(JsonValue::Parse(ContentOf(FixturePath("stats/version-1.json"))));
  std::string made = StatisticsReport(path).ToText();
  for (size_t at = 0; (at = made.find(PathOf(""), at)) != std::string::npos;)
    made.erase(at, PathOf("").size());
  EXPECT_EQ(made, saved.ToText());
  EXPECT_EQ(CheckReport(path, {}, {.against_statistics = saved})["ok"].integer(), 1);
  const JsonValue none = CheckReport(Save("empty", ""), {}, {.against_statistics = saved});
  EXPECT_EQ(none["findings"].items()[0]["check"].text(), "missing");
}

TEST_F(Files, OtherJsonIsNoReference) {
  const std::string path = Save("t", Frames(Table(1)));
  const std::string saved = ContentOf(FixturePath("stats/version-1.json"));
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"\"version\": 1", "\"version\": 2", "of version 2"},
           {"\"bytes\"", "\"text\"", "features[0].kind"},
           {"\"cmVk\"", "\"red!\"", "frequencies[0].value"},
           {"\"name\": \"id\"", "\"name\": \"size\"", "comes twice"}}) {
    const std::string text = std::string(saved).replace(saved.find(from), from.size(), to);
    const Checks checks = {.against_statistics = Must(JsonValue::Parse(text))};
    EXPECT_NE(Thrown([&] { CheckReport(path, {}, checks); }).find(message), std::string::npos)
        << message;
  }
}

// The dtypes and shapes are those that tests/fixtures/shipped/make_shipped.py gave TFDS.
TEST_F(Files, TfdsMetadataDescribesTheFeatures) {
  std::string described;
  for (const DeclaredTensor& tensor : Paths(FixturePath("shipped/tfds:train")).Declared())
    described += StrCat(tensor.name, " ", DeclaredJson(tensor).ToText(), "\n");
  EXPECT_EQ(described, R"(big {"dtype":"uint64","shape":[]}
grid {"dtype":"int16","shape":[-1,2]}
label {"dtype":"int64","shape":[],"classes":["cat","dog","ünd"]}
objects/box {"dtype":"float32","shape":[-1,4]}
objects/kind {"dtype":"int64","shape":[-1],"classes":["a","b"]}
packed {"dtype":"int32","shape":[-1],"encoding":"zlib"}
raw {"dtype":"float64","shape":[2,2],"encoding":"bytes"}
steps/action {"dtype":"float32","shape":[-1,2]}
steps/camera {"dtype":"string","shape":[-1],"imageShape":[2,3,3]}
steps/done {"dtype":"bool","shape":[-1]}
)");
  const JsonValue statistics = StatisticsReport(FixturePath("shipped/tfds:train"));
  EXPECT_EQ(statistics["features"].items()[8]["images"]["width"]["max"].integer(), 3);
}

TEST(Draws, PartsAndSamplesHaveExactlyTheirCounts) {
  EXPECT_EQ(ExactCounts(std::vector{0.29, 0.71}, 100), (std::vector<uint64_t>{29, 71}));
  EXPECT_EQ(ExactCounts(std::vector{0.26, 0.37, 0.37}, 10), (std::vector<uint64_t>{2, 4, 4}));
  EXPECT_EQ(PartOfGroup(std::vector{0.5, 0.5}, uint64_t{1} << 63), 1U);
  // These are the orders of tests/fixtures/seeded.json.
  PartDealer dealer({14, 6}, 3);
  Sampler sampler(5, 20, 3);
  Int64s second_part;
  Int64s sample;
  for (int64_t i = 0; i < 20; ++i) {
    if (dealer.Next() == 1) second_part.push_back(i);
    if (sampler.Next()) sample.push_back(i);
  }
  EXPECT_EQ(second_part, (Int64s{0, 1, 2, 3, 10, 17}));
  EXPECT_EQ(sample, (Int64s{0, 1, 6, 10, 16}));
}

}  // namespace
}  // namespace tensorwire::testing
