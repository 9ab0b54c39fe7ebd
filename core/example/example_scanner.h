// The tuned half of Example decoding. It checks a record and finds its features' spans, but only if
// the record has the shape that every ordinary writer gives it: known fields alone, the key before
// the value, one packed run in a list, each name once. It says nothing about other records, not
// even whether they are valid; ExampleParser hands those to Protobuf-lite.

#pragma once

#include "tensorwire/example/name_table.h"

namespace tensorwire {

// To an Example, feature lists are an unknown field.
enum class Message : uint8_t { kExample, kSequenceExample };

class ExampleScanner {
 public:
  explicit ExampleScanner(uint64_t max_names) : names_(max_names), slots_(1) {}

  // Whether the record is ordinary. If so, view() describes it until the next call.
  bool Scan(PaddedBytes record, Message message);
  ExampleView& view() { return view_; }
  NameTable& names() { return names_; }
  const NameTable& names() const { return names_; }
  // Why the last scan gave up, if that was for a limit.
  Status TakeFailure() { return std::exchange(failure_, Status()); }

 private:
  // What is remembered of a name, to predict the next record. Slot n + 1 belongs to name n, and
  // slot 0 stands for the start of a record.
  struct alignas(128) Slot {
    // The last entry of this name, up to its values. An entry that begins with the same bytes has
    // the same name, kind and sizes, so one vector comparison does all of its parsing.
    uint8_t prefix[32] = {};
    uint32_t prefix_bits = 0;  // Which of those bytes count; none if the entry cannot be predicted.
    uint32_t data_offset = 0;
    uint32_t varint_bits = 0;  // A bit for each byte of a short run of varints.
    bool long_varints = false;
    FeatureView feature;
    uint32_t next[2] = {};         // The slots that followed this one: the usual one first.
    uint64_t seen_as_feature = 0;  // The scan in which it was, for finding repeats.
    uint64_t seen_as_list = 0;
    bool odd = false;
  };

  bool ScanFeatures(PaddedBytes map);
  bool ScanLists(PaddedBytes map);
  uint32_t Relearn(const uint8_t* entry, const uint8_t* end, uint32_t previous);
  uint32_t SlotOf(Bytes name);

  NameTable names_;
  std::vector<Slot> slots_;
  uint64_t scans_ = 0;
  std::vector<FeatureView> features_;  // Room for one of each name.
  size_t feature_count_ = 0;
  ByteBuffer lists_;
  ByteBuffer steps_;
  ExampleView view_;
  Status failure_;
};

}  // namespace tensorwire
