// Exploding records into steps, and dealing records to stratified parts and to tables' shards.

#include "support.h"
#include "tensorwire/dataset/shards.h"
#include "tensorwire/dataset/strata.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/pipeline/step_collector.h"

namespace tensorwire::testing {
namespace {

// The frames, or the failure.
std::string Exploded(const std::string& record, const StepOptions& options) {
  PipelineTo<StepCollector> pipeline({}, options);
  const Status status = Feed(pipeline, {record});
  return status.ok() ? TextOf(pipeline->Finish().frames.values) : status.error().message;
}

TEST(Explode, CutsEachKindOfValueByItsShape) {
  const std::string episode = Example({{"s/f", FloatsFeature({1, 2, 3, 4})},
                                       {"s/i", IntsFeature({-1, 300, 5, 6})},
                                       {"s/i/shape", IntsFeature({2, 2})},
                                       {"s/t", BytesFeature({"", "b"})}});
  const auto step = [](int64_t number, float real, const Int64s& integers, const char* text) {
    return Example({{"s/f", FloatsFeature({real, real + 1})},
                    {"s/i", IntsFeature(integers)},
                    {"s/i/shape", IntsFeature({2})},
                    {"s/t", BytesFeature({text})},
                    {"step", IntsFeature({number})}});
  };
  EXPECT_EQ(Exploded(episode, {{"s"}, {{.name = "s/f", .shape = {-1, 2}}}}),
            Frames({step(0, 1, {-1, 300}, ""), step(1, 3, {5, 6}, "b")}));
  EXPECT_TRUE(Exploded(episode, {{"s"}}).starts_with("\"s/i\" has 2 steps, but \"s/f\" has 4"));
}

TEST(Explode, RepeatsTheListsThatAreNotNamed) {
  const std::string other = Steps({IntsFeature({1}), ""});
  const std::string record = Example({}) + FeatureLists({{"a", Steps({""})}, {"b", other}});
  EXPECT_EQ(Exploded(record, {{"a"}}), Frames({Example({{"a", ""}, {"step", IntsFeature({0})}}) +
                                               FeatureLists({{"b", other}})}));
  EXPECT_EQ(Exploded(record, {{"steps"}}),
            "\"b\" has 2 steps, but \"a\" has 1; name only the lists that belong together");
}

TEST(Strata, EachValueAndTheWholeAreWithinOneRecordOfTheirShares) {
  const std::vector<double> shares = {0.6, 0.25, 0.15};
  Strata strata(shares, 1);
  for (uint64_t value = 1; value <= 40; ++value) {
    for (uint64_t i = 0; i < value; ++i) ASSERT_OK(strata.Count(value));
  }
  const std::vector<uint64_t> totals = strata.Settle();
  std::vector<uint64_t> dealt(3);
  for (uint64_t value = 1; value <= 40; ++value) {
    std::vector<double> counts(3);
    for (uint64_t i = 0; i < value; ++i) ++counts[Must(strata.Next(value))];
    for (size_t part = 0; part < 3; ++part) {
      EXPECT_NEAR(counts[part], shares[part] * static_cast<double>(value), 0.99);
      dealt[part] += static_cast<uint64_t>(counts[part]);
    }
  }
  EXPECT_EQ(dealt, totals);
  for (size_t part = 0; part < 3; ++part) EXPECT_NEAR(totals[part], shares[part] * 820, 1);
  EXPECT_FALSE(strata.Next(1).ok());
}

TEST(TableShards, KeepTheirExtensionAtTheEnd) {
  EXPECT_EQ(TableShardName("a.b/t.jsonl.gz", 1, 4), "a.b/t-00001-of-00004.jsonl.gz");
  EXPECT_EQ(TableShardName("a.b/t", 1, 4), "a.b/t-00001-of-00004");
  EXPECT_EQ(BaseName("t-00001-of-00004.jsonl.gz"), "t.jsonl");
  EXPECT_TRUE(IsShardOf("t-00001-of-00004.csv", "t.csv"));
  EXPECT_FALSE(IsShardOf("t-00001-of-00004.csv", "t"));
}

}  // namespace
}  // namespace tensorwire::testing
