// Builds a Summary from records, in memory that grows only with the number of names.

#pragma once

#include "tensorwire/example/summary.h"

namespace tensorwire {

class Summarizer : public PayloadSink {
 public:
  explicit Summarizer(std::optional<Payload> payload = {}, const ParseOptions& options = {})
      : PayloadSink(payload, options) {}

  Status Add(const Record& record) override;
  // Of all the records so far.
  Summary summary() const;

 private:
  FeatureSummary& Enter(std::vector<FeatureSummary>& by_name, NameId name, uint32_t wire_size);
  void AddValues(const FeatureView& feature, const Place& place, FeatureSummary& summary);

  void NoteTensors(PaddedBytes record);

  bool has_new_names_ = false;  // Whether the record is among the first few to have some name.
  Summary totals_;              // With its features by NameId, and some of them unused.
  ByteBuffer scratch_;
};

}  // namespace tensorwire
