// The cases that every host must pass. tests/package/host-cases.test.js runs them in Node.

#include "file_support.h"
#include "tensorwire/file/read.h"
#include "tensorwire/file/reports.h"

namespace tensorwire::testing {
namespace {

using enum JsonValue::Type;

std::string FileContent(const JsonValue& file) {
  if (!file.is(kList)) return file.is(kText) ? file.text() : file.ToText();
  Strings records;
  for (int64_t i = file.items()[0].integer(); i < file.items()[1].integer(); ++i) {
    records.push_back(Example({{"half", FloatsFeature({static_cast<float>(i) / 2})},
                               {"id", IntsFeature({i})},
                               {"parity", BytesFeature({i % 2 == 1 ? "odd" : "even"})}}));
  }
  return file.key().ends_with(".gz") ? Compress(Frames(records), true) : Frames(records);
}

Strings TextsOf(const JsonValue& list, const std::string& prefix = "") {
  Strings texts;
  for (const JsonValue& item : list.items()) texts.push_back(prefix + item.text());
  return texts;
}

std::optional<uint64_t> CountIn(const JsonValue& number) {
  return number.is(kNull) ? std::nullopt : std::optional<uint64_t>(number.integer());
}

FileOptions OptionsOf(const JsonValue& given) {
  FileOptions options = {.where = given["where"].text(),
                         .skip = CountIn(given["skip"]).value_or(0),
                         .limit = CountIn(given["limit"]).value_or(UINT64_MAX),
                         .allow = {.missing_shards = given["allow"].text() == "missing-shards",
                                   .doubled_files = given["allow"].text() == "doubled-files"}};
  if (const JsonValue& shuffle = given["shuffle"]; !shuffle.is(kNull))
    options.shuffle = {*CountIn(shuffle["seed"]), CountIn(shuffle["buffer"])};
  if (const JsonValue& shard = given["shard"]; !shard.is(kNull))
    options.shard = {*CountIn(shard["index"]), *CountIn(shard["count"]),
                     shard["by"].text() == "file"};
  return options;
}

// `path` is as in "features.0.name".
const JsonValue& At(const JsonValue& value, const std::string& path) {
  const size_t dot = path.find('.');
  const std::string key = path.substr(0, dot);
  const bool is_item = value.is(kList) && std::stoul(key) < value.items().size();
  const JsonValue& child = is_item ? value.items()[std::stoul(key)] : value[key];
  return dot == std::string::npos ? child : At(child, path.substr(dot + 1));
}

class HostCases : public Files {
 protected:
  void RunGroup(std::string_view group) {
    const JsonValue all = Must(JsonValue::Parse(ContentOf(FixturePath("host-cases.json"))));
    for (const JsonValue& file : all["files"].items()) Save(file.key(), FileContent(file));
    ASSERT_FALSE(all["cases"][group].items().empty());
    for (const JsonValue& one : all["cases"][group].items()) {
      for (const size_t threads : {1, 2}) {
        SCOPED_TRACE(StrCat(one.ToText(), " on ", threads));
        const std::string thrown = Thrown([&] { RunCase(one, threads); });
        EXPECT_NE(thrown.find(one["error"].is(kText) ? one["error"].text() : "nothing"),
                  std::string::npos)
            << thrown;
      }
    }
  }

 private:
  JsonValue Report(const JsonValue& one, const Paths& paths, const FileOptions& options) const {
    const JsonValue& given = one["options"];
    if (one["report"].text() == "schema") return SchemaReport(paths, options);
    if (one["report"].text() == "stats") {
      return StatisticsReport(
          paths, options,
          {given["by"].is(kText) ? std::optional(given["by"].text()) : std::nullopt});
    }
    Checks checks = {.require = TextsOf(given["require"]),
                     .ignore = TextsOf(given["ignore"]),
                     .unique = given["unique"].integer() != 0,
                     .unique_by = TextsOf(given["uniqueBy"])};
    if (given["against"].is(kList)) checks.against = TextsOf(given["against"], PathOf(""));
    return CheckReport(paths, options, checks);
  }

  void RunCase(const JsonValue& one, size_t threads) const {
    std::string warnings;
    FileOptions options = OptionsOf(one["options"]);
    options.on_warning = [&](const std::string& message) { warnings += message; };
    options.threads = threads;
    options.split_bytes = 500;
    const Paths paths = TextsOf(one["read"], PathOf(""));
    if (one["report"].is(kText)) {
      const JsonValue report = Report(one, paths, options);
      for (const JsonValue& expected : one["has"].items())
        EXPECT_EQ(At(report, expected.key()).ToText(), expected.ToText()) << expected.key();
    } else {
      std::string ids;
      for (const Columns& batch : ReadBatches(paths, options)) {
        for (const int64_t id : batch.Int64s("id")) ids += StrCat(ids.empty() ? "" : " ", id);
      }
      EXPECT_EQ(ids, one["ids"].text());
    }
    EXPECT_NE(warnings.find(one["warning"].text()), std::string::npos) << warnings;
  }
};

TEST_F(HostCases, Names) { RunGroup("names"); }
TEST_F(HostCases, Tfds) { RunGroup("tfds"); }
TEST_F(HostCases, Seeds) { RunGroup("seeds"); }
TEST_F(HostCases, Reports) { RunGroup("reports"); }

}  // namespace
}  // namespace tensorwire::testing
