#include "tensorwire/stats/record_faults.h"

#include "tensorwire/detect/image_header.h"

namespace tensorwire {
namespace {

// An empty value may be an image that is missing.
[[gnu::always_inline]] inline bool MayHoldImage(const FeatureView& feature) {
  if (feature.kind != Kind::kBytes) return false;
  bool is_found = false;
  ForEachString(feature, [&](Bytes value) {
    is_found = is_found || value.empty() || ReadImageHeader(value);
  });
  return is_found;
}

// Whether its first value begins as a TensorProto does: with a dtype, and then the shape.
[[gnu::always_inline]] inline bool MayHoldTensor(const FeatureView& feature) {
  constexpr size_t kShortest = 6;
  if (feature.kind != Kind::kBytes || feature.data.size() < kShortest) return false;
  const uint8_t* first = feature.data.data() + 1;
  while (*first++ >= 0x80) {
  }
  return first[0] == 0x08 && first[2] == 0x12;
}

}  // namespace

RecordInspector::RecordInspector() : box_parts_(BoxNames()) {}

std::vector<StoredTensor> RecordInspector::TensorsOf(const ExampleParser& parser,
                                                     std::span<const DeclaredTensor> declared) {
  const ExampleView& view = parser.view();
  while (suggests_tensor_.size() < parser.names().size())
    suggests_tensor_.push_back(NameSuggestsTensor(parser.names()[suggests_tensor_.size()]) ? 1 : 0);
  const auto is_promising = [&](const FeatureView& one) {
    return suggests_tensor_[one.name] != 0 || MayHoldTensor(one);
  };
  bool is_worth_searching = !declared.empty();
  for (const FeatureView& feature : view.features) is_worth_searching |= is_promising(feature);
  for (const FeatureView& step : view.steps) is_worth_searching |= is_promising(step);
  if (!is_worth_searching) return {};
  Result<std::vector<StoredTensor>> found =
      tensorwire::TensorsOf(parser, declared, declared.empty() ? kSearchLimits : Limits());
  return found.ok() ? std::move(*found) : std::vector<StoredTensor>();
}

std::vector<RecordFault> RecordInspector::FaultsOf(const ExampleView& view, const NameTable& names,
                                                   std::span<const StoredTensor> tensors) {
  std::vector<RecordFault> faults;
  for (const bool are_steps : {false, true}) {
    for (const FeatureView& feature : are_steps ? view.steps : view.features) {
      if (MayHoldImage(feature)) AddImageFaults(feature, are_steps, view, names, faults);
    }
  }
  const std::span<const Found> boxes = box_parts_.Find(view, names);
  bool has_boxes = false;
  for (const Found& part : boxes) has_boxes |= !part.features.empty();
  if (has_boxes) AddBoxFaults(boxes, faults);
  for (const StoredTensor& stored : tensors)
    AddTensorFaults(stored, names[stored.features[0]], faults);
  return faults;
}

}  // namespace tensorwire
