// CSV and JSON from their first byte to records: the header, the evidence, the plan and the rows.

#include "importing.h"
#include "tensorwire/text/csv_header.h"
#include "tensorwire/text/csv_reader.h"
#include "tensorwire/text/json_reader.h"

namespace tensorwire::testing {
namespace {

using MakeReader = std::function<std::unique_ptr<TableReader>(TextTable)>;

// The records as lines, and then any warning. Or else why it has stopped.
std::string Import(std::string_view text, TablePlanner& planner, const MakeReader& make) {
  std::string lines;
  const auto emit = [&](Bytes record) {
    lines += LineOf(record);
    return Status();
  };
  TextBlock block = {.text = ByteBuffer(AsBytes(text)), .observes = true};
  const std::unique_ptr<TableReader> observer = make({});
  if (const Status fault = observer->Read(block, emit).fault; !fault.ok())
    return fault.error().message;
  // Evidence and plans cross between threads as bytes.
  TableEvidence evidence = observer->TakeEvidence();
  const Result<bool> added =
      planner.Add(Archive::Read<TableEvidence>(Archive::Write(evidence).bytes()), 0, 0);
  if (!added.ok()) return added.error().message;
  Decision decision = Must(planner.Decide());
  if (std::string error = RemarkOf(decision, Remark::kError); !error.empty()) return error;
  const auto plan = Archive::Read<TablePlan>(Archive::Write(decision.plan).bytes());
  block = {.text = ByteBuffer(AsBytes(text)), .encodes = true};
  const Status fault = make({plan.columns, plan.message})->Read(block, emit).fault;
  return fault.ok() ? lines + RemarkOf(decision, Remark::kWarning) : fault.error().message;
}

std::string Csv(const std::string& text, const ImportRules& rules = {},
                const CsvHeaderOptions& options = {}) {
  const Result<std::optional<CsvHeader>> found = ReadCsvHeader(text, true, options);
  if (!found.ok()) return found.error().message;
  const CsvHeader& header = **found;
  TablePlanner planner(rules);
  Must(planner.Add(EvidenceOfCsvHeader(header.names), 0, 0));
  return Import(text.substr(header.size), planner, [&](TextTable table) {
    return std::make_unique<CsvReader>(std::move(table), header.names, rules.selection,
                                       header.dialect, rules.has_decimal_comma);
  });
}

std::string FromJson(const std::string& text, const ImportRules& rules = {}) {
  TablePlanner planner(rules);
  return Import(text, planner, [&](TextTable table) {
    return std::make_unique<JsonReader>(std::move(table),
                                        JsonReadOptions{.selection = rules.selection});
  });
}

const std::string kOneAndTwo = "{\"a\":[1],\"b\":[2]}\n";

TEST(CsvHeader, FindsHowTheFileIsWritten) {
  for (const char* text : {"a,b\n1,2", "a;b\r\n1;2\r\n", "a\tb\n1\t2", "a|b|\n1|2|", "a, b\n1, 2",
                           "\n\"a\",b\n\n1,2", "sep=;\na;b\n1;2"})
    EXPECT_EQ(Csv(text), kOneAndTwo) << text;
  EXPECT_EQ(Csv(",'=b\n1,2"), "{\"=b\":[2],\"index\":[1]}\n");
  EXPECT_EQ(Csv(""), "");
  EXPECT_FALSE(Must(ReadCsvHeader("a,b\n1,2\n", false, {})).has_value());
  EXPECT_HAS(Csv("a,,b\n1,2,3"), "column 2 has no name");
  EXPECT_HAS(Csv("a,a\n1,2"), "two columns are named");
}

TEST(CsvHeader, AFirstRowOfValuesIsNotTakenForNames) {
  EXPECT_HAS(Csv("1.5,2\n3,4"), "--columns");
  EXPECT_EQ(Csv("1,2", {}, {.columns = Strings{"a", "b"}}), kOneAndTwo);
  EXPECT_EQ(Csv("1.5,2\n3,4", {}, {.is_confirmed = true}), "{\"1.5\":[3],\"2\":[4]}\n");
}

TEST(RuleOnValues, WholeNumbersNeverChange) {
  EXPECT_EQ(Csv("x\n16777217.0\nNaN\n2"), "{\"x\":[16777217]}\n{}\n{\"x\":[2]}\n");
  EXPECT_EQ(FromJson(R"({"x":9007199254740993.0})"), "{\"x\":[9007199254740993]}\n");
  EXPECT_HAS(Csv("x\n0.5\n16777217"), "16777217 in \"x\" would change");
}

TEST(RuleOnValues, OnlyAMeasurementIsRounded) {
  const std::string text = "x\n0.123456789";
  EXPECT_EQ(Csv(text), "{\"x\":[0.12345679]}\n");
  EXPECT_HAS(Csv(text, {.keys = {"x"}}), "it is a key");
  EXPECT_HAS(Csv(text, {.is_exact = true}), "on the way");
  EXPECT_HAS(Csv(text, {.schema = Must(ParseRowSchema("x decimal(10,9)"))}), "it is a decimal");
  EXPECT_EQ(Csv("x\n0.1", {.is_exact = true}), "{\"x\":[0.1]}\n");
  EXPECT_EQ(Csv("x\n1.10", {.casts = {{"x", Kind::kBytes}}}), "{\"x\":[\"1.10\"]}\n");
  for (const std::string lost : {"1700000001.5", "1.5e39", "1.5e-50", "1.5e999"})
    EXPECT_HAS(Csv("x\n0.5\n" + lost), "would change as a 32-bit float");
}

TEST(RuleOnValues, WhatMayBeACodeIsText) {
  EXPECT_HAS(Csv("x\n12E3"), "{\"x\":[\"12E3\"]}\n12E3 may be a code");
  EXPECT_HAS(Csv("x\n1\n2\nthree"), "\"three\" is not a plain number");
  EXPECT_HAS(Csv("x;y\n1,5;2"), "--decimal-comma");
}

TEST(RuleOnValues, AKeyOfASplitKeepsItsKind) {
  const ImportRules rules = {.split_keys = {"x"}};
  EXPECT_EQ(Csv("x\n1\n7.0", rules), "{\"x\":[1]}\n{\"x\":[7]}\n");
  for (const std::string odd : {"007", "7.5", "seven"})
    EXPECT_HAS(Csv("x\n1\n2\n" + odd, rules), "would move every key");
}

TEST(TextImport, StopsWhereAColumnOrAQuoteIsAmbiguous) {
  EXPECT_HAS(FromJson(R"({"x":1} {"x":"a"})"), "\"x\" is text, but a number in ");
  EXPECT_HAS(FromJson(R"({"x":{"a":1}} {"x":2})"), "is a plain value, but an object");
  EXPECT_HAS(Csv("a\tb\n1\t\"x\n2\ty\"\n"), "--no-quoting");
  EXPECT_HAS(FromJson(R"({"a":1,"b":2,"c":3})", {.limits = {.max_feature_names = 2}}),
             "maxFeatureNames");
}

TEST(TextImport, ANameStandsForTheMembersUnderIt) {
  const std::string row = R"({"a":1,"m":{"b":2,"c":[[[3]]]}})";
  EXPECT_HAS(FromJson(row), "no feature can hold");
  EXPECT_EQ(FromJson(row, {.selection = {std::nullopt, Strings{"m"}, {}}}), "{\"a\":[1]}\n");
  EXPECT_EQ(FromJson(row, {.selection = {Strings{"m"}, Strings{"m/c"}, {}}}), "{\"m/b\":[2]}\n");
  EXPECT_EQ(FromJson(row, {.selection = {Strings{"a"}, {}, Strings{"m/b"}}}),
            "{\"a\":[1],\"m/b\":[2]}\n");
}

}  // namespace
}  // namespace tensorwire::testing
