// Other messages than Example, and features whose dtype and shape are stated.

#include "support.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/pipeline/scalar_collector.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::testing {
namespace {

std::string Number(int number, uint64_t value) { return Varint(number << 3) + Varint(value); }

template <typename T>
std::string RawOf(std::vector<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
std::string Fixed(int number, T value) {
  return Varint(number << 3 | (sizeof(T) == 4 ? 5 : 1)) + RawOf<T>({value});
}

std::string Print(const Strings& records, JsonOptions printing, PipelineOptions reading = {}) {
  PipelineTo<JsonLinesPrinter> printer(std::move(reading), std::move(printing));
  const Status status = Feed(printer, records);
  return status.ok() ? TextOf(printer->Finish()) : status.error().message;
}

std::string PrintMessage(const std::string& record) {
  using enum FieldType;
  const std::vector<MessageType> types = {
      {"T",
       {},
       {{1, "zigzag", kSint32},
        {2, "list", kFixed32, true},
        {3, "child", kMessage},
        {4, "map", kMessage, true, 1},
        {5, "left", kString, false, 0, 1},
        {6, "right", kEnum, false, 2, 1},
        {7, "big", kUint64},
        {8, "tensor", kMessage, false, 3}}},
      {"Entry", MessageType::Form::kMapEntry, {{1, "key", kInt64}, {2, "value", kBool}}},
      {"Enum", {}, {{1, "ONE"}}},
      {"Tensor", MessageType::Form::kTensor}};
  return Print({record}, {.message = types}, {.payload = Payload::kBytes});
}

TEST(Messages, FieldsFollowProtobufsRules) {
  EXPECT_EQ(PrintMessage(Number(1, 1) + Number(1, 3) + Number(7, UINT64_MAX)),
            "{\"zigzag\":-2,\"big\":18446744073709551615}\n");
  EXPECT_EQ(PrintMessage(Fixed(2, 1U) + Field(2, RawOf<uint32_t>({2, 3}))), "{\"list\":[1,2,3]}\n");
  EXPECT_EQ(PrintMessage(Field(3, Number(1, 2)) + Field(3, Number(6, 1))),
            "{\"child\":{\"zigzag\":1,\"right\":\"ONE\"}}\n");
  EXPECT_EQ(
      PrintMessage(Field(4, Number(1, 2)) + Field(4, "") + Field(4, Number(1, 2) + Number(2, 1))),
      "{\"map\":{\"0\":false,\"2\":true}}\n");
  EXPECT_EQ(PrintMessage(Field(5, "x") + Number(6, 9) + Number(20, 1)),
            "{\"right\":9,\"20\":[1]}\n");
  EXPECT_EQ(PrintMessage(Field(8, Number(1, 3) + Field(2, "") + Number(7, 5))),
            "{\"tensor\":{\"dtype\":\"int32\",\"shape\":[],\"values\":5}}\n");
  EXPECT_EQ(PrintMessage(Field(2, "abc")), "Error parsing message with type 'T'");
}

TEST(Messages, AFieldWithNoSchemaHasOneReading) {
  // The second value is also the text "8;".
  EXPECT_EQ(Print({Field(3, Number(7, 30)), Field(3, Number(7, 59))}, {}),
            "{\"3\":[{\"7\":[30]}]}\n{\"3\":[{\"7\":[59]}]}\n");
}

TEST(Messages, ARankingListHasAStepForEachDocument) {
  const std::string list = Field(1, Example({})) + Field(1, Example({{"x", IntsFeature({2})}})) +
                           Field(1, "") + Field(2, Example({{"q", BytesFeature({"a"})}}));
  EXPECT_EQ(Print({list}, {}, {.ranking_lists = true}),
            "{\"context\":{\"q\":[\"a\"]},\"featureLists\":{\"x\":[null,[2],null]}}\n");
}

TEST(Messages, ScalarsAreSimpleValuesAndTensorsOfThatPlugin) {
  const auto event = [](int step, const std::string& tag, const std::string& value) {
    return Fixed(1, 1.7e9) + Number(2, step) + Field(5, Field(1, Field(1, tag) + value));
  };
  const auto plugin = [](const char* name) { return Field(9, Field(1, Field(1, name))); };
  const std::string tensor = Field(8, Number(1, 2) + Field(2, "") + Fixed(6, 0.1));
  PipelineTo<ScalarCollector> sink({}, "run", Must(ParseExpression("step > 0", {})), Limits());
  ASSERT_OK(
      Feed(sink, {event(0, "new", tensor + plugin("scalars")), event(1, "old", Fixed(2, 0.5F)),
                  event(2, "other", tensor + plugin("text")), event(3, "new", tensor)}));
  const ScalarPoints found = sink->Finish();
  Strings points;
  for (const ScalarPoint& point : found.points.as<ScalarPoint>())
    points.push_back(StrCat(AsText(found.new_tags.BytesAt(point.tag)), " ", point.step, " ",
                            std::to_string(point.value)));
  EXPECT_EQ(points, (Strings{"old 1 0.500000", "new 3 0.100000"}));
  EXPECT_EQ(MessageOf(Feed(sink, {"text"})), "Error parsing message with type 'tensorflow.Event'");
}

TEST(StatedTensors, RawArraysGetTheirShapeFromSiblings) {
  const std::string raw = BytesFeature({RawOf<float>({1.5, -2})});
  EXPECT_EQ(Print({Example({{"x", raw}, {"x_shape", IntsFeature({2})}})}, {.tensors = true},
                  {.features = Strings{"x"}}),
            "{\"x\":[{\"dtype\":\"float32\",\"dtypeGuessed\":true,\"shape\":[2],\"values\":[1.5,-2."
            "0]}]}\n");
  EXPECT_EQ(Print({Example({{"x", raw},
                            {"height", IntsFeature({1})},
                            {"width", IntsFeature({1})},
                            {"dtype", BytesFeature({"complex64"})}})},
                  {.tensors = true}, {.features = Strings{"x"}}),
            "{\"x\":[{\"dtype\":\"complex64\",\"shape\":[1,1],\"values\":[[[1.5,-2.0]]]}]}\n");
}

TEST(StatedTensors, DeclarationsGiveDtypesShapesAndClasses) {
  using Encoding = DeclaredTensor::Encoding;
  const auto print = [](const DeclaredTensor& declared, const std::string& feature) {
    return Print({Example({{"x", feature}})}, {.tensors = true, .declared = {declared}});
  };
  EXPECT_EQ(
      print({"x", DType::kInt64, {-1}, Encoding::kValues, {}, {"cat"}}, IntsFeature({0, -1})),
      "{\"x\":[{\"dtype\":\"int64\",\"shape\":[2],\"values\":[0,-1],\"names\":[\"cat\",null]}]}\n");
  EXPECT_EQ(print({"x", DType::kFloat64, {1, -1}}, FloatsFeature({0.5})),
            "{\"x\":[{\"dtype\":\"float64\",\"shape\":[1,1],\"values\":[[0.5]]}]}\n");
  EXPECT_EQ(print({"x", DType::kInt8, {-1}, Encoding::kZlib},
                  BytesFeature({Compress("\x01\xff", false)})),
            "{\"x\":[{\"dtype\":\"int8\",\"shape\":[2],\"values\":[1,-1]}]}\n");
  for (const std::string& unfit :
       {IntsFeature({1, 2, 3}), FloatsFeature({1, 2}), IntsFeature({1, 300})})
    EXPECT_TRUE(print({"x", DType::kUint8, {2}}, unfit).starts_with("feature \"x\""))
        << print({"x", DType::kUint8, {2}}, unfit);
}

}  // namespace
}  // namespace tensorwire::testing
