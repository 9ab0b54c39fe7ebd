// What a record means to the tuned decoder and to Protobuf-lite, in a form that can be compared.

#pragma once

#include <map>

#include "tensorwire/example/example_parser.h"
#include "tensorwire/proto/example.pb.h"

namespace tensorwire::testing {

// For each name, the kind, count and raw values of each step. Features have one step.
using Meaning = std::map<std::string, std::vector<std::string>>;

inline std::string Describe(const FeatureView& feature) {
  ValuesBuilder builder;
  AppendValues(feature, builder);
  const Array values = builder.Finish(DTypeOf(feature.kind));
  std::string text = StrCat(static_cast<int>(feature.kind), " ", feature.count, " ");
  if (feature.kind != Kind::kBytes) return text.append(AsText(values.values.bytes()));
  for (size_t i = 0; i < values.length; ++i)
    text.append(StrCat(values.SizeOf(i), ":")).append(AsText(values.BytesAt(i)));
  return text;
}

inline std::string Describe(const proto::Feature& feature) {
  const auto& strings = feature.bytes_list().value();
  const auto& floats = feature.float_list().value();
  const auto& int64s = feature.int64_list().value();
  std::string text = StrCat(static_cast<int>(feature.kind_case()), " ",
                            strings.size() + floats.size() + int64s.size(), " ");
  for (const std::string& value : strings) text += StrCat(value.size(), ":") + value;
  return text.append(AsText(AsBytes(floats))).append(AsText(AsBytes(int64s)));
}

inline Meaning MeaningOf(const ExampleView& view, const NameTable& names) {
  Meaning meaning;
  for (const FeatureView& feature : view.features)
    meaning["f" + names[feature.name]].push_back(Describe(feature));
  for (const FeatureListView& list : view.lists) {
    auto& steps = meaning["l" + names[list.name]];
    for (const FeatureView& step : view.StepsOf(list)) steps.push_back(Describe(step));
  }
  return meaning;
}

inline std::optional<Meaning> ByProtobuf(const std::string& record) {
  proto::SequenceExample example;
  if (!example.ParseFromString(record)) return std::nullopt;
  Meaning meaning;
  for (const auto& entry : example.context().entry())
    meaning["f" + entry.key()] = {Describe(entry.value())};
  for (const auto& entry : example.feature_lists().entry()) {
    auto& steps = meaning["l" + entry.key()] = {};
    for (const auto& step : entry.value().feature()) steps.push_back(Describe(step));
  }
  for (const auto& [name, steps] : meaning) {
    if (!IsUtf8(AsBytes(name))) return std::nullopt;
  }
  return meaning;
}

}  // namespace tensorwire::testing
