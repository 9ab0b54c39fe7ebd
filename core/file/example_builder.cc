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

template <typename T>
Array NumberArray(DType dtype, std::span<const T> values) {
  return Array::Primitive(dtype, Buffer::CopyOf(AsBytes(values)));
}

std::string_view CheckedName(const std::string& name) {
  if (IsUtf8(AsBytes(name))) return name;
  throw FileError("", InvalidArgument("the name ", Quoted(name), " is not UTF-8").error());
}

}  // namespace

ExampleBuilder::Values ExampleBuilder::ValuesOf(const ExampleRef& record, std::string_view name,
                                                std::optional<size_t> step) {
  const Kind kind = record.KindOf(name, step);
  if (kind == Kind::kInt64) return {kind, NumberArray(DType::kInt64, record.Int64s(name, step))};
  if (kind == Kind::kFloat) return {kind, NumberArray(DType::kFloat32, record.Floats(name, step))};
  return {kind, StringArray(record.Strings(name, step))};
}

ExampleBuilder::ExampleBuilder(const ExampleRef& record) {
  for (const std::string_view name : record.Names())
    features_[std::string(name)] = ValuesOf(record, name, std::nullopt);
  for (const std::string_view name : record.ListNames()) {
    std::vector<Values>& steps = lists_[std::string(name)];
    for (size_t step = 0; step < record.Steps(name); ++step)
      steps.push_back(ValuesOf(record, name, step));
  }
}

ExampleBuilder& ExampleBuilder::Int64s(const std::string& name, std::span<const int64_t> values) {
  features_[name] = {Kind::kInt64, NumberArray(DType::kInt64, values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::Floats(const std::string& name, std::span<const float> values) {
  features_[name] = {Kind::kFloat, NumberArray(DType::kFloat32, values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::Strings(const std::string& name,
                                        std::span<const std::string_view> values) {
  features_[name] = {Kind::kBytes, StringArray(values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::Strings(const std::string& name,
                                        std::span<const std::string> values) {
  features_[name] = {Kind::kBytes, StringArray(values)};
  return *this;
}

ExampleBuilder& ExampleBuilder::Remove(const std::string& name) {
  features_.erase(name);
  lists_.erase(name);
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
