#include "tensorwire/example/example_encoder.h"

#include <array>

#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

// Numbers are one packed field of their list, which an empty list leaves out.
size_t ListSize(Kind kind, Bytes packed) {
  return kind == Kind::kBytes || packed.empty() ? packed.size() : DelimitedSize(packed.size());
}

void WriteFeature(Kind kind, Bytes packed, uint8_t* to) {
  if (kind == Kind::kNone) return;
  to = WriteDelimitedHeader(static_cast<int>(kind), ListSize(kind, packed), to);
  if (kind != Kind::kBytes && !packed.empty()) to = WriteDelimitedHeader(1, packed.size(), to);
  Copy(packed, to);
}

// These two add a field, and return where its body, or the entry's value, goes.
uint8_t* AddField(int number, size_t size, ByteBuffer& out) {
  return WriteDelimitedHeader(number, size, out.Extend(DelimitedSize(size)));
}

uint8_t* AddEntry(std::string_view name, size_t value_size, ByteBuffer& out) {
  uint8_t* to = AddField(1, DelimitedSize(name.size()) + DelimitedSize(value_size), out);
  return WriteDelimitedHeader(2, value_size,
                              Copy(AsBytes(name), WriteDelimitedHeader(1, name.size(), to)));
}

}  // namespace

std::pair<Bytes, size_t> ExampleEncoder::Pack(const FeatureValues& values) {
  const auto [kind, array, begin, count] = values;
  if (kind == Kind::kNone) return {};
  scratch_.Clear();
  Bytes packed;
  if (kind == Kind::kFloat) {
    packed = AsBytes(array->values.as<float>().subspan(begin, count));
  } else if (kind == Kind::kInt64) {
    uint8_t* const start = scratch_.Extend<std::array<uint8_t, kMaxVarintSize>>(count)->data();
    packed = {start, EncodeVarints(array->values.as<uint64_t>().subspan(begin, count), start)};
  } else {
    for (size_t i = begin; i < begin + count; ++i)
      Copy(array->BytesAt(i), AddField(1, array->SizeOf(i), scratch_));
    packed = scratch_.bytes();
  }
  return {packed, DelimitedSize(ListSize(kind, packed))};
}

void ExampleEncoder::AddFeature(std::string_view name, const FeatureValues& values) {
  const auto [packed, size] = Pack(values);
  WriteFeature(values.kind, packed, AddEntry(name, size, features_));
}

void ExampleEncoder::AddStep(const FeatureValues& values) {
  const auto [packed, size] = Pack(values);
  WriteFeature(values.kind, packed, AddField(1, size, steps_));
}

void ExampleEncoder::AddFeatureList(std::string_view name) {
  Copy(steps_.bytes(), AddEntry(name, steps_.size(), lists_));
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
