// What the sinks for event logs share: the walk from an Event to the values of its summary.

#pragma once

#include "tensorwire/base/wire.h"
#include "tensorwire/example/sink.h"
#include "tensorwire/tensor/tensor_reader.h"

namespace tensorwire {

class SummarySink : public Sink {
 public:
  Parsing Prepare(ParseOptions& /*options*/) const override { return Parsing::kNone; }

 protected:
  // TensorFlow 1 and PyTorch give each sort of value a field of its own. TensorFlow 2 writes a
  // tensor, and its tag's first metadata names the plugin that shows it.
  enum class Plugin : uint8_t { kUnknown, kScalars, kImages, kAudio, kOther };

  struct LoggedValue {
    int64_t step = 0;
    double wall_time = 0;
    NameId tag = 0;  // Counted in the order in which tags first occur.
    Plugin plugin = Plugin::kUnknown;
    std::optional<float> number;
    Bytes file;    // An encoded image or sound.
    Bytes tensor;  // If it is neither of those.
  };

  SummarySink(std::string run, const Limits& limits)
      : run_(std::move(run)), limits_(limits), tags_(limits.max_feature_names) {}

  // Calls AddValue with each.
  Status AddEvent(Bytes event);
  virtual Status AddValue(const LoggedValue& value) = 0;
  // Appends the entries run, step and tag, in that order.
  void AppendPlace(const LoggedValue& value, ByteBuffer& entries) const;

  std::string run_;
  Limits limits_;
  NameTable tags_;
  TensorReader tensors_;

 private:
  Status ReadValue(Bytes message, LoggedValue value);

  std::vector<Plugin> plugins_;  // By tag.
};

}  // namespace tensorwire
