#include "file_support.h"
#include "reading.h"
#include "tensorwire/file/arrow.h"
#include "tensorwire/file/read.h"
#include "tensorwire/file/statistics.h"
#include "tensorwire/file/write.h"

namespace tensorwire::testing {
namespace {

static_assert(std::input_iterator<FileRange<ExampleRef>::Iterator>);

TEST_F(Files, ExamplesOfAShardSetHaveTheirFeaturesByName) {
  const Strings table = Table(4);
  Save("t-00000-of-00002.gz", Compress(Frames({table[0], table[1]}), true));
  EXPECT_TRUE(Thrown([&] {
                ReadRecords(PathOf("t@2.gz"));
              }).ends_with("t-00001-of-00002.gz (if that is meant, set allow.missing_shards)"));
  EXPECT_EQ(CountOf(ReadRecords(PathOf("t@2.gz"), {.allow = {.missing_shards = true}})), 2U);
  EXPECT_EQ(CheckData(PathOf("t@2.gz")).at(0).check, "shards");
  Save("t-00001-of-00002.gz", Frames({table[2], table[3]}));
  Strings seen;
  for (const ExampleRef& example : ReadExamples(PathOf("t@2.gz"), {.where = "id > 0"})) {
    const std::span<const float> x = example.Floats("x");
    const std::span<const int64_t> id = example.Int64s("id");
    EXPECT_EQ(Copied(x), (std::vector<float>{static_cast<float>(id[0]) / 2, 1}));
    EXPECT_EQ(example.payload(), table[id[0]]);
    EXPECT_EQ(example.Strings("name").size(), example.Has("name") ? 2U : 0U);
    seen.push_back(StrCat(example.place().record,
                          example.Has("name") ? example.Strings("name")[0] : "", " ",
                          example.Names().size()));
  }
  EXPECT_EQ(seen, (Strings{"1n1 3", "0 2", "1n3 3"}));
  EXPECT_EQ(Thrown([&] { ReadExamples(PathOf("t@2.gz")).begin()->Floats("id"); }),
            "t-00000-of-00002.gz: record 0, offset 0: \"id\" is int64, not float");
  EXPECT_EQ(Thrown([&] { Paths{PathOf("t@3")}; }), "t@3: No such file or directory");
}

TEST_F(Files, DamageIsThrownAfterTheRecordsBeforeIt) {
  const std::string path = Save("cut", Flip(Frames({"aaaa", "bbbb", "cccc"}), 32));
  Strings seen;
  const auto read = [&](const FileOptions& options) {
    for (const std::string_view record : ReadRecords(path, options)) seen.emplace_back(record);
  };
  EXPECT_EQ(Thrown([&] { read({}); }), "cut: record 1, offset 20: the payload CRC does not match");
  read({.on_damage = [&](const std::string&, const Damage& damage) {
    seen.push_back(StrCat("lost ", damage.record));
  }});
  EXPECT_EQ(seen, (Strings{"aaaa", "aaaa", "lost 1", "cccc"}));
  EXPECT_EQ(
      Thrown([&] { read({.limits = {.max_record_bytes = 3}}); }),
      "cut: record 0, offset 0: the record has 4 bytes, over the limit max_record_bytes of 3");

  const std::string whole = Frames(Table(5));
  size_t rows = 0;
  EXPECT_NE(
      Thrown([&] {
        for (const Columns& batch : ReadBatches(Save("end", whole.substr(0, whole.size() - 1))))
          rows += batch.size();
      }).find("record 4"),
      std::string::npos);
  EXPECT_EQ(rows, 4U);
}

TEST_F(Files, MistakesInAFilterAreReported) {
  const std::string path = Save("t", Frames(Table(4)));
  EXPECT_TRUE(Thrown([&] {
                ReadRecords(path, {.where = "id >"});
              }).starts_with("in the expression, at column 5"));
  EXPECT_TRUE(Thrown([&] {
                CountOf(ReadRecords(path, {.where = "name > 3"}));
              }).starts_with("\"name\" is text in every record"));
  const std::string unknown = "no record that was read has \"di\"; did you mean \"id\"?";
  EXPECT_TRUE(
      Thrown([&] { CountOf(ReadRecords(path, {.where = "di > 1"})); }).starts_with(unknown));
  EXPECT_TRUE(Thrown([&] { CheckData(path, {}, {"not (di > 1)"}); }).starts_with(unknown));
  EXPECT_EQ(CountOf(ReadRecords(path, {.where = "di is null"})), 4U);
  std::string warned;
  EXPECT_EQ(
      CountOf(ReadRecords(path, {.where = "di > 1",
                                 .on_warning = [&](const std::string& text) { warned = text; },
                                 .allow = {.unknown_features = true}})),
      0U);
  EXPECT_EQ(warned, unknown);
}

TEST_F(Files, AWriterRefusesAnotherFormatsNameAndAnotherShardSet) {
  EXPECT_TRUE(Thrown([&] { FileWriter{PathOf("x.parquet")}; }).ends_with("set any_name"));
  FileWriter(PathOf("x.parquet"), {.any_name = true}).Close();
  FileWriter(PathOf("t"), {.shards = 4}).Close();
  EXPECT_TRUE(
      Thrown([&] { FileWriter(PathOf("t"), {.shards = 2}); }).ends_with("; overwrite replaces it"));
  FileWriter(PathOf("t"), {.shards = 2, .overwrite = true}).Close();
  EXPECT_EQ(Paths(PathOf("t@2")).files().size(), 2U);
  EXPECT_FALSE(std::filesystem::exists(PathOf("t-00003-of-00004")));
}

TEST_F(Files, BatchesRunAcrossFilesAndAreWrittenBack) {
  const std::string path = Save("t", Frames(Table(3)));
  std::vector<Columns> batches;
  for (const Columns& batch : ReadBatches({path, path}, {.skip = 1, .limit = 4, .batch_size = {3}}))
    batches.push_back(batch);
  ASSERT_EQ(batches.size(), 2U);
  EXPECT_EQ(Copied(batches[0].Int64s("id")), (Int64s{1, 2, 0}));
  EXPECT_EQ(Copied(batches[0].Offsets("name")), (std::vector<int32_t>{0, 2, 2, 2}));
  EXPECT_EQ(batches[1].Strings("name"), (std::vector<std::string_view>{"n1", ""}));
  EXPECT_EQ(Copied(batches[1].Floats("x")), (std::vector<float>{0.5, 1}));
  EXPECT_EQ(Thrown([&] { batches[0].Floats("id"); }), "\"id\" is not float");

  FileWriter writer(PathOf("copy"));
  for (const Columns& batch : ReadBatches(path)) writer.Write(batch);
  writer.Close();
  EXPECT_EQ(Load("copy"), Load("t"));
}

TEST_F(Files, AFileAppearsWholeOrNotAtAll) {
  const std::string path = Save("out.GZ", "old");
  const ExampleBuilder example =
      ExampleBuilder().Floats("x", {0.5, 1}).Strings("name", {"n1", ""}).Int64s("id", {1});
  FileWriter(path).Write(std::string(3 << 20, 'x'));
  EXPECT_EQ(CountFiles(), 1U);
  FileWriter writer(path, {.limits = {.max_record_bytes = 100}});
  writer.Write(example);
  EXPECT_TRUE(
      Thrown([&] { writer.Write(std::string(101, 'x')); }).starts_with("out.GZ: record 1: "));
  EXPECT_EQ(Load("out.GZ"), "old");
  writer.Close();
  EXPECT_TRUE(Load("out.GZ").starts_with("\x1F\x8B"));
  EXPECT_EQ(Read(Load("out.GZ")).records, Strings{Table(2)[1]});
  EXPECT_EQ(CountFiles(), 1U);
  EXPECT_EQ(Thrown([&] { writer.Write(example); }),
            "out.GZ: the writer has been closed, or has failed");
  EXPECT_EQ(Thrown([&] { FileWriter{PathOf("no/such")}; }), "no/such: No such file or directory");
  EXPECT_EQ(Thrown([&] { FileWriter{PathOf(".")}; }),
            ".: it is not a regular file, so it is not replaced");
}

TEST_F(Files, ShardsAndSequencesAreWritten) {
  FileWriter writer(PathOf("s"), {.shards = 3});
  ExampleBuilder walk;
  walk.Strings("who", Strings{"hen"})
      .AddStep(ExampleBuilder().Int64s("at", {1, 2}))
      .AddStep(ExampleBuilder().Int64s("at", {}));
  for (int i = 0; i < 2; ++i) writer.Write(walk);
  writer.Close();
  EXPECT_EQ(Load("s-00001-of-00003"),
            Frames({Example({{"who", BytesFeature({"hen"})}}) +
                    FeatureLists({{"at", Steps({IntsFeature({1, 2}), IntsFeature({})})}})}));
  EXPECT_EQ(CountOf(ReadRecords(PathOf("s@3"))), 2U);
  for (const ExampleRef& example : ReadExamples(PathOf("s@3"))) {
    EXPECT_EQ(example.ListNames(), std::vector<std::string_view>{"at"});
    EXPECT_EQ(Copied(example.Int64s("at", 0)), (Int64s{1, 2}));
    EXPECT_TRUE(example.Int64s("at", 1).empty());
    EXPECT_TRUE(Thrown([&] { example.Int64s("at", 2); }).ends_with("\"at\" has no step 2, of 2"));
    EXPECT_TRUE(Thrown([&] { example.Int64s("at"); }).ends_with("is a feature list; give a step"));
  }
}

TEST_F(Files, StatisticsAndChecks) {
  const std::string path = Save("t", Frames(Table(101)));
  const FileStatistics statistics = ComputeStatistics(path, {}, 1);
  EXPECT_EQ(statistics.records, 101U);
  EXPECT_EQ(statistics["id"].mean, 50);
  EXPECT_NEAR(*statistics["id"].deviation, std::sqrt((101 * 101 - 1) / 12.0), 1e-9);
  EXPECT_TRUE(statistics["id"].quantiles[2] == FeatureValue(int64_t{50}));
  EXPECT_TRUE(statistics["x"].max == FeatureValue(50.0F));
  EXPECT_TRUE(statistics["name"].top == (std::vector{std::pair(FeatureValue(""), uint64_t{50})}));
  const std::vector<FileFinding> findings = CheckData(path, {}, {"id < 99"});
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings[0].check, "require");
  EXPECT_EQ(findings[0].records,
            (std::vector<std::pair<std::string, uint64_t>>{{path, 99}, {path, 100}}));
}

// pyarrow reads the values in tests/tensorflow/arrow-stream.test.js.
TEST_F(Files, AnArrowStreamHasOneSchemaAndReportsAChangedFile) {
  const std::string path = Save("t", Frames(Table(2)));
  ArrowArrayStream stream = {};
  ExportArrowStream(path, {.batch_size = {1}}, &stream);
  ArrowSchema schema = {};
  ASSERT_EQ(stream.get_schema(&stream, &schema), 0);
  ASSERT_EQ(schema.n_children, 3);
  EXPECT_EQ(StrCat(schema.children[1]->name, schema.children[1]->format,
                   schema.children[1]->children[0]->format),
            "name+lz");
  schema.release(&schema);
  for (const int64_t names : {0, 2}) {
    ArrowArray batch = {};
    ASSERT_EQ(stream.get_next(&stream, &batch), 0);
    EXPECT_EQ(batch.children[1]->children[0]->length, names);
    batch.release(&batch);
  }
  stream.release(&stream);

  ExportArrowStream(path, {}, &stream);
  Save("t", Frames({Example({{"id", FloatsFeature({1})}})}));
  ArrowArray batch = {};
  EXPECT_EQ(stream.get_next(&stream, &batch), EIO);
  EXPECT_STREQ(stream.get_last_error(&stream), "the files have changed since they were first read");
  stream.release(&stream);
}

}  // namespace
}  // namespace tensorwire::testing
