// Adds or replaces one feature with a computed one. Every other byte stays as it is, and in a
// record whose names are in order the new one takes its place among them.

#pragma once

#include "tensorwire/example/example_parser.h"
#include "tensorwire/query/calculator.h"

namespace tensorwire {

struct Setting {
  Assignment assignment;
  // The kind that earlier records have had, if they were edited elsewhere.
  Kind kind = Kind::kNone;
};

class Setter {
 public:
  // `cast` is the kind that the feature will be given afterwards, if any.
  Setter(Setting setting, Kind cast);

  // Appends the edited record. `view` has all its features, and `names` is always the same table.
  // Fails if the value cannot be computed or stored, or has another kind than it had before.
  Status Apply(Bytes record, const ExampleView& view, const NameTable& names, ByteBuffer& out);
  Kind kind() const { return kind_; }
  // In how many records so far the result was absent.
  uint64_t absent() const { return absent_; }

 private:
  Status MakeEntry(const ComputedList& list);
  Status Pack(std::span<const Computed> values, Kind kind);
  Status Rewrite(Bytes record, bool is_sequence, uint32_t new_map, ByteBuffer& out);

  std::string name_;
  ExpressionNode value_;
  NameFinder finder_;
  Kind kind_;
  Kind cast_;
  uint64_t absent_ = 0;
  Calculator calculator_;
  ByteBuffer packed_;
  ByteBuffer steps_;
  ByteBuffer entry_;  // Empty if the result is absent.
};

}  // namespace tensorwire
