#include <cmath>

#include "arrow_node.h"
#include "importing.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/record/frame.h"
#include "tensorwire/table/arrow_encoder.h"
#include "tensorwire/table/table_builder.h"

namespace tensorwire::testing {
namespace {

using Mode = ArrowEncoding::Mode;

template <typename T>
ArrowNode Numbers(const std::string& format, const std::vector<T>& values,
                  std::string validity = "") {
  return {format, "x", static_cast<int64_t>(values.size()), {std::move(validity), Raw(values)}};
}

ArrowNode Texts(const Strings& values, const std::string& format = "u") {
  std::vector<int32_t> offsets = {0};
  std::string all;
  for (const std::string& value : values) offsets.push_back((all += value).size());
  return {format, "x", static_cast<int64_t>(values.size()), {"", Raw(offsets), all}};
}

ArrowNode Lists(const std::vector<int32_t>& offsets, ArrowNode items, std::string validity = "") {
  return {"+l",
          "x",
          static_cast<int64_t>(offsets.size() - 1),
          {std::move(validity), Raw(offsets)},
          {std::move(items)}};
}

ArrowNode Named(const std::string& name, ArrowNode node) {
  node.name = name;
  return node;
}

ArrowNode Struct(std::vector<ArrowNode> fields) {
  return {"+s", "x", fields[0].length, {""}, fields};
}

// The records of a table as lines, and then why it has stopped, if it has.
std::string ImportTable(const ArrowNode& table, const ImportRules& rules = {},
                        ArrowEncoding encoding = {}) {
  const ArrowStructs structs(table);
  const auto open = [&] { return ArrowTable::Of(structs.schema(), table.length, rules.limits); };
  if (!open().ok()) return open().error().message;
  TablePlanner planner(rules);
  Must(planner.Add(open()->Evidence(), 0, 0));
  Must(planner.Add(EvidenceOfFolders(encoding.constants), 0, 0));
  const auto pass = [&](const ArrowEncoding& own) {
    ArrowEncoder encoder(Must(open()), own, CopyFromString);
    std::string lines;
    for (encoder.Begin(structs.array(), 0); !encoder.done();) {
      const Result<Array> records = encoder.Next();
      if (!records.ok())
        return StrCat(lines, "row ", *records.error().record, ": ", records.error().message);
      Must(planner.Add(encoder.TakeEvidence(), 0, 0));
      for (size_t i = 0; i < records->length; ++i) lines += LineOf(PayloadOf(records->BytesAt(i)));
    }
    return lines;
  };
  const auto refusal = [&] { return RemarkOf(Must(planner.Decide()), Remark::kError); };
  if (encoding.mode != Mode::kFeatures) return pass(encoding);
  pass({.mode = Mode::kObserve, .plan = Must(planner.Decide()).undecided});
  if (!refusal().empty()) return refusal();
  encoding.plan = Must(planner.Decide()).plan;
  const std::string lines = pass(encoding);
  return refusal().empty() ? lines : refusal();
}

std::string Import(const ArrowNode& column, const ImportRules& rules = {},
                   bool fills_nulls = false) {
  return ImportTable(Struct({column}), rules, {.fills_nulls = fills_nulls});
}

// A line for each of the values of "x". An empty one is absent.
std::string Rows(const Strings& values) {
  std::string lines;
  for (const std::string& value : values)
    lines += value.empty() ? "{}\n" : "{\"x\":[" + value + "]}\n";
  return lines;
}

ImportRules CastTo(Kind kind) { return {.casts = {{"x", kind}}}; }

TEST(ArrowImport, IntegersOfEveryWidthKeepTheirValues) {
  EXPECT_EQ(Import(Numbers<int8_t>("c", {-128, 5}, "\1")), Rows({"-128", ""}));
  EXPECT_EQ(Import(Numbers<uint8_t>("C", {255})), Rows({"255"}));
  EXPECT_EQ(Import(Numbers<int16_t>("s", {-32768})), Rows({"-32768"}));
  EXPECT_EQ(Import(Numbers<uint16_t>("S", {65535})), Rows({"65535"}));
  EXPECT_EQ(Import(Numbers<uint32_t>("I", {4294967295})), Rows({"4294967295"}));
  EXPECT_EQ(Import({"b", "x", 3, {"", "\x40\x01"}, {}, false, 6}), Rows({"1", "0", "1"}));
  const ArrowNode huge = Numbers<uint64_t>("L", {1, UINT64_MAX});
  EXPECT_HAS(Import(huge), Rows({"1"}) + "row 1: \"x\" has 18446744073709551615");
  EXPECT_EQ(Import(huge, CastTo(Kind::kBytes)), Rows({"\"1\"", "\"18446744073709551615\""}));
}

TEST(ArrowImport, DoublesFollowTheRuleOnValues) {
  EXPECT_EQ(Import(Numbers<uint16_t>("e", {0x3E00})), Rows({"1.5"}));
  EXPECT_EQ(Import(Numbers<double>("g", {1, 0.123456789})), Rows({"1.0", "0.12345679"}));
  EXPECT_EQ(Import(Numbers<double>("g", {16777217, NAN, 2})), Rows({"16777217", "", "2"}));
  for (const double lost : {16777217.5, 1e39, 1e-50})
    EXPECT_HAS(Import(Numbers<double>("g", {0.5, lost})), "would change as a 32-bit float");
  const ArrowNode fine = Numbers<double>("g", {0.123456789});
  EXPECT_HAS(Import(fine, {.keys = {"x"}}), "it is a key");
  EXPECT_HAS(Import(fine, {.is_exact = true}), "on the way");
  EXPECT_EQ(Import(fine, CastTo(Kind::kBytes)), Rows({"\"0.123456789\""}));
  EXPECT_HAS(Import(fine, CastTo(Kind::kInt64)), "not a whole number");
  EXPECT_EQ(Import(Numbers<double>("g", {16777217.5}), CastTo(Kind::kFloat)), Rows({"16777218.0"}));
  EXPECT_EQ(Import(Numbers<double>("g", {16777217, 0.5}),
                   {.casts = {{"x", Kind::kInt64}}, .filtered = {"x"}}),
            Rows({"16777217", "0.5"}));
}

TEST(ArrowImport, DecimalsKeepTheirDigitsOrStop) {
  const auto decimal = [](int64_t digits) {
    return ArrowNode{"d:12,2", "x", 1, {"", Raw<int64_t>({digits, digits < 0 ? -1 : 0})}};
  };
  EXPECT_EQ(Import(decimal(-5)), Rows({"-0.05"}));
  EXPECT_HAS(Import(decimal(19999999)), "199999.99 in \"x\" would change");
  EXPECT_EQ(Import(decimal(19999999), CastTo(Kind::kBytes)), Rows({"\"199999.99\""}));
  EXPECT_EQ(Import(decimal(1677721700)), Rows({"16777217"}));
  EXPECT_EQ(Import(Numbers<int32_t>("d:5,-2,32", {7}), CastTo(Kind::kInt64)), Rows({"700"}));
  EXPECT_HAS(Import(Numbers<int32_t>("d:5", {7})), "is not valid");
}

TEST(ArrowImport, TimesHaveOneUnit) {
  EXPECT_EQ(Import(Numbers<int64_t>("tss:UTC", {-2})), Rows({"-2000000"}));
  EXPECT_EQ(Import(Numbers<int32_t>("ttm", {3})), Rows({"3000"}));
  EXPECT_EQ(Import(Numbers<int64_t>("tdm", {86'400'000})), Rows({"1"}));
  EXPECT_EQ(Import(Numbers<int64_t>("tDm", {5})), Rows({"5"}));
  EXPECT_HAS(Import(Numbers<int64_t>("tss:", {INT64_MAX})), "out of the range");
  const ArrowNode nanoseconds = Numbers<int64_t>("tsn:", {1000, 1001});
  EXPECT_HAS(Import(nanoseconds), Rows({"1"}) + "row 1: \"x\" has a part of a microsecond");
  EXPECT_EQ(Import(nanoseconds, CastTo(Kind::kInt64)), Rows({"1000", "1001"}));
  // One day and two microseconds after the Julian day of 1970.
  EXPECT_EQ(Import({.format = "w:12",
                    .name = "x",
                    .length = 1,
                    .buffers = {"", Raw<int64_t>({2000}) + Raw<int32_t>({2'440'589})},
                    .metadata = ArrowMetadata("ARROW:extension:name", "tensorwire.int96")}),
            Rows({"86400000002"}));
}

TEST(ArrowImport, StringsInEveryLayout) {
  EXPECT_EQ(Import(Texts({"a", ""})), Rows({"\"a\"", "\"\""}));
  EXPECT_EQ(Import({"U", "x", 1, {"", Raw<int64_t>({1, 3}), "abc"}}), Rows({"\"bc\""}));
  EXPECT_EQ(Import({"w:2", "x", 2, {"", "abcd"}}), Rows({"\"ab\"", "\"cd\""}));
  const std::string views = Raw<int32_t>({2}) + "hi" + std::string(10, '\0') + Raw<int32_t>({13}) +
                            "bcde" + Raw<int32_t>({0, 1});
  EXPECT_EQ(Import({"vu", "x", 2, {"", views, "abcdefghijklmn", Raw<int64_t>({14})}}),
            Rows({"\"hi\"", "\"bcdefghijklmn\""}));
  EXPECT_EQ(Import({"c", "x", 3, {"\5", Raw<int8_t>({1, 9, 0})}, {Texts({"a", "b"})}, true}),
            Rows({"\"b\"", "", "\"a\""}));
  EXPECT_EQ(Import({.format = "w:16",
                    .name = "x",
                    .length = 1,
                    .buffers = {"", FromHex("123e4567e89b12d3a456426614174000")},
                    .metadata = ArrowMetadata("ARROW:extension:name", "arrow.uuid")}),
            Rows({"\"123e4567-e89b-12d3-a456-426614174000\""}));
}

TEST(ArrowImport, ListsAndStructs) {
  const ArrowNode items = Numbers<int32_t>("i", {1, 2, 3, 4});
  EXPECT_EQ(Import(Lists({0, 1, 3, 4}, items, "\5")), Rows({"1", "", "4"}));
  EXPECT_EQ(Import({"+w:2", "x", 2, {""}, {items}}), Rows({"1,2", "3,4"}));
  EXPECT_EQ(Import(Lists({0, 2}, Lists({0, 1, 4}, items))),
            "{\"context\":{},\"featureLists\":{\"x\":[[1],[2,3,4]]}}\n");
  const ArrowNode pairs =
      Struct({Named("k", Texts({"a", "b"})), Named("v", Numbers<float>("f", {1, 2}, "\1"))});
  EXPECT_HAS(Import(Lists({0, 2}, pairs)), "\"x/v\" has a null inside a list");
  EXPECT_EQ(Import({"+m", "x", 1, {"", Raw<int32_t>({0, 2})}, {pairs}}, {}, true),
            "{\"x/key\":[\"a\",\"b\"],\"x/value\":[1.0,\"NaN\"]}\n");
  EXPECT_HAS(Import(Lists({0, 1}, Lists({0, 1}, Lists({0, 1}, items)))), "lists in lists in lists");
}

TEST(ArrowImport, OnlyAColumnThatIsWantedMustFit) {
  const ArrowNode table = Struct({Numbers<int8_t>("c", {7}), {"+ud:0", "odd", 1}});
  EXPECT_HAS(ImportTable(table), "\"odd\" has a union");
  EXPECT_EQ(ImportTable(table, {.selection = {std::nullopt, Strings{"odd"}, {}}}), Rows({"7"}));
  EXPECT_EQ(ImportTable(table, {.selection = {Strings{"x"}, {}, {}}}), Rows({"7"}));
  EXPECT_HAS(ImportTable(Struct({Texts({"a"}), Texts({"b"})})), "two columns of that name");
}

TEST(ArrowImport, AddsFoldersAndTheIndexOfPandas) {
  ArrowNode table = Struct({Numbers<int8_t>("c", {7, 8})});
  table.metadata = ArrowMetadata(
      "pandas",
      R"({"index_columns":[{"kind":"range","name":"id","start":10,"stop":14,"step":2}]})");
  EXPECT_EQ(ImportTable(table, {}, {.constants = {{"v", "1.10"}, {"w", "2.5"}, {"y", "2024"}}}),
            "{\"id\":[10],\"v\":[\"1.10\"],\"w\":[2.5],\"x\":[7],\"y\":[2024]}\n"
            "{\"id\":[12],\"v\":[\"1.10\"],\"w\":[2.5],\"x\":[8],\"y\":[2024]}\n");
}

TEST(ArrowImport, BuffersThatAreTooShortAreDamage) {
  const ArrowNode items = Numbers<int8_t>("c", {1});
  for (const ArrowNode& column :
       {ArrowNode{"i", "x", 2, {"", "abc"}}, Lists({0, 2}, items), Lists({1, 0}, items),
        ArrowNode{"c", "x", 1, {"", "\2"}, {Texts({"a"})}, true},
        ArrowNode{"vz", "x", 1, {"", Raw<int32_t>({13, 0, 1, 0}), "abcdefghijklm", "size"}}})
    EXPECT_HAS(Import(column), "it is damaged");
}

TEST(ArrowImport, WritesTheFieldsOfASchemaOrWholeRecords) {
  const auto as_rows = [](const ArrowNode& column, std::string_view ddl) {
    return ImportTable(Struct({column}), {},
                       {.mode = Mode::kRows, .schema = Must(ParseRowSchema(ddl))});
  };
  EXPECT_EQ(as_rows(Numbers<int32_t>("i", {1, 2}, "\2"), "x int"), Rows({"", "2"}));
  EXPECT_HAS(as_rows(Numbers<int32_t>("i", {1}), "y int"), "there is no column \"y\"");
  EXPECT_HAS(as_rows(Numbers<int32_t>("i", {1}), "x array<int>"), "another type");
  const ArrowNode sparse = Struct({Named("size", Numbers<int32_t>("i", {3})),
                                   Named("indices", Lists({0, 1}, Numbers<int32_t>("i", {1}))),
                                   Named("values", Lists({0, 1}, Numbers<double>("g", {2.5})))});
  EXPECT_EQ(as_rows(sparse, "x vector"), Rows({"0.0,2.5,0.0"}));
  const std::string record = Example({{"x", IntsFeature({4})}});
  EXPECT_EQ(ImportTable(Struct({Texts({record}, "z")}), {}, {.mode = Mode::kPayloads}),
            Rows({"4"}));
  EXPECT_HAS(ImportTable(Struct({Texts({"a"})}), {}, {.mode = Mode::kPayloads}),
             "of binary values");
}

TEST(TableBuilder, GivesEachFieldItsType) {
  auto sink = std::make_unique<TableBuilder>(
      Must(ParseRowSchema("i int, b boolean, d double, s string, l array<array<long>>")),
      Strings{"d"});
  TableBuilder& builder = *sink;
  Pipeline pipeline({}, std::move(sink));
  ASSERT_OK(Feed(
      pipeline,
      {Example({{"b", IntsFeature({1})}, {"d", FloatsFeature({0.1F})}, {"i", IntsFeature({-3})}}),
       Example({{"s", BytesFeature({"a"})}})}));
  const Array table = builder.FinishTable();
  EXPECT_EQ(table.children[0].values.as<int32_t>()[0], -3);
  EXPECT_FALSE(table.children[0].IsValid(1));
  EXPECT_EQ(table.children[1].dtype, DType::kBool);
  EXPECT_EQ(table.children[2].values.as<double>()[0], 0.1);
  EXPECT_EQ(AsText(table.children[3].BytesAt(1)), "a");
  EXPECT_EQ(Show(table.children[4]), "[null,null]");
}

}  // namespace
}  // namespace tensorwire::testing
