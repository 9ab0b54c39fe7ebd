// The part of json_lines.h that decodes what is inside bytes: tensors, and records that are not
// Examples.

#include <algorithm>

#include "tensorwire/structured/slice_tensor.h"
#include "tensorwire/text/json_lines.h"
#include "tensorwire/text/json_tensors.h"
#include "tensorwire/text/protobuf_tree.h"

namespace tensorwire {

// A declaration that does not fit is more likely the user's mistake than the data's, so it is an
// error.
Status JsonLinesPrinter::FindTensors() {
  TW_ASSIGN(tensors_, TensorsOf(parser(), options_.declared, options_.limits));
  for (const StoredTensor& stored : tensors_) {
    if (stored.misfit == Misfit::kDeclared) return CheckFits(stored);
  }
  return {};
}

Result<bool> JsonLinesPrinter::WriteSliceOfTensor() {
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

Status JsonLinesPrinter::WriteOther(PaddedBytes record, Payload payload) {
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

}  // namespace tensorwire
