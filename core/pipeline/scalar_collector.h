// The sink for the event logs of one run: the points of TensorBoard's scalar charts.

#pragma once

#include "tensorwire/pipeline/summary_sink.h"
#include "tensorwire/query/filter.h"

namespace tensorwire {

struct ScalarPoint {
  int64_t step = 0;
  double wall_time = 0;
  double value = 0;
  int64_t tag = 0;  // Counted in the order in which tags first occur.
};

struct ScalarPoints {
  Buffer points;   // ScalarPoint.
  Array new_tags;  // Binary: those that have occurred since the last call.
};

class ScalarCollector : public SummarySink {
 public:
  // `where` tests the features run, tag, step and value, the last as a float of 32 bits.
  ScalarCollector(std::string run, std::optional<Expression> where, const Limits& limits);

  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return points_.size() >= 256 << 10; }
  ScalarPoints Finish();

 private:
  Status AddValue(const LoggedValue& value) override;
  std::optional<double> NumberIn(Bytes tensor);
  Result<bool> Keeps(const LoggedValue& value, float number);

  std::optional<Filter> filter_;
  ExampleParser row_parser_;
  size_t tags_taken_ = 0;
  ByteBuffer points_;
};

}  // namespace tensorwire
