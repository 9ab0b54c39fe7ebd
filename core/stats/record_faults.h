// What can be seen to be wrong in one record alone: its boxes, images and tensors.

#pragma once

#include "tensorwire/detect/record_tensors.h"
#include "tensorwire/query/name_finder.h"

namespace tensorwire {

enum class Check : uint8_t {
  kKind,
  kNan,
  kLength,
  kImage,
  kBox,
  kSparse,
  kRequire,
  kMissing,
  kUnexpected,
  kNewValue,
  kDrift
};

struct RecordFault {
  // The same for all the faults that one finding covers.
  std::string Key() const {
    return StrCat(static_cast<int>(check), " ", rule.size(), " ", rule, feature);
  }

  Check check = Check::kKind;
  std::string feature;
  std::string
      rule;  // What to do about it, as a sentence. It also tells the rules of one check apart.
  std::string detail;  // What this record has, as a sentence.
  int box = -1;
  // Healthy data has it too, so it is only worth showing to someone who looks at the record.
  bool is_minor = false;
  int reference = -1;  // For a new value, the position of its feature in the reference.
};

// For the records of one parser.
class RecordInspector {
 public:
  RecordInspector();

  // As in record_tensors.h, but quick where no name or value suggests a tensor. Past a limit it
  // finds none.
  std::vector<StoredTensor> TensorsOf(const ExampleParser& parser,
                                      std::span<const DeclaredTensor> declared = {});
  // `tensors` are from the call above.
  std::vector<RecordFault> FaultsOf(const ExampleView& view, const NameTable& names,
                                    std::span<const StoredTensor> tensors);

 private:
  NameFinder box_parts_;
  std::vector<uint8_t> suggests_tensor_;  // By name.
};

// The features of boxes and their labels, and what is wrong with those that were found by these
// names.
NameTable BoxNames();
void AddBoxFaults(std::span<const Found> parts, std::vector<RecordFault>& faults);
void AddImageFaults(const FeatureView& feature, bool is_step, const ExampleView& view,
                    const NameTable& names, std::vector<RecordFault>& faults);
// `feature` has the tensor's values.
void AddTensorFaults(const StoredTensor& stored, std::string_view feature,
                     std::vector<RecordFault>& faults);

// Whether a feature with this name holds images, or should.
bool IsImageName(std::string_view name);
// Whether it has a value for each object in an image, so that any length is right, however rare.
inline bool IsPerObject(std::string_view name) { return name.starts_with("image/object/"); }

// Of a record that is not an Example, and may be an image or a tensor itself.
std::vector<RecordFault> FaultsOfOtherRecord(Bytes record);

}  // namespace tensorwire
