// Encodes the records of a tape (example_tape.h). On the way in, a TapeRecord word precedes each.

#pragma once

#include "tensorwire/example/example_encoder.h"
#include "tensorwire/example/example_tape.h"

namespace tensorwire {

// A payload is one string, already encoded, and has no other word.
enum class TapeRecord : uint8_t { kExample, kSequenceExample, kPayload };

class TapeEncoder {
 public:
  // Calls `emit` with each record, until that fails. The tape is trusted.
  Status Encode(const Tape& tape, const EmitRecord& emit);

 private:
  struct Entry {
    NameId name;
    uint32_t first;  // In values_.
    uint32_t count;
  };

  void LearnNames(const Array& names);
  FeatureValues ReadFeature();
  void EncodeMap(bool of_lists);

  std::vector<Buffer> names_;
  std::vector<uint32_t> ranks_;  // Each name's place in byte order.
  const uint32_t* word_ = nullptr;
  FeatureValues next_[4];  // By Kind: where its next values are.
  std::vector<Entry> entries_;
  std::vector<uint64_t> order_;
  std::vector<FeatureValues> values_;
  ExampleEncoder encoder_;
};

}  // namespace tensorwire
