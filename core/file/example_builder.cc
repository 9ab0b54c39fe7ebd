#include "tensorwire/file/example_builder.h"

#include "tensorwire/example/example_encoder.h"
#include "tensorwire/file/error.h"

namespace tensorwire {
namespace {

template <typename Texts>
Array StringArray(const Texts& texts) {
  ValuesBuilder builder;
  for (const std::string_view text : texts) {
    if (builder.byte_size() + text.size() > kMaxOffset)
      throw FileError("", Fail(Code::kLimit, "a feature holds under 2 GiB").error());
    builder.AddString(AsBytes(text));
  }
  return builder.Finish(DType::kString);
}

std::string_view CheckedName(const std::string& name) {
  if (IsUtf8(AsBytes(name))) return name;
  throw FileError("", InvalidArgument("the name ", Quoted(name), " is not UTF-8").error());
}

}  // namespace

ExampleBuilder& ExampleBuilder::Int64s(const std::string& name,
                                       const std::vector<int64_t>& values) {
  features_[name] = {Kind::kInt64,
                     Array::Primitive(DType::kInt64, Buffer::CopyOf(AsBytes(std::span(values))))};
  return *this;
}

ExampleBuilder& ExampleBuilder::Floats(const std::string& name, const std::vector<float>& values) {
  features_[name] = {Kind::kFloat,
                     Array::Primitive(DType::kFloat32, Buffer::CopyOf(AsBytes(std::span(values))))};
  return *this;
}

ExampleBuilder& ExampleBuilder::Strings(const std::string& name,
                                        std::initializer_list<std::string_view> values) {
  features_[name] = {Kind::kBytes, StringArray(values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::Strings(const std::string& name,
                                        const std::vector<std::string>& values) {
  features_[name] = {Kind::kBytes, StringArray(values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::AddStep(const ExampleBuilder& step) {
  for (const auto& [name, values] : step.features_) lists_[name].push_back(values);
  return *this;
}

std::string ExampleBuilder::Serialize() const {
  const auto whole = [](const Values& values) {
    return FeatureValues{values.kind, &values.array, 0, values.array.length};
  };
  ExampleEncoder encoder;
  for (const auto& [name, values] : features_) encoder.AddFeature(CheckedName(name), whole(values));
  for (const auto& [name, steps] : lists_) {
    for (const Values& step : steps) encoder.AddStep(whole(step));
    encoder.AddFeatureList(CheckedName(name));
  }
  return std::string(
      AsText(encoder.Finish(lists_.empty() ? Message::kExample : Message::kSequenceExample)));
}

}  // namespace tensorwire
