// The sink that makes a record of each step of an episode, a feature list or a ranking list. What
// is not a part of the steps is repeated, and the feature `step` counts from 0.

#pragma once

#include "tensorwire/detect/declared_tensor.h"
#include "tensorwire/example/sink.h"

namespace tensorwire {

struct StepOptions {
  // Features and feature lists, or groups of them, as `steps` is for `steps/action`. In a record
  // that has nothing of that name, `steps` stands for all the feature lists.
  std::vector<std::string> names;
  // A step has one value of each feature, unless a shape says more: one of these, or a feature
  // NAME/shape.
  std::vector<DeclaredTensor> declared;
  Limits limits;
};

struct Steps {
  Array frames;           // Binary, with a whole frame for each step.
  uint32_t stepless = 0;  // How many records had none.
};

class StepCollector : public Sink {
 public:
  explicit StepCollector(StepOptions options, size_t batch_bytes = 1 << 20)
      : options_(std::move(options)), batch_bytes_(batch_bytes) {}

  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return frames_.size() >= batch_bytes_; }
  Steps Finish();

 private:
  // What one name gives to each step.
  struct Part {
    enum class Role : uint8_t { kRepeated, kValues, kSteps, kNumber };

    std::string_view name;
    Role role = Role::kRepeated;
    bool is_list = false;
    FeatureView feature;  // With kValues, the data that is left.
    std::span<const FeatureView> steps;
    uint64_t values_a_step = 1;
  };

  bool IsNamed(std::string_view name) const;
  void FindParts(const ExampleView& view);
  void ApplyShape(Part& part);
  Result<uint64_t> CountSteps() const;
  void AddStep(uint64_t step);

  StepOptions options_;
  size_t batch_bytes_;
  std::vector<Part> parts_;  // Of the record in hand, in the byte order of their names.
  ByteBuffer features_;
  ByteBuffer lists_;
  ByteBuffer scratch_;
  ByteBuffer frames_;
  ListBuilder sizes_;
  uint32_t stepless_ = 0;
};

}  // namespace tensorwire
