#include "tensorwire/example/example_tape.h"

namespace tensorwire {

Status TapeDecoder::Add(const Record& record, Payload /*payload*/) {
  const ExampleView& view = parser().view();
  if (!keep_lists_ && !view.lists.empty()) {
    const std::string& name = parser().names()[view.lists[0].name];
    return Fail(Code::kMismatch, "this is a SequenceExample, with the feature list ", Quoted(name))
        .WithFeature(name);
  }
  words_.Push<uint32_t>(view.features.size());
  for (const FeatureView& feature : view.features) {
    words_.Push(feature.name);
    AddFeature(feature);
  }
  words_.Push<uint32_t>(view.lists.size());
  for (const FeatureListView& list : view.lists) {
    words_.Push(list.name);
    words_.Push(list.step_count);
    for (const FeatureView& step : view.StepsOf(list)) AddFeature(step);
  }
  ++rows_;
  bytes_ += record.payload.size();
  return {};
}

void TapeDecoder::AddFeature(const FeatureView& feature) {
  words_.Push(static_cast<uint32_t>(feature.kind));
  words_.Push(feature.count);
  AppendValues(feature, ValuesOf(feature.kind));
}

Tape TapeDecoder::Finish() {
  ValuesBuilder names;
  while (names_sent_ < parser().names().size())
    names.AddString(AsBytes(parser().names()[names_sent_++]));
  rows_ = bytes_ = 0;
  const auto values = [&](Kind kind) { return ValuesOf(kind).Finish(DTypeOf(kind)); };
  return {Array::Primitive(DType::kUint32, words_.Finish()), names.Finish(DType::kString),
          values(Kind::kBytes), values(Kind::kFloat), values(Kind::kInt64)};
}

}  // namespace tensorwire
