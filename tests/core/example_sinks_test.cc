// What is made of parsed Examples: columns, tapes, JSON and summaries.

#include "support.h"
#include "tensorwire/columns/batch_encoder.h"
#include "tensorwire/columns/column_builder.h"
#include "tensorwire/example/example_tape.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/stats/summarizer.h"
#include "tensorwire/text/csv_printer.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {
namespace {

// Feature "a": absent, with no kind, empty, and [7].
const Strings kFourStates = {"", FromHex("0a070a050a01611200"), FromHex("0a090a070a016112021a00"),
                             Example({{"a", IntsFeature({7})}})};
const std::string kSequence =
    Example({{"id", BytesFeature({"x"})}}) +
    FeatureLists({{"s", Steps({FloatsFeature({1.5, 2}), "", FloatsFeature({})})}});

std::string Json(const Strings& records, const JsonOptions& options = {}) {
  PipelineTo<JsonLinesPrinter> printer({}, options);
  const Status status = Feed(printer, records);
  return TextOf(printer->Finish()) + (status.ok() ? "" : status.error().message);
}

Summary Summarize(const Strings& records) {
  PipelineTo<Summarizer> summarizer;
  EXPECT_EQ(MessageOf(Feed(summarizer, records)), "ok");
  return summarizer->summary();
}

TEST(Columns, AbsentAndKindlessAreNullAndEmptyIsEmpty) {
  PipelineTo<ColumnBuilder> decoder;
  ASSERT_OK(Feed(decoder, kFourStates));
  EXPECT_EQ(Show(decoder->Finish().features), "[{a:null},{a:null},{a:[]},{a:[7]}]");
}

TEST(Columns, FeatureListsAreListsOfSteps) {
  PipelineTo<ColumnBuilder> decoder;
  ASSERT_OK(Feed(decoder, {"", kSequence, FeatureLists({{"s", ""}})}));
  const Batch batch = decoder->Finish();
  EXPECT_EQ(Show(batch.features), "[{id:null},{id:['x']},{id:null}]");
  EXPECT_EQ(Show(batch.feature_lists), "[{s:null},{s:[[1.5,2],null,[]]},{s:[]}]");
}

TEST(Columns, ASecondKindIsRefusedAcrossBatchesAndLeavesNoHalfRow) {
  PipelineTo<ColumnBuilder> decoder;
  ASSERT_OK(Feed(decoder, {Example({{"b", IntsFeature({1})}})}));
  decoder->Finish();
  const Status status =
      Feed(decoder, {Example({{"a", IntsFeature({2})}}),
                     Example({{"a", IntsFeature({3})}, {"b", FloatsFeature({4})}})});
  EXPECT_EQ(MessageOf(status),
            "feature \"b\" is float here but was int64 before, and a column has one kind");
  EXPECT_EQ(Show(decoder->Finish().features), "[{a:[2]}]");
}

TEST(Columns, ASelectedNameIsAlwaysThere) {
  PipelineTo<ColumnBuilder> decoder({.features = Strings{"z", "a"}});
  ASSERT_OK(Feed(decoder, {Example({{"a", IntsFeature({1})}, {"b", IntsFeature({2})}})}));
  EXPECT_EQ(Show(decoder->Finish().features), "[{a:[1],z:null}]");
}

TEST(Columns, ABatchIsFullByBytesAsWellAsRows) {
  PipelineTo<ColumnBuilder> decoder({}, BatchSize{.rows = 100, .bytes = 1500});
  const Strings record = {Example({{"a", BytesFeature({std::string(1000, 'x')})}})};
  ASSERT_OK(Feed(decoder, record));
  EXPECT_FALSE(decoder.Full());
  ASSERT_OK(Feed(decoder, record));
  EXPECT_TRUE(decoder.Full());
}

TEST(Columns, ABatchEncodesToTheRecordsThatItCameFrom) {
  const Strings records = {
      kSequence, Example({{"a", IntsFeature({})}, {"b", FloatsFeature({1})}}) + FeatureLists({})};
  PipelineTo<ColumnBuilder> decoder;
  ASSERT_OK(Feed(decoder, records));
  const Array encoded = Must(EncodeBatch(decoder->Finish(), Message::kSequenceExample));
  EXPECT_EQ(TextOf(encoded.values), records[0] + records[1]);
}

TEST(Csv, QuotesWhatNeedsItAndGuardsFormulas) {
  PipelineTo<CsvPrinter> printer(
      {},
      Must(ParseRowSchema("`=a` STRING, b BINARY, t BOOLEAN, x ARRAY<FLOAT>, w ARRAY<STRING>, s "
                          "ARRAY<ARRAY<FLOAT>>")),
      ',');
  printer->AddHeader();
  ASSERT_OK(Feed(printer, {Example({{"=a", BytesFeature({"-\"1\";"})},
                                    {"b", BytesFeature({"\xFF"})},
                                    {"t", IntsFeature({1})}}),
                           Example({{"=a", BytesFeature({""})},
                                    {"x", FloatsFeature({1, 1e-7F, 1e-6F, NAN})},
                                    {"w", BytesFeature({"\b"})}}),
                           kSequence, kFourStates[0]}));
  EXPECT_EQ(TextOf(printer->Finish().text), R"('=a,b,t,x,w,s
"'-""1"";","{""base64"":""/w==""}",true,,,
"",,,"[1.0,1e-7,0.000001,""NaN""]","[""\b""]",
,,,,,"[[1.5,2.0],[],[]]"
#N/A,,,,,
)");
}

TEST(Tape, KeepsEveryStateApartAndNeverDropsFeatureLists) {
  PipelineTo<TapeDecoder> decoder({}, false);
  ASSERT_OK(Feed(decoder, kFourStates));
  EXPECT_EQ(Feed(decoder, {kSequence}).error().feature, "s");
  const Tape tape = decoder->Finish();
  EXPECT_EQ(Show(tape.words), "[0,0,1,0,0,0,0,1,0,3,0,0,1,0,3,1,0]");
  EXPECT_EQ(Show(tape.int64s), "[7]");
}

TEST(JsonLines, TheFormForPeopleShowsListsTextAndEveryDigit) {
  EXPECT_EQ(Json({Example({{"n", IntsFeature({-6519408338692630574})},
                           {"b", BytesFeature({"é", FromHex("8394a4ff00")})}})}),
            R"({"b":["é",{"base64":"g5Sk/wA="}],"n":[-6519408338692630574]})"
            "\n");
  EXPECT_EQ(Json({kSequence}),
            R"({"context":{"id":["x"]},"featureLists":{"s":[[1.5,2.0],null,[]]}})"
            "\n");
}

TEST(JsonLines, ProtoJsonKeepsEveryStateApart) {
  EXPECT_EQ(Json(kFourStates, {.proto_json = true}), R"({"features":{}}
{"features":{"feature":{"a":{}}}}
{"features":{"feature":{"a":{"int64List":{}}}}}
{"features":{"feature":{"a":{"int64List":{"value":["7"]}}}}}
)");
}

TEST(JsonLines, AbbreviationSaysWhatItLeftOut) {
  EXPECT_EQ(Json({Example({{"a", IntsFeature(Int64s(20, 1))}})}, {.abbreviate = true}),
            R"({"a":[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,"… 4 more"]})"
            "\n");
}

TEST(JsonLines, OtherPayloadsAreATreeTextOrBytes) {
  EXPECT_EQ(
      Json({FromHex("09 000000000000f83f 1001 1002 2505000000") + Field(5, Field(1, "loss"))}),
      R"({"1":[1.5],"2":[1,2],"4":[{"fixed32":5}],"5":[{"1":["loss"]}]})"
      "\n");
  EXPECT_EQ(Json({"hi there", ""}), "\"hi there\"\n\"\"\n");
  EXPECT_EQ(Json({FromHex("ff00")}), "{\"base64\":\"/wA=\"}\n");
}

TEST(JsonLines, ATreeStopsAtTheLimitOnDepth) {
  std::string message = FromHex("0801");
  for (int depth = 1; depth < 64; ++depth) message = Field(3, message);
  EXPECT_TRUE(Json({message}).ends_with("]}\n"));
  EXPECT_EQ(Json({Field(3, message)}), "messages nest more deeply than the limit maxDepth of 64");
}

TEST(JsonLines, AStrayRecordAmongExamplesIsAnError) {
  EXPECT_EQ(Json({kFourStates[3], "\xFF", kFourStates[3]}),
            "{\"a\":[7]}\nError parsing message with type 'tensorflow.Example'");
}

TEST(Summary, CountsEachState) {
  const Summary summary = Summarize(kFourStates);
  ASSERT_EQ(summary.features.size(), 1);
  const FeatureSummary& a = summary.features[0];
  EXPECT_EQ(a.kind(), Kind::kInt64);
  EXPECT_EQ(std::tuple(summary.records, a.present, a.use(Kind::kNone).count, a.empty),
            std::tuple(4, 3, 1, 1));
  EXPECT_EQ(std::tuple(a.length.min, a.length.max, a.int64s.min, a.bytes),
            std::tuple(0, 1, 7, 7 + 9 + 12));
}

TEST(Summary, MergingKeepsRangesConflictsAndTheWiderPayload) {
  Summary summary = Summarize({Example({{"id", IntsFeature({5})}, {"z", FloatsFeature({-1})}})});
  ASSERT_OK(summary.Merge(Summarize({Example({{"a", ""}, {"id", IntsFeature({-3})}}), kSequence})));
  EXPECT_EQ(summary.payload, Payload::kSequenceExample);
  ASSERT_EQ(summary.features.size(), 3);
  const FeatureSummary& id = summary.features[1];
  EXPECT_EQ(std::tuple(id.name, id.present, id.int64s.min, id.int64s.max),
            std::tuple("id", 3, -3, 5));
  EXPECT_EQ(std::tuple(id.use(Kind::kBytes).count, id.use(Kind::kBytes).first.record),
            std::tuple(1, 1));
  EXPECT_EQ(summary.feature_lists[0].steps.max, 3);
}

}  // namespace
}  // namespace tensorwire::testing
