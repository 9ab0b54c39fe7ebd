// The checks that each record passes or fails by itself: its content, the required conditions, and
// what the reference has.

#pragma once

#include "tensorwire/query/filter.h"
#include "tensorwire/stats/drift.h"

namespace tensorwire {

struct CheckOptions {
  std::vector<std::pair<std::string, Expression>> required;  // Each with its text.
  std::optional<std::vector<FeatureReference>> reference;    // With each name and sort once.
  Listing listing;
};

class RecordChecker {
 public:
  explicit RecordChecker(CheckOptions options);

  // `whole` has all of the record's features, and `view` those that are selected.
  void Add(const Place& place, const ExampleView& whole, const ExampleView& view,
           const NameTable& names, std::span<const StoredTensor> tensors);
  void Note(const Place& place, RecordFault fault);
  RecordInspector& inspector() { return inspector_; }
  const Listing& listing() const { return listing_; }
  std::vector<FaultTally> Finish() { return std::move(faults_); }

 private:
  // What is known of a feature, or of a feature list, under one of the parser's names.
  struct Expected {
    std::optional<NameId> reference;
    std::optional<NameId> unexpected;  // Where its faults are counted, once there is one.
    std::optional<NameId> new_value;
    std::optional<NameId> length;
  };

  void CompareWithReference(const Place& place, NameId name, bool is_list,
                            std::span<const FeatureView> steps, const NameTable& names);
  // `known` saves a fault that many records have from being described for each.
  template <typename Describe>
  void Note(const Place& place, std::optional<NameId>& known, Describe describe);

  RecordInspector inspector_;
  std::vector<std::pair<std::string, Filter>> required_;
  std::vector<std::optional<NameId>> unmet_;
  std::optional<std::vector<FeatureReference>> reference_;
  Listing listing_;
  NameTable reference_names_;
  std::vector<ValueCounts> categories_;  // These three are by the reference's features.
  std::vector<uint64_t> last_present_;
  std::vector<std::optional<NameId>> missing_;
  std::vector<NameId> always_present_;
  std::vector<Expected> expected_;
  uint64_t records_ = 0;
  NameTable fault_keys_;
  std::vector<FaultTally> faults_;
};

}  // namespace tensorwire
