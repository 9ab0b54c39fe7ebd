// The sink for the images and sounds in the event logs of one run. Each becomes an Example with the
// features media, run, step and tag.

#pragma once

#include "tensorwire/pipeline/summary_sink.h"

namespace tensorwire {

class MediaCollector : public SummarySink {
 public:
  MediaCollector(std::string run, const Limits& limits) : SummarySink(std::move(run), limits) {}

  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return frames_.byte_size() >= 1 << 20; }
  // Binary, with a whole frame for each.
  Array Finish() { return frames_.Finish(DType::kString); }

 private:
  Status AddValue(const LoggedValue& value) override;
  void AddFile(const LoggedValue& value, Bytes file);

  ValuesBuilder pending_;  // Of one event, which may yet be refused.
  ValuesBuilder frames_;
};

}  // namespace tensorwire
