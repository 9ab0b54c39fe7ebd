#include <gtest/gtest.h>

#include "importing.h"
#include "tensorwire/table/record_block.h"
#include "tensorwire/text/csv_reader.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire {
namespace {

using enum ColumnForm;

// The records as `cat` prints them, and then any fault with its offset.
std::string Read(TableReader& reader, std::string_view text) {
  std::string lines;
  TextBlock block = {.text = ByteBuffer(AsBytes(text)), .observes = true, .encodes = true};
  const BlockProgress progress = reader.Read(block, [&](Bytes record) {
    lines += testing::LineOf(record);
    return Status();
  });
  if (progress.fault.ok()) return lines;
  const Error& error = progress.fault.error();
  return StrCat(lines, progress.used + error.offset.value_or(0), ": ", error.message);
}

std::string Csv(std::vector<ColumnPlan> columns, std::string_view text,
                const CsvDialect& dialect = {}, bool decimal_comma = false) {
  std::vector<std::string> header;
  for (const ColumnPlan& column : columns) {
    if (column.form != kConstant) header.push_back(column.name);
  }
  CsvReader reader({.columns = std::move(columns), .constants = {{"k", "7"}}}, header, {}, dialect,
                   decimal_comma);
  return Read(reader, text);
}

std::string FromJson(const TextTable& table, std::string_view text,
                     const JsonReadOptions& options = {}) {
  JsonReader reader(table, options);
  return Read(reader, text);
}

TEST(TextValue, NumbersHaveTheValueThatTheCLibraryReads) {
  for (const std::string text :
       {"0", "-12", "1.", ".5", "0.1", "123456.789012345", "1e-3", "1E+400", "0.30000000000000004",
        "9223372036854775808", "-Infinity"}) {
    const Buffer padded = Buffer::CopyOf(AsBytes(text));
    EXPECT_EQ(ReadNumber(AsText(padded.bytes())).real, std::strtod(text.c_str(), nullptr)) << text;
  }
}

TEST(CsvCell, HasTheFormThatItsTextSuggests) {
  const std::pair<CellForm, std::vector<std::string>> cases[] = {
      {CellForm::kNumber, {"-9223372036854775808", "TRUE", "nan", "12E3"}},
      {CellForm::kJson, {"[[1],null]", R"({"base64":"/w=="})"}},
      {CellForm::kLocalNumber, {"1,5", "1,5e-3", "1 000", "1'000.5", "1\u202F000"}},
      {CellForm::kCode, {"007", "+49", "9223372036854775808"}},
      {CellForm::kText, {"1e", "$5", "[1", "[NaN]", R"([{"a":1}])", "1,0000,0"}},
      {CellForm::kMissing, {"", "N/A", "None", "-"}}};
  CellReader reader;
  for (const auto& [form, cells] : cases) {
    for (const std::string& cell : cells)
      EXPECT_EQ(reader.FormOf(AsText(Buffer::CopyOf(AsBytes(cell)).bytes())), form) << cell;
  }
  EXPECT_TRUE(IsNumberWithUnit("€ -5") && IsNumberWithUnit("1,5 %") && !IsNumberWithUnit("$"));
  EXPECT_EQ(Trim("\uFEFF\u00A0 é\u3000\n"), "é");
}

TEST(CsvReader, ReadsQuotesLineEndsAndBlankRows) {
  const std::vector<ColumnPlan> columns = {{"t", kText, Kind::kBytes},
                                           {"n", kNumber, Kind::kFloat}};
  EXPECT_EQ(
      Csv(columns, "\"a\"\"\n,\",1\r\n ,\r\"\",NA,\n'=5\", true "),
      "{\"n\":[1.0],\"t\":[\"a\\\"\\n,\"]}\n{\"t\":[\"\"]}\n{\"n\":[1.0],\"t\":[\"=5\\\"\"]}\n");
  EXPECT_EQ(Csv(columns, "\"a|| -1.234,5", {"||", false, true}, true),
            "{\"n\":[-1234.5],\"t\":[\"\\\"a\"]}\n");
  EXPECT_EQ(Csv(columns, "\na,x"), R"(1: "x" in "n" is not float)");
  EXPECT_TRUE(Csv(columns, "a").starts_with("0: it has 1 cells"));
  EXPECT_TRUE(Csv(columns, "\"a\"b,1").starts_with("0: a cell goes on after"));
}

TEST(CsvReader, ReadsListsAndAddsConstants) {
  EXPECT_EQ(
      Csv({{"l", kValues, Kind::kInt64}, {"k", kConstant, Kind::kInt64}}, "\"[1,true]\"\n007"),
      "{\"k\":[7],\"l\":[1,1]}\n{\"k\":[7],\"l\":[7]}\n");
  EXPECT_EQ(Csv({{"l", kValues, Kind::kBytes}}, "x"), R"(0: "x" in "l" is not a JSON list)");
}

TEST(JsonReader, AppliesEachColumnsKind) {
  const TextTable table = {{{"s", kValues, Kind::kBytes},
                            {"i", kValues, Kind::kInt64},
                            {"w", kValues, Kind::kFloat, false, false, true}}};
  EXPECT_EQ(
      FromJson(
          table,
          R"([{"s":[1.0,true,-0,{"base64":"YQ"}],"i":0,"i":["1e3",2.0],"w":123456789.0}, {"s":null,"w":0.5}])"),
      "{\"i\":[1000,2],\"s\":[\"1.0\",\"true\",\"-0\",\"a\"],\"w\":[123456789]}\n{\"s\":null,\"w\":"
      "[0."
      "5]}\n");
  EXPECT_EQ(FromJson(table, R"({"i":1e19})"), R"(0: 1e19 in "i" is out of the range of int64)");
  EXPECT_EQ(FromJson(table, R"({"i":)"), "0: it ends inside a value");
  EXPECT_TRUE(FromJson(table, R"( {"i":})").starts_with("6: not valid JSON"));
  EXPECT_EQ(FromJson(table, R"({"n":1,"x":[2],"m":[{"i":3}]})", {.member = "m"}), "{\"i\":[3]}\n");
}

TEST(JsonReader, MakesParallelListsOfObjects) {
  TextTable table = {
      {{"o", kObject},
       {.name = "o/a", .form = kValues, .kind = Kind::kFloat, .has_parent = true, .parent = 0},
       {.name = "o/p", .form = kObject, .has_parent = true, .parent = 0},
       {.name = "o/p/b",
        .form = kValues,
        .kind = Kind::kInt64,
        .is_feature_list = true,
        .has_parent = true,
        .parent = 2}},
      Message::kSequenceExample};
  constexpr std::string_view kRow = R"({"o":[{"a":1,"p":[{"b":2},{}]},{}]})";
  EXPECT_TRUE(FromJson(table, kRow).starts_with(R"(0: "o/a" has a null)"));
  table.fills_nulls = true;
  EXPECT_EQ(FromJson(table, kRow),
            R"({"context":{"o/a":[1.0,"NaN"]},"featureLists":{"o/p/b":[[2,0],null]}})"
            "\n");
  EXPECT_EQ(FromJson(table, R"({"o":{"a":1},"o/a":2})"),
            R"(0: two values would both be named "o/a")");
}

TEST(JsonReader, ReadsBothOfOurOwnForms) {
  const TextTable table = {{{"a", kValues, Kind::kInt64}, {"b", kValues}}};
  const std::string line = R"({"context":{"a":[1]},"featureLists":{"a":[[2],null]}})";
  EXPECT_EQ(FromJson(table, line), line + "\n");
  EXPECT_EQ(FromJson(table, R"({"context":{"feature":{"a":{"int64_list":{"value":["1"]}}}},
      "feature_lists":{"featureList":{"a":{"feature":[{"int64List":{"value":[2]}},{}]}}}})"),
            line + "\n");
  EXPECT_EQ(
      FromJson(table, R"({"features":{"feature":{"b":{"bytesList":{"value":["YQ=="]}}}}} "CgA=")",
               {JsonForm::kProto}),
      "{\"b\":[\"a\"]}\n{}\n");
  EXPECT_EQ(FromJson(table, R"({"features":{"feature":{"b":{"floatList":{"value":[1e39]}}}}})"),
            R"(0: 1e39 in "b" is too large for a float)");
}

TEST(RecordBlock, HoldsRecordsToTheSchemaAndTheLimit) {
  RecordBlock block({{.name = "a", .nullable = false}}, {.max_record_bytes = 4});
  EXPECT_EQ(block.Add({}).error().message, "Field a does not allow null values");
  EXPECT_EQ(block.Add(AsBytes(std::string(5, 'x'))).error().code, Code::kLimit);
}

}  // namespace
}  // namespace tensorwire
