#include "tensorwire/example/example_encoder.h"

#include <array>

#include "tensorwire/example/entries.h"

namespace tensorwire {

PaddedBytes ExampleEncoder::Pack(const FeatureValues& values) {
  const auto [kind, array, begin, count] = values;
  if (kind == Kind::kNone) return {};
  if (kind == Kind::kFloat)
    return array->values.bytes().Part(begin * sizeof(float), count * sizeof(float));
  scratch_.Clear();
  if (kind == Kind::kInt64) {
    uint8_t* const start = scratch_.Extend<std::array<uint8_t, kMaxVarintSize>>(count)->data();
    const std::span<const uint64_t> numbers = array->values.as<uint64_t>().subspan(begin, count);
    scratch_.Resize(EncodeVarints(numbers, start) - start);
  } else {
    for (size_t i = begin; i < begin + count; ++i)
      Copy(array->BytesAt(i), AddField(1, array->SizeOf(i), scratch_));
  }
  return scratch_.bytes();
}

void ExampleEncoder::AddFeature(std::string_view name, const FeatureValues& values) {
  AppendFeatureEntry(name, values.kind, Pack(values), features_);
}

void ExampleEncoder::AddFeature(const Buffer& name, const FeatureValues& values) {
  const auto [kind, array, begin, count] = values;
  if (count != 1) return AddFeature(AsText(name.bytes()), values);
  if (kind == Kind::kInt64)
    return AppendNumberEntry(name.bytes(), array->values.as<int64_t>()[begin], features_);
  const PaddedBytes field = kind == Kind::kFloat
                                ? array->values.bytes().Part(begin * sizeof(float), sizeof(float))
                                : array->BytesAt(begin);
  if (field.empty()) return AddFeature(AsText(name.bytes()), values);  // It may have no memory.
  AppendSingleFieldEntry(name.bytes(), kind, field, features_);
}

void ExampleEncoder::AddStep(const FeatureValues& values) {
  AppendStep(values.kind, Pack(values), steps_);
}

void ExampleEncoder::AddFeatureList(std::string_view name) {
  AppendListEntry(name, steps_.bytes(), lists_);
  steps_.Clear();
}

Bytes ExampleEncoder::Finish(Message message) {
  record_.Clear();
  Copy(features_.bytes(), AddField(1, features_.size(), record_));
  if (message == Message::kSequenceExample)
    Copy(lists_.bytes(), AddField(2, lists_.size(), record_));
  features_.Clear();
  lists_.Clear();
  return record_.bytes();
}

}  // namespace tensorwire
