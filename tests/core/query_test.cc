// Expressions, numbers, hashes and edits. tests/package/expressions.test.js adds random
// expressions.

#include "support.h"
#include "tensorwire/pipeline/edit_stage.h"
#include "tensorwire/pipeline/frame_collector.h"
#include "tensorwire/pipeline/payload_sinks.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {
namespace {

const std::string kRecord =
    Example({{"id", IntsFeature({(int64_t{1} << 53) + 1})},
             {"image/class.label", IntsFeature({3, -1, 4})},
             {"odd name", FloatsFeature({0.1F})},
             {"x", FloatsFeature({1, NAN, 3})},
             {"text", BytesFeature({"hot dog", "é\n"})},
             {"price", BytesFeature({" 1.50", "n/a"})},
             {"len", IntsFeature({})},
             {"none", ""}}) +
    FeatureLists({{"s", Steps({IntsFeature({1, 2}), "", IntsFeature({5})})}});

// "true", "false", or the message of any failure, the one at the end of the read included.
std::string Outcome(std::string_view where, const Limits& limits = {}) {
  Result<Expression> expression = ParseExpression(where, limits);
  if (!expression.ok()) return MessageOf(expression);
  PipelineTo<PayloadCollector> pipeline({.where = *expression});
  if (const Status status = Feed(pipeline, {kRecord}); !status.ok()) return MessageOf(status);
  const Status status = CheckKindsSeen(*expression, pipeline.filter()->kinds_seen());
  return !status.ok() ? MessageOf(status) : pipeline->Finish().length == 1 ? "true" : "false";
}

TEST(Expressions, EachFormHoldsWhereItShould) {
  for (const char* where :
       {"id = 9007199254740993",
        "id > 9007199254740992.5",
        "id < 1e30 AND id > -1e30",
        "`odd name` == 0.1",
        "image/class.label in [4, 'a',]",
        "image/class.label not in (0, 9)",
        "image/class.label[-1] = 4",
        "0 < image/class.label[0] <= 3",
        "x <> 2",
        "isnan(x)",
        "any(x != 1)",
        "x between 2 and 3",
        "x not between 4 and 5",
        "image/class.label > x",
        "contains(text, 'dog') && startswith(text, \"hot\") & endswith(text, '\\u00e9\\n')",
        "text > 'hot' or false = true",
        "text in ('\\xc3\\xa9\\n')",
        "size(text) = 3",
        "number(price) = 1.5",
        "number(id) > +0",
        "len is null and none is null and absent is null",
        "len(len) = 0",
        "len(s) = 3 and s = 5 and s[0][1] = 2 and len(s[0]) = 2",
        "s[1] is null",
        "all(s > 0 and s < 6)",
        "~(x is null) | !(id = 1)",
        "'it''s' = \"it's\""}) {
    EXPECT_EQ(Outcome(where), "true") << where;
    EXPECT_EQ(Outcome(StrCat("not (", where, ")")), "false") << where;
  }
}

TEST(Expressions, AnyOtherTestOfANullIsFalse) {
  for (const char* where : {"absent != 1", "none not in (1)", "len < 1", "all(len > 0)",
                            "len(absent) = 0", "x[3] > 0", "x[0][0] > 0", "s[9][0] > 0"}) {
    EXPECT_EQ(Outcome(where), "false") << where;
  }
}

TEST(Expressions, NotEqualAndAllAskOfEveryValue) {
  for (const char* where :
       {"x != 1", "all(x >= 1)", "all(number(price) > 0)", "id = 9007199254740992"})
    EXPECT_EQ(Outcome(where), "false") << where;
}

TEST(Expressions, AMistakeHasItsColumnAndCause) {
  for (const auto& [where, expected] : Entries{
           {"", "1: expected a name, a number or a string, but it ends"},
           {"é > ", "5: expected a name, a number or a string, but it ends"},
           {"x", "2: expected a comparison"},
           {"x + > 2", "5: expected a name, a number or a string"},
           {"x = null", "5: expected a name, a number or a string, not \"null\"; to test for that"},
           {"(x = 1", "7: expected \")\""},
           {"x = 1 y = 2", "7: expected \"and\", \"or\" or the end"},
           {"x = 'a", "5: this quote is never closed"},
           {"x = '\\q'", "6: an escape is one of"},
           {"x = “a”", "5: use straight quotes"},
           {"a:b = 1", "2: \":\" has no meaning here"},
           {"2d = 1", "1: \"2d\" is not a number"},
           {"lower(x) = 'a'", "1: \"lower\" is not a function"},
           {"x[0.5] = 1", "3: an index is a whole number"},
           {"x not 1", "7: expected \"in\" or \"between\""},
           {"contains(x, 1)", "13: the text to find goes in quotes"},
           {"all(x = 1 or x = 2)", "1: all() and any() take a comparison"},
           {"\xFF", "1: it is not UTF-8"}}) {
    EXPECT_TRUE(Outcome(where).starts_with("in the expression, at column " + expected))
        << Outcome(where);
  }
}

TEST(Expressions, DepthIsLimitedAndLengthIsNot) {
  const auto nested = [](size_t depth) {
    return std::string(depth, '(') + "id > 0" + std::string(depth, ')');
  };
  EXPECT_EQ(Outcome(nested(63)), "true");
  for (const std::string& where : {nested(64), nested(100'000), std::string(100'000, '!')})
    EXPECT_TRUE(Outcome(where).ends_with("the limit maxDepth of 64"));
  std::string chain = "id > 0";
  for (int i = 0; i < 20'000; ++i) chain += " and id > 0";
  EXPECT_EQ(Outcome(chain), "true");
}

TEST(Expressions, ATestThatNoRecordCouldPassIsAnError) {
  for (const auto& [where, expected] : Entries{{"price > 1", "put number() around it"},
                                               {"isnan(text)", "put number() around it"},
                                               {"id > 0 or id in ('1')", "leave out the quotes"},
                                               {"contains(x, 'a')", "is tested as text"},
                                               {"size(x) > 0", "size() is for bytes"},
                                               {"len(x) = '3'", "tested here as text"},
                                               {"s[0] < x", "cannot be taken pair by pair"}}) {
    EXPECT_NE(Outcome(where).find(expected), std::string::npos) << Outcome(where);
  }
}

TEST(Numbers, TextIsReadExactly) {
  const auto floor = [](const char* text) { return ParseNumber(text)->floor; };
  EXPECT_EQ(floor("-9223372036854775808"), INT64_MIN);
  EXPECT_EQ(floor("9.223372036854775807e18"), INT64_MAX);
  EXPECT_EQ(std::tuple(floor("-0.5"), floor("1200e-2"), floor("0e99999999999")),
            std::tuple(-1, 12, 0));
  for (const char* text :
       {"9223372036854775808", "-9223372036854775808.5", "1e400", "-inf", "NaN", "1e-400"})
    EXPECT_FALSE(ParseNumber(text)->is_integer()) << text;
  for (const char* text : {"", " ", "-", "--1", "1e", "1,5", "0x10", "nan(1)", "1 2"})
    EXPECT_FALSE(ParseNumber(text)) << text;
}

RecordKeys KeysOf(const std::string& record, const FrameOptions& options) {
  PipelineTo<FrameCollector> pipeline({.payload = Payload::kSequenceExample}, options);
  EXPECT_EQ(MessageOf(Feed(pipeline, {record})), "ok");
  return pipeline->Finish().keys.as<RecordKeys>()[0];
}

TEST(Hashes, SpellingsOfOneContentAreAlikeAndAllElseDiffers) {
  const auto a = [](const std::string& feature) { return Example({{"a", feature}}); };
  const std::vector<Strings> contents = {
      {"", Example({}), Example({}) + FeatureLists({})},
      {a("")},
      {a(IntsFeature({}))},
      {a(FloatsFeature({}))},
      {a(IntsFeature({1})), a(FromHex("1a04 0a028100")), a(FromHex("1a02 0801")),
       a(IntsFeature({1})) + FromHex("1801")},
      {a(IntsFeature({-1})), a(FromHex("1a0c 0a0a ffffffffffffffffff7f"))},
      {a(FloatsFeature({0}))},
      {a(FloatsFeature({-0.0F}))},
      {a(FloatsFeature({NAN})), a(FromHex("1206 0a04 0100c0ff"))},
      {a(BytesFeature({"ab"})), a(FromHex("0a05 0a8200 6162"))},
      {a(BytesFeature({"a", "b"}))},
      {Example({{"b", IntsFeature({1})}})},
      {Example({{"a", IntsFeature({1})}, {"b", IntsFeature({2})}}),
       Example({{"b", IntsFeature({2})}, {"a", IntsFeature({1})}})},
      {Example({{"a", IntsFeature({2})}, {"b", IntsFeature({1})}})},
      {FeatureLists({{"a", Steps({IntsFeature({1})})}})},
      {FeatureLists({{"a", Steps({IntsFeature({1}), IntsFeature({})})}})},
      {FeatureLists({{"a", Steps({IntsFeature({}), IntsFeature({1})})}})}};
  std::vector<Hash128> seen;
  for (const Strings& spellings : contents) {
    const Hash128 hash = KeysOf(spellings[0], {.identity = Strings()}).identity;
    for (const std::string& other : spellings)
      EXPECT_TRUE(KeysOf(other, {.identity = Strings()}).identity == hash) << seen.size();
    EXPECT_EQ(std::count(seen.begin(), seen.end(), hash), 0) << seen.size();
    seen.push_back(hash);
  }
}

TEST(Hashes, AGroupDependsOnItsValuesAndTheSeedAlone) {
  const auto group = [](const std::string& record, const char* name, uint64_t seed) {
    return KeysOf(record, {.group = {name}, .group_seed = seed}).group;
  };
  const std::string other = Example({{"user", IntsFeature({3, -1, 4})}});
  EXPECT_EQ(group(kRecord, "image/class.label", 1), group(other, "user", 1));
  EXPECT_NE(group(other, "user", 1), group(other, "user", 2));
  EXPECT_EQ(group(kRecord, "len", 1), group(kRecord, "absent", 1));
}

// The frames, or the failure.
std::string Edited(const Strings& records, const Edits& edits,
                   std::optional<Payload> payload = {}) {
  PipelineTo<FrameCollector> pipeline({.payload = payload}, FrameOptions{.edits = edits});
  const Status status = Feed(pipeline, records);
  return status.ok() ? TextOf(pipeline->Finish().frames.values) : status.error().message;
}

TEST(Edits, LeaveEveryOtherByteAsItWas) {
  const std::string unpacked = FromHex("1a04 0801 0802");
  const std::string unknown = FromHex("1807");
  const std::string large = BytesFeature({std::string(200, 'x')});
  const std::string lists = FeatureLists({{"s", Steps({FloatsFeature({}), ""})}, {"gone", ""}});
  const std::string record =
      Example({{"z", unpacked}, {"gone", large}, {"e", FloatsFeature({})}}) + lists + unknown;
  const std::string name(150, 'n');
  EXPECT_EQ(Edited({record}, {.drop = {"gone"}, .rename = {{"z", "e"}, {"e", name}, {"s", "t"}}},
                   Payload::kSequenceExample),
            Frames({Example({{"e", unpacked}, {name, FloatsFeature({})}}) +
                    FeatureLists({{"t", Steps({FloatsFeature({}), ""})}}) + unknown}));
  EXPECT_EQ(Edited({record}, {.keep = Strings{"gone"}}, Payload::kSequenceExample),
            Frames({Example({{"gone", large}}) + FeatureLists({{"gone", ""}}) + unknown}));
}

TEST(Edits, CastsKeepEveryValueOrFail) {
  const auto cast = [](const std::string& feature, Kind kind) {
    return Edited({Example({{"a", feature}})}, {.cast = {{"a", kind}}});
  };
  const auto a = [](const std::string& feature) { return Frames({Example({{"a", feature}})}); };
  EXPECT_EQ(cast(IntsFeature({-2}), Kind::kFloat), a(FloatsFeature({-2})));
  EXPECT_EQ(cast(FloatsFeature({0.1F, 2}), Kind::kBytes), a(BytesFeature({"0.1", "2.0"})));
  EXPECT_EQ(cast(BytesFeature({"9007199254740993", "2.0"}), Kind::kInt64),
            a(IntsFeature({9007199254740993, 2})));
  EXPECT_EQ(cast(IntsFeature({}), Kind::kBytes), a(BytesFeature({})));
  EXPECT_EQ(cast("", Kind::kFloat), a(""));
  EXPECT_EQ(cast(FloatsFeature({2.5}), Kind::kInt64),
            "\"a\" cannot be cast to int64: 2.5 is not a whole number of 64 bits");
  EXPECT_EQ(cast(BytesFeature({"x"}), Kind::kFloat),
            "\"a\" cannot be cast to float: \"x\" is not a number");
  EXPECT_EQ(Edited({Example({}) + FeatureLists({{"a", Steps({IntsFeature({1}), ""})}})},
                   {.cast = {{"a", Kind::kFloat}}}),
            Frames({Example({}) + FeatureLists({{"a", Steps({FloatsFeature({1}), ""})}})}));
}

TEST(Edits, AStageMakesThemBeforeAnotherSink) {
  auto printer = std::make_unique<JsonLinesPrinter>();
  JsonLinesPrinter& lines = *printer;
  Pipeline pipeline({},
                    std::make_unique<EditStage>(Edits{.drop = {"b"}, .cast = {{"a", Kind::kFloat}}},
                                                ParseOptions{}, std::move(printer)));
  ASSERT_OK(Feed(pipeline, {Example({{"a", IntsFeature({16777217})}, {"b", IntsFeature({1})}})}));
  EXPECT_EQ(TextOf(lines.Finish()), "{\"a\":[16777216.0]}\n");
}

TEST(Edits, WhatCannotBeEditedIsRefused) {
  EXPECT_EQ(Edited({kRecord}, {.rename = {{"id", "x"}}}),
            "two features would be named \"x\"; drop or rename the other one");
  EXPECT_EQ(Edited({"plain text"}, {.drop = {"a"}}),
            "the records are not Examples, so they have no features to select");
  PipelineTo<FrameCollector> pipeline({.payload = Payload::kExample},
                                      FrameOptions{.edits = Edits()});
  EXPECT_EQ(Feed(pipeline, {kRecord + FromHex("1b1c")}).error().code, Code::kMismatch);
  EXPECT_EQ(pipeline->Finish().frames.values.size(), 0);
}

}  // namespace
}  // namespace tensorwire::testing
