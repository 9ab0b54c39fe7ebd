// The tuned half of Example decoding. It checks a record and finds its features' spans, but only if
// the record has the shape that every ordinary writer gives it: known fields alone, the key before
// the value, one packed run in a list, each name once. It says nothing about other records, not
// even whether they are valid; ExampleParser hands those to Protobuf-lite.

#pragma once

#include "tensorwire/example/entry_pattern.h"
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
  // Whether some record has had the name. A name may be numbered before that.
  bool HasSeen(NameId name) const {
    return name + 1 < slots_.size() &&
           (slots_[name + 1].seen_as_feature | slots_[name + 1].seen_as_list) != 0;
  }
  // Why the last scan gave up, if that was for a limit.
  Status TakeFailure() { return std::exchange(failure_, Status()); }

 private:
  // What is remembered of a name, to predict the next record. Slot n + 1 belongs to name n, and
  // slot 0 stands for the start of a record.
  struct Slot {
    void Learn(const uint8_t* entry, const FeatureView& held);
    EntryPattern pattern;          // Of a recent entry of this name,
    FeatureView feature;           // and what that held.
    uint32_t next[2] = {};         // The slots that followed this one: the usual one first.
    uint64_t second_taken = 0;     // The last scan in which the usual one did not.
    uint64_t seen_as_feature = 0;  // The scan in which it was, for finding repeats.
    uint64_t seen_as_list = 0;
    uint64_t unpredicted = 0;     // The last scan in which it was not as predicted.
    bool counts_varints = false;  // The pattern does not cover them.
    bool odd = false;
  };

  struct Position {
    const uint8_t* at;
    uint32_t slot;  // Of the entry before it.
  };

  Position TakePredicted(Position position, const uint8_t* end);
  bool ScanFeatures(PaddedBytes map);
  bool ScanLists(PaddedBytes map);
  Position TakeUnpredicted(Position position, const uint8_t* end);
  uint32_t SlotAfter(uint32_t previous, Bytes name);
  uint32_t SlotOf(Bytes name);

  NameTable names_;
  std::vector<Slot> slots_;
  uint64_t scans_ = 0;
  bool knows_odd_names_ = false;
  std::vector<FeatureView> features_;  // Room for one of each name.
  size_t feature_count_ = 0;
  ByteBuffer lists_;
  ByteBuffer steps_;
  ExampleView view_;
  Status failure_;
};

}  // namespace tensorwire
