#include "tensorwire/example/example_parser.h"

#include "meaning.h"
#include "support.h"

namespace tensorwire::testing {
namespace {

// Few names and small sizes, so that predictions are often right and often nearly right.
std::string RandomRecord(std::mt19937& random) {
  const auto feature = [&]() -> std::string {
    const size_t count = random() % 10 == 0 ? random() % 60 : random() % 3;
    Int64s ints;
    Strings strings;
    for (size_t i = 0; i < count; ++i) {
      ints.push_back(static_cast<int64_t>((uint64_t{random()} << 32 | random()) >>
                                          (random() % 3 == 0 ? random() % 64 : 58)));
      strings.push_back(RandomBytes(random, random() % 3));
    }
    const Strings choices = {"", IntsFeature(ints), BytesFeature(strings),
                             FloatsFeature({ints.begin(), ints.end()})};
    return choices[random() % choices.size()];
  };
  Entries features;
  Entries lists;
  for (const char* name : {"a", "b", "", "a/long/name/that/fills/the/prefix", "é"}) {
    if (random() % 3 != 0) features.emplace_back(name, feature());
    if (random() % 9 == 0) lists.emplace_back(name, Steps({feature(), feature()}));
  }
  if (random() % 4 == 0) std::shuffle(features.begin(), features.end(), random);
  return Example(features) + (lists.empty() ? "" : FeatureLists(lists));
}

TEST(ExampleParser, TheTunedPathAgreesWithProtobufOnOrdinaryAndMutatedRecords) {
  std::mt19937 random(4);
  ExampleScanner scanner(UINT32_MAX);
  ExampleParser parser({.message = Message::kSequenceExample});
  int unusual = 0;
  int invalid = 0;
  for (int i = 0; i < 12'000; ++i) {
    std::string record = RandomRecord(random);
    const bool mutated = i % 2 == 1;
    if (mutated && random() % 8 == 0) record += RandomRecord(random);
    if (mutated) record[random() % record.size()] ^= static_cast<char>(1 << random() % 8);
    const Buffer bytes = BufferOf(record);
    const std::optional<Meaning> expected = ByProtobuf(record);

    if (scanner.Scan(bytes.bytes(), Message::kSequenceExample)) {
      ASSERT_EQ(MeaningOf(scanner.view(), scanner.names()), expected) << i;
    } else {
      ASSERT_TRUE(mutated) << i;
      ++(expected ? unusual : invalid);
    }
    ASSERT_EQ(parser.Parse(bytes.bytes()).ok(), expected.has_value()) << i;
    if (!expected) continue;
    ASSERT_EQ(MeaningOf(parser.view(), parser.names()), expected) << i;
  }
  EXPECT_GT(unusual, 300);
  EXPECT_GT(invalid, 300);
}

TEST(ExampleParser, ChecksFeaturesThatWereNotSelected) {
  ExampleParser parser({.features = Strings{"a"}});
  ASSERT_OK(parser.Parse(BufferOf(Example({{"b", IntsFeature({1})}, {"a", ""}})).bytes()));
  EXPECT_EQ(parser.view().features.size(), 1);
  EXPECT_EQ(MessageOf(parser.Parse(BufferOf(Example({{"b", FromHex("1a030a0180")}})).bytes())),
            "Error parsing message with type 'tensorflow.Example'");
}

TEST(ExampleParser, RefusesOtherMessagesThatHappenToParseUnlessTold) {
  const Buffer event = BufferOf(FromHex("09 0000000000000000 1001"));
  EXPECT_EQ(MessageOf(ExampleParser().Parse(event.bytes())),
            "not an Example: it is some other protobuf message");
  ASSERT_OK(ExampleParser({.message = Message::kExample}).Parse(event.bytes()));
}

TEST(ExampleParser, StopsAtTheLimitOnNames) {
  ExampleParser parser({.limits = {.max_feature_names = 2}});
  ASSERT_OK(parser.Parse(BufferOf(Example({{"a", ""}, {"b", ""}})).bytes()));
  EXPECT_EQ(MessageOf(parser.Parse(BufferOf(Example({{"c", ""}})).bytes())),
            "more distinct feature names than the limit maxFeatureNames of 2");
}

}  // namespace
}  // namespace tensorwire::testing
