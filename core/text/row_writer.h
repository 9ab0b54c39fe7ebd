// Encodes the values of one row of a text table, as the kinds of their columns.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/example/example_encoder.h"
#include "tensorwire/table/plan.h"
#include "tensorwire/text/text_value.h"

namespace tensorwire {

struct TextTable {
  std::vector<ColumnPlan> columns;
  Message message = Message::kExample;
  std::vector<std::pair<std::string, std::string>> constants;  // The values of the file's folders.
  bool fills_nulls = false;  // Otherwise a null among a list's values is an error.
  Limits limits;
};

class RowWriter {
 public:
  // The table must outlive it.
  explicit RowWriter(const TextTable& table);

  // In any order, each column once. Kind::kNone with no values is a feature with no kind.
  Status AddFeature(uint32_t column, Kind kind, std::span<const TextValue> values);
  // The same for one value of the column's own kind, faster.
  Status AddValue(uint32_t column, const TextValue& value);
  Status AddStep(uint32_t column, Kind kind, std::span<const TextValue> values);
  // Of the steps since the last call.
  void AddFeatureList(uint32_t column);

  // The record, until the next call.
  Result<Bytes> Finish(Message message);
  // Forgets a row that has failed.
  void Discard();

  // An error about a value in a column.
  Status Misfit(uint32_t column, const TextValue& value, std::string_view problem) const;

 private:
  // Writes the values into packed_. It may change the kind.
  Status Pack(uint32_t column, Kind& kind, std::span<const TextValue> values);
  Status PackOne(uint32_t column, Kind kind, const TextValue& value);
  void EndEntry(uint32_t column, bool is_list);
  Status Sort();

  const TextTable& table_;
  std::vector<Buffer> names_;
  std::vector<uint32_t> ranks_;  // Each column's place in the byte order of the names.
  std::vector<std::pair<uint32_t, Buffer>> constants_;
  ByteBuffer packed_;
  ByteBuffer steps_;
  ByteBuffer entries_;
  ByteBuffer ends_;  // Of each entry in entries_.
  ByteBuffer keys_;  // Of each entry: whether it is a list, its rank, and its position.
  size_t list_bytes_ = 0;
  ByteBuffer record_;
};

}  // namespace tensorwire
