// The sink for the event logs of one run: the points of TensorBoard's scalar charts.
//
// TensorFlow 1 and PyTorch write a scalar as a `simple_value`. TensorFlow 2 writes a tensor of one
// element, whose tag's first metadata names the plugin "scalars".

#pragma once

#include "tensorwire/base/wire.h"
#include "tensorwire/example/sink.h"
#include "tensorwire/query/filter.h"
#include "tensorwire/tensor/tensor_reader.h"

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

class ScalarCollector : public Sink {
 public:
  // `where` tests the features run, tag, step and value, the last as a float of 32 bits.
  ScalarCollector(std::string run, std::optional<Expression> where, const Limits& limits);

  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kNone; }
  Status Add(const Record& record, Payload payload) override;
  bool Full() const override { return points_.size() >= 256 << 10; }
  ScalarPoints Finish();

 private:
  enum class Plugin : uint8_t { kUnknown, kScalars, kOther };

  Status AddSummary(Bytes summary, const ScalarPoint& event);
  Status AddValue(Bytes value, ScalarPoint point);
  std::optional<double> NumberIn(Bytes tensor);
  Result<bool> Keeps(const ScalarPoint& point);

  std::string run_;
  Limits limits_;
  std::optional<Filter> filter_;
  ExampleParser row_parser_;
  TensorReader tensors_;
  NameTable tags_;
  std::vector<Plugin> plugins_;  // By tag.
  ValuesBuilder new_tags_;
  ByteBuffer points_;
};

}  // namespace tensorwire
