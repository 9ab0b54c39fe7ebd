#include "tensorwire/example/json_lines.h"

#include "tensorwire/base/wire.h"

namespace tensorwire {

JsonLinesPrinter::JsonLinesPrinter(const JsonOptions& options, size_t batch_bytes)
    : PayloadSink(options.payload, options.parse),
      options_(options),
      batch_bytes_(batch_bytes),
      json_(options.abbreviate && !options.proto_json) {}

Status JsonLinesPrinter::Add(const Record& record) {
  const size_t line_begin = json_.size();
  Status status = WriteRecord(record.payload);
  json_.out().Push('\n');
  if (!status.ok()) json_.out().Resize(line_begin);
  return status;
}

Status JsonLinesPrinter::WriteRecord(PaddedBytes record) {
  if (!HasFeatures(payload())) {
    if (options_.parse.features) {
      return Fail(Code::kMismatch,
                  "the records are not Examples, so they have no features to select");
    }
    if (options_.proto_json) {
      json_.Base64(record);  // The mapping of a BytesValue.
    } else if (payload() == Payload::kProtobuf && IsMessage(record)) {
      return json_.ProtobufTree(record, options_.parse.limits.max_depth);
    } else {
      json_.String(record);
    }
    return {};
  }

  TW_TRY(parser().Parse(record));
  const ExampleView& view = parser().view();
  const bool sequence = payload() == Payload::kSequenceExample || view.is_sequence;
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
  for (const uint32_t i : parser().names().Order(view.features)) {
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
  if (!options_.proto_json) return WriteValues(feature);
  json_.out().Append("{\"");
  json_.out().Append(KindName(feature.kind));
  json_.out().Append(feature.count > 0 ? "List\":{\"value\":" : "List\":{");
  if (feature.count > 0) WriteValues(feature);
  json_.out().Append("}}");
}

void JsonLinesPrinter::WriteValues(const FeatureView& feature) {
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
      options_.proto_json ? json_.Base64(value) : json_.String(value);
    });
  }
}

void JsonLinesPrinter::WriteName(NameId name) {
  while (keys_.size() <= name) {
    JsonWriter key;
    key.Key(parser().names()[keys_.size()]);
    keys_.push_back(key.out().Finish());
  }
  json_.out().AppendPadded(keys_[name].bytes());
}

}  // namespace tensorwire
