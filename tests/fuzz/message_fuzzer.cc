// Other messages than Example. Each record that is taken gives one line.

#include <algorithm>

#include "fuzz.h"
#include "tensorwire/pipeline/pipeline.h"
#include "tensorwire/pipeline/scalar_collector.h"
#include "tensorwire/text/json_lines.h"

namespace tensorwire::fuzz {
namespace {

// A message with a field of each type and of each form, in the order of the types' numbers.
std::vector<MessageType> AllTypes(bool repeated) {
  using Form = MessageType::Form;
  std::vector<MessageType> types = {
      {"All"},
      {"Enum", Form::kPlain, {{1, "ONE"}}},
      {"Entry",
       Form::kMapEntry,
       {{1, "key", repeated ? FieldType::kString : FieldType::kSint32},
        {2, "value", FieldType::kMessage}}},
      {"Wrapper",
       Form::kWrapper,
       {{1, "a", FieldType::kMessage, repeated, 0, 1}, {2, "b", FieldType::kFloat, true, 0, 1}}},
      {"Tensor", Form::kTensor},
  };
  for (int number = 1; number <= static_cast<int>(FieldType::kSint64); ++number) {
    const auto type = static_cast<FieldType>(number);
    if (type != FieldType::kGroup)
      types[0].fields.push_back({number, StrCat("f", number), type, repeated,
                                 type == FieldType::kEnum ? 1U : 0U, repeated ? 0U : number % 3U});
  }
  for (uint32_t target = 2; target < types.size(); ++target)
    types[0].fields.push_back({static_cast<int>(20 + target), StrCat("m", target),
                               FieldType::kMessage, repeated || target == 2, target});
  return types;
}

void RequireLines(PipelineOptions reading, JsonOptions printing, std::span<const Buffer> records) {
  PipelineTo<JsonLinesPrinter> printer(std::move(reading), std::move(printing));
  const size_t taken = Feed(printer, records);
  const Buffer json = printer->Finish();
  const Bytes lines = json.bytes();
  REQUIRE(IsUtf8(lines));
  REQUIRE(static_cast<size_t>(std::count(lines.begin(), lines.end(), '\n')) == taken);
}

}  // namespace

void Fuzz(std::string_view input) {
  const std::vector<Buffer> records = Pieces(input);
  for (const bool repeated : {false, true})
    RequireLines({.payload = Payload::kBytes}, {.limits = kLimits, .message = AllTypes(repeated)},
                 records);
  RequireLines({.limits = kLimits, .ranking_lists = true}, {}, records);
  using Encoding = DeclaredTensor::Encoding;
  RequireLines({.limits = kLimits},
               {.tensors = true,
                .limits = kLimits,
                .declared = {{"a", DType::kInt64, {-1}, Encoding::kValues, {}, {"class"}},
                             {"b", DType::kFloat16, {-1, 2}},
                             {"c", DType::kBool, {2}, Encoding::kRaw},
                             {"d", DType::kInt16, {-1}, Encoding::kZlib}}},
               records);

  PipelineTo<ScalarCollector> scalars({}, "run", std::nullopt, kLimits);
  Feed(scalars, records);
  const ScalarPoints found = scalars->Finish();
  for (const ScalarPoint& point : found.points.as<ScalarPoint>())
    REQUIRE(static_cast<size_t>(point.tag) < found.new_tags.length);
}

}  // namespace tensorwire::fuzz
