#include "tensorwire/text/json_lines.h"

#include <algorithm>

#include "tensorwire/structured/slice_tensor.h"
#include "tensorwire/text/json_selection.h"
#include "tensorwire/text/json_tensors.h"
#include "tensorwire/text/protobuf_tree.h"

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

// A declaration that does not fit is more likely the user's mistake than the data's, so it is an
// error.
[[gnu::cold]] Status JsonLinesPrinter::FindTensors() {
  TW_ASSIGN(tensors_, TensorsOf(parser(), options_.declared, options_.limits));
  for (const StoredTensor& stored : tensors_) {
    if (stored.misfit == Misfit::kDeclared) return CheckFits(stored);
  }
  return {};
}

[[gnu::cold]] Result<bool> JsonLinesPrinter::WriteSliceOfTensor() {
  const Key key = options_.select;
  if (options_.tensors && key[0].type != KeyPart::Type::kName)
    return InvalidArgument(
        "with tensors, a name must follow the records in the key, as in :, \"x\", 0");
  for (StoredTensor& stored : tensors_) {
    if (stored.name != key[0].name) continue;
    if (key.size() > 1) TW_TRY(CheckFits(stored));
    for (size_t i = 0; key.size() > 1 && i < stored.dense.size(); ++i) {
      TW_ASSIGN(stored.dense[i], SliceTensor(stored.dense[i], key.subspan(1)));
    }
    for (size_t i = 0; key.size() > 1 && i < stored.sparse.size(); ++i) {
      TW_ASSIGN(stored.sparse[i], SliceTensor(stored.sparse[i], key.subspan(1)));
    }
    WriteStoredTensor(stored, json_);
    return true;
  }
  return false;
}

[[gnu::cold]] Status JsonLinesPrinter::WriteOther(PaddedBytes record, Payload payload) {
  if (NeedsFeatures()) {
    return Fail(Code::kMismatch,
                "the records are not Examples, so they have no features to select");
  }
  if (options_.proto_json) {
    json_.Base64(record);  // The mapping of a BytesValue.
    return {};
  }
  if (!options_.message.empty())
    return WriteMessage(record, options_.message, options_.limits, json_);
  std::optional<StoredTensor> stored;
  if (!options_.declared.empty() && options_.declared[0].name.empty()) {
    TW_ASSIGN(stored.emplace().dense.emplace_back(),
              DecodeDeclared(record, options_.declared[0], options_.limits));
  } else if (options_.tensors) {
    TW_ASSIGN(stored, FindTensorsInValues({{record}}, options_.limits));
  }
  if (stored) {
    WriteStoredTensor(*stored, json_);
  } else if (payload == Payload::kProtobuf && IsMessage(record)) {
    readings_.EndSample();
    readings_.Learn(record);
    return WriteProtobufTree(record, readings_, options_.limits.max_depth, json_);
  } else {
    json_.String(record);
  }
  return {};
}

// Returns whether the name is part of a tensor, which is written in place of its values.
bool JsonLinesPrinter::WriteAsTensor(NameId name, bool is_list) {
  const auto stored =
      std::find_if(tensors_.begin(), tensors_.end(), [&](const StoredTensor& tensor) {
        return tensor.in_feature_lists == is_list &&
               std::count(tensor.features.begin(), tensor.features.end(), name) > 0;
      });
  if (stored != tensors_.end() && stored->features[0] == name) {
    json_.Key(stored->name);
    WriteStoredTensor(*stored, json_);
    json_.Comma();
  }
  return stored != tensors_.end();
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
