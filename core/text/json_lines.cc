#include "tensorwire/text/json_lines.h"

#include "tensorwire/text/json_selection.h"

namespace tensorwire {

JsonLinesPrinter::JsonLinesPrinter(JsonOptions options, size_t batch_bytes)
    : options_(std::move(options)),
      batch_bytes_(batch_bytes),
      json_(options_.abbreviate && !options_.proto_json),
      readings_(options_.limits) {}

Status JsonLinesPrinter::Add(const Record& record, Payload payload) {
  const size_t line_begin = json_.size();
  Status status =
      HasFeatures(payload) ? WriteExample(payload) : WriteOther(record.payload, payload);
  json_.out().Push('\n');
  if (!status.ok()) json_.out().Resize(line_begin);
  return status;
}

Status JsonLinesPrinter::WriteExample(Payload payload) {
  const ExampleView& view = parser().view();
  if (options_.tensors && !options_.proto_json) TW_TRY(FindTensors());
  if (!options_.select.empty()) {
    TW_ASSIGN(const bool is_tensor, WriteSliceOfTensor());
    return is_tensor ? Status() : WriteSelection(view, parser().names(), options_.select, json_);
  }
  const bool sequence = payload == Payload::kSequenceExample || view.is_sequence;
  if (options_.proto_json) {
    WriteProtoJson(view, sequence);
  } else if (sequence) {
    json_.out().Append("{\"context\":");
    WriteFeatures(view);
    json_.out().Append(",\"featureLists\":");
    WriteLists(view);
    json_.Close('}');
  } else {
    WriteFeatures(view);
  }
  return {};
}

void JsonLinesPrinter::WriteProtoJson(const ExampleView& view, bool sequence) {
  json_.out().Append(sequence ? "{\"context\":{" : "{\"features\":{");
  if (!view.features.empty()) {
    json_.Key("feature");
    WriteFeatures(view);
  }
  if (sequence) json_.out().Append("},\"featureLists\":{");
  if (!view.lists.empty()) {
    json_.Key("featureList");
    WriteLists(view);
  }
  json_.out().Append("}}");
}

void JsonLinesPrinter::WriteFeatures(const ExampleView& view) {
  json_.Open('{');
  for (const uint32_t i : order_.Of(view.features, parser().names())) {
    if (!tensors_.empty() && WriteAsTensor(view.features[i].name, false)) continue;
    WriteName(view.features[i].name);
    WriteFeature(view.features[i]);
    json_.Comma();
  }
  json_.Close('}');
}

void JsonLinesPrinter::WriteLists(const ExampleView& view) {
  json_.Open('{');
  for (const uint32_t i : parser().names().Order(view.lists)) {
    const std::span<const FeatureView> steps = view.StepsOf(view.lists[i]);
    if (WriteAsTensor(view.lists[i].name, true)) continue;
    WriteName(view.lists[i].name);
    if (options_.proto_json) json_.out().Append(steps.empty() ? "{" : "{\"feature\":");
    if (!options_.proto_json || !steps.empty()) {
      json_.List(steps.size(), [&](size_t step) { WriteFeature(steps[step]); });
    }
    if (options_.proto_json) json_.Close('}');
    json_.Comma();
  }
  json_.Close('}');
}

void JsonLinesPrinter::WriteFeature(const FeatureView& feature) {
  if (feature.kind == Kind::kNone) return json_.out().Append(options_.proto_json ? "{}" : "null");
  if (!options_.proto_json) return feature.count == 1 ? WriteSingle(feature) : WriteValues(feature);
  json_.out().Append("{\"");
  json_.out().Append(KindName(feature.kind));
  json_.out().Append(feature.count > 0 ? "List\":{\"value\":" : "List\":{");
  if (feature.count > 0) WriteValues(feature);
  json_.out().Append("}}");
}

void JsonLinesPrinter::WriteSingle(const FeatureView& feature) {
  json_.Open('[');
  if (feature.kind == Kind::kFloat) {
    json_.Float(Load<float>(feature.data.data()));
  } else if (feature.kind == Kind::kInt64) {
    AppendInteger(OnlyInt64(feature), json_.out());
  } else {
    ForEachString(feature, [&](Bytes value) { json_.String(value, is_in_text_); });
  }
  json_.out().Push(']');
}

[[gnu::noinline]] void JsonLinesPrinter::WriteValues(const FeatureView& feature) {
  scratch_.Clear();
  if (feature.kind == Kind::kFloat) {
    json_.List(feature.count, [&](size_t i) { json_.Float(Load<float>(&feature.data[4 * i])); });
  } else if (feature.kind == Kind::kInt64) {
    AppendInt64s(feature, scratch_);
    json_.List(feature.count, [&](size_t i) {
      if (options_.proto_json) json_.out().Push('"');
      AppendInteger(scratch_.as<int64_t>()[i], json_.out());
      if (options_.proto_json) json_.out().Push('"');
    });
  } else {
    ForEachString(feature, [&](Bytes value) { scratch_.Push(value); });
    json_.List(feature.count, [&](size_t i) {
      const Bytes value = scratch_.as<Bytes>()[i];
      options_.proto_json ? json_.Base64(value) : json_.String(value, is_in_text_);
    });
  }
}

[[gnu::cold, gnu::noinline]] void JsonLinesPrinter::MakeKeys() {
  for (const std::string& name : std::exchange(options_.texts, {}))
    static_cast<void>(texts_.Intern(name));
  while (keys_.size() < parser().names().size()) {
    is_text_.push_back(texts_.Find(parser().names()[keys_.size()]) ? 1 : 0);
    JsonWriter key;
    key.Key(parser().names()[keys_.size()]);
    keys_.push_back(key.out().Finish());
  }
}

void JsonLinesPrinter::WriteName(NameId name) {
  if (name >= keys_.size()) MakeKeys();
  is_in_text_ = is_text_[name];
  json_.out().AppendPadded(keys_[name].bytes());
}

}  // namespace tensorwire
