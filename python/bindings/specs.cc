// Feature specs, and the tensors that they describe.

#include "decoders.h"

namespace tensorwire::py {
namespace {

FeatureSpec SpecFrom(nb::handle given) {
  const auto spec = nb::cast<nb::dict>(given);
  FeatureSpec own = {
      .name = nb::cast<std::string>(spec["name"]),
      .key = nb::cast<std::string>(spec["key"]),
      .type = static_cast<FeatureSpec::Type>(nb::cast<int>(spec["type"])),
      .kind = KindFrom(spec["kind"]),
      .shape = OptionAt<Shape>(spec, "shape").value_or(Shape()),
      .allow_missing = OptionAt<bool>(spec, "allow_missing").value_or(false),
      .index_keys = TextsFrom(OptionAt<nb::list>(spec, "index_keys").value_or(nb::list())),
      .already_sorted = OptionAt<bool>(spec, "already_sorted").value_or(false),
      .row_splits_dtype =
          OptionAt<bool>(spec, "has_wide_splits").value_or(false) ? DType::kInt64 : DType::kInt32};
  if (const auto value = OptionAt<nb::object>(spec, "default_value"))
    own.default_value = TensorFrom(*value);
  for (const nb::handle one : OptionAt<nb::list>(spec, "partitions").value_or(nb::list()))
    own.partitions.push_back({static_cast<Partition::Type>(nb::cast<int>(one[0])),
                              nb::cast<std::string>(one[1]), nb::cast<int64_t>(one[2])});
  return own;
}

nb::object ToValue(const ParsedFeature& feature, ParsedAs form) {
  const std::vector<Tensor>& parts = feature.parts;
  if (feature.type == ParsedFeature::Type::kSparse)
    return py::ToValue(SparseTensor{parts[0], parts[1], parts[2]});
  const bool is_dense = feature.type == ParsedFeature::Type::kDense || parts.size() == 1;
  nb::object value =
      is_dense && form == ParsedAs::kRecord ? ToRecordValue(parts[0]) : py::ToValue(parts[0]);
  for (size_t i = parts.size(); !is_dense && i-- > 1;)
    value = Classes::Get().ragged(value, py::ToValue(parts[i]));
  return value;
}

}  // namespace

std::optional<Specs> SpecsAt(const nb::dict& options) {
  const auto features = OptionAt<nb::list>(options, "spec");
  const auto lists = OptionAt<nb::list>(options, "sequence_spec");
  if (!features && !lists) return std::nullopt;
  Specs specs = {lists ? Message::kSequenceExample : Message::kExample};
  for (const nb::handle one : features.value_or(nb::list()))
    specs.features.push_back(SpecFrom(one));
  for (const nb::handle one : lists.value_or(nb::list()))
    specs.feature_lists.push_back(SpecFrom(one));
  Require(CheckSpecs(specs));
  return specs;
}

ParsedObjects ToObjects(ParsedBatch batch, ParsedAs form) {
  ParsedObjects objects;
  for (const bool are_lists : {false, true}) {
    for (ParsedFeature& feature : are_lists ? batch.feature_lists : batch.features) {
      if (form != ParsedAs::kBatch) feature.RemoveBatchDimension();
      const nb::object name = ToText(feature.name);
      (are_lists ? objects.feature_lists : objects.features)[name] = ToValue(feature, form);
      if (are_lists && feature.type == ParsedFeature::Type::kDense && feature.parts.size() > 1)
        objects.lengths[name] = ToValue(feature.parts[1]);
    }
  }
  return objects;
}

}  // namespace tensorwire::py
