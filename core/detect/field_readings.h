// How to read the fields of messages that have no schema. Bytes that are a message in one record
// may look like text in the next, so each path of field numbers gets one reading, from all the
// values that it has in a sample. A path that the sample lacks gets it from its first record.

#pragma once

#include "tensorwire/base/wire.h"
#include "tensorwire/example/sink.h"

namespace tensorwire {

class FieldReadings {
 public:
  using Path = uint32_t;
  static constexpr Path kTop = 0;

  explicit FieldReadings(const Limits& limits);

  // Adds to the sample.
  void Learn(Bytes message) { Learn(message, kTop, 1); }
  // Fixes the readings of the paths so far. Later messages teach only of others.
  void EndSample() { ++sample_; }

  // Of a field in a message that has been learned from.
  Path Below(Path parent, const WireField& field) const;
  // Of a delimited field: kProtobuf, kText or, if it could be both or is neither, kBytes.
  Payload ContentOf(Path path) const;
  // Of a field of fixed size.
  bool IsFloat(Path path) const;

 private:
  struct Evidence {
    uint64_t sample = 0;  // The one that it is from.
    uint32_t values = 0;
    uint32_t messages = 0;
    uint32_t texts = 0;
    uint32_t floats = 0;
  };
  // Stands for all paths past the limit on names, and never has evidence.
  static constexpr Path kUnknown = 1;

  void Learn(Bytes message, Path parent, uint64_t depth);

  uint64_t max_depth_;
  uint64_t sample_ = 0;
  NameTable paths_;
  std::vector<Evidence> evidence_;  // By path.
};

}  // namespace tensorwire
