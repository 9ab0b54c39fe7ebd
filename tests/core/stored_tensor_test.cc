#include "support.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/stats/summarizer.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {
namespace {

// The int8 value -3 at index 1 of 4.
const Strings kTriple = {FromHex("0809 1208 12020801 12020801 5201 01"),
                         FromHex("0806 1204 12020801 2201 fd"),
                         FromHex("0809 1204 12020801 5201 04")};
const std::string kSparse = R"([{"dtype":"int8","denseShape":[4],"indices":[[1]],"values":[-3]}])";

std::string Decoded(const std::string& record) {
  PipelineTo<JsonLinesPrinter> printer({}, JsonOptions{.tensors = true});
  EXPECT_EQ(MessageOf(Feed(printer, {record})), "ok");
  const std::string line = TextOf(printer->Finish());
  return line.substr(0, line.size() - 1);
}

TEST(StoredTensors, AreFoundInBytesValuesAndAsWholeRecords) {
  const std::string wrapped = FromHex("0807 1204 12020803") + Field(8, kTriple[0]) +
                              Field(8, kTriple[1]) + Field(8, kTriple[2]);
  EXPECT_EQ(Decoded(Example({{"a", BytesFeature(kTriple)}})), "{\"a\":" + kSparse + "}");
  EXPECT_EQ(Decoded(Example({{"a", BytesFeature({wrapped})}})), "{\"a\":" + kSparse + "}");
  EXPECT_EQ(Decoded(wrapped), kSparse);
  EXPECT_EQ(Decoded(kTriple[0]), R"([{"dtype":"int64","shape":[1,1],"values":[[1]]}])");
}

TEST(StoredTensors, AreFoundInSiblingFeatures) {
  EXPECT_EQ(
      Decoded(Example({{"x_indices0", IntsFeature({2, 0})},
                       {"x_indices1", IntsFeature({1, 5})},
                       {"x_values", FloatsFeature({1, 0})}})),
      R"({"x":[{"dtype":"float32","denseShape":[3,6],"shapeInferred":true,"indices":[[2,1],[0,5]],"values":[1.0,0.0]}]})");
  EXPECT_EQ(Decoded(Example({{"x/idx", IntsFeature({2, 0})},
                             {"x/shape", IntsFeature({9, 9})},
                             {"x/val", BytesFeature({"v"})}})),
            R"({"x":[{"dtype":"string","denseShape":[9,9],"indices":[[2,0]],"values":["v"]}]})");
  EXPECT_EQ(
      Decoded(FeatureLists({{"x_sp_idx", Steps({IntsFeature({}), IntsFeature({3})})},
                            {"x_sp_val", Steps({"", IntsFeature({7})})}})),
      R"({"context":{},"featureLists":{"x_sp":[{"dtype":"int64","denseShape":[2,4],"shapeInferred":true,"indices":[[1,3]],"values":[7]}]}})");
}

TEST(StoredTensors, PartsThatDoNotFitAreATensorWithACause) {
  EXPECT_EQ(Decoded(Example({{"x_indices", IntsFeature({1, 2})},
                             {"x_values", IntsFeature({3})},
                             {"y", BytesFeature({FromHex("08031200ff")})}})),
            R"({"x":[{"dtype":"int64","denseShape":[],"shapeInferred":true,)"
            R"x("invalid":"its counts of indices and values differ (2 and 1)",)x"
            R"("indices":[[1],[2]],"values":[3]}],"y":[{"base64":"CAMSAP8="}]})");
}

TEST(Summary, NamesStoredTensorsAndBucketsLengths) {
  PipelineTo<Summarizer> summarizer;
  Strings records(20, Example({{"n", IntsFeature({1, 2, 3})}}));
  records.push_back(Example({{"a", BytesFeature(kTriple)}, {"n", IntsFeature(Int64s(9))}}));
  ASSERT_OK(Feed(summarizer, records));
  const Summary summary = summarizer->summary();
  ASSERT_EQ(summary.tensors.size(), 1);
  EXPECT_EQ(std::tuple(summary.tensors[0].name, summary.tensors[0].form),
            std::tuple("a", StoredForm::kSparseTriple));
  std::string buckets;
  for (const auto& [lengths, count] : summary.features[1].histogram.buckets)
    buckets += StrCat(lengths.min, "-", lengths.max, ":", count, " ");
  EXPECT_EQ(buckets, "3-4:20 9-16:1 ");
}

}  // namespace
}  // namespace tensorwire::testing
