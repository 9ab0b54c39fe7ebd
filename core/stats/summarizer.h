// Builds a Summary from records, in memory that grows only with the number of names.

#pragma once

#include "tensorwire/stats/summary.h"

namespace tensorwire {

class Summarizer : public Sink {
 public:
  // `declared` is in the byte order of its names.
  explicit Summarizer(std::vector<DeclaredTensor> declared = {}) : declared_(std::move(declared)) {}

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kDetected; }
  Status Add(const Record& record, Payload payload) override;
  // Of all the records so far.
  Summary summary() const;

 private:
  FeatureSummary& Enter(std::vector<FeatureSummary>& by_name, NameId name, uint32_t wire_size,
                        bool is_filled);
  void AddList(const FeatureListView& list, const Place& place);
  void AddValues(const FeatureView& feature, const Place& place, FeatureSummary& summary);
  void NoteTensorInRecord(PaddedBytes record);
  void NoteTensorsInFeatures();
  void NoteTensor(const StoredTensor& stored, uint64_t present, uint64_t filled, bool is_filled);

  std::vector<DeclaredTensor> declared_;
  bool worth_searching_ = false;  // Whether the record is among the first few to have some name.
  Summary totals_;                // With its features by NameId, and some of them unused.
  ByteBuffer scratch_;
};

}  // namespace tensorwire
