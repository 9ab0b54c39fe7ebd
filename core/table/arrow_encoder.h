// Arrow's record batches to records:
//
//   ArrowTable::Evidence ──▶ TablePlanner ──▶ ArrowEncoder, which finds more evidence in the values
//
// The caller merges that evidence and decides again, to learn of values that may not be rounded.

#pragma once

#include "tensorwire/table/arrow_reader.h"
#include "tensorwire/table/arrow_values.h"
#include "tensorwire/table/record_block.h"

namespace tensorwire {

struct ArrowEncoding {
  enum class Mode : uint8_t {
    kObserve,   // Only looks at the numbers of the plan's columns.
    kFeatures,  // By the plan.
    kRows,      // Just the fields of `schema`, as EncodeRows maps them. The plan gives the message.
    kPayloads,  // The one column holds whole records.
  };

  Mode mode = Mode::kFeatures;
  TablePlan plan;
  RowSchema schema;  // The features that it names must fit it.
  std::vector<std::pair<std::string, std::string>> constants;  // The values of the file's folders.
  bool fills_nulls = false;
  Limits limits;
};

class ArrowEncoder {
 public:
  ArrowEncoder(ArrowTable table, ArrowEncoding encoding, CopyBuffer copy = CopyFromMemory);

  // The batch must outlive the calls of Next. `first_row` is its place in the table.
  void Begin(const ArrowArray& batch, uint64_t first_row);
  bool done() const { return next_ == static_cast<uint64_t>(batch_->length); }
  // The framed records of the next rows, about a megabyte of them. All that come before a bad row
  // are given first; then this fails, with the row as its `record`.
  Result<Array> Next();
  // Since the last call.
  TableEvidence TakeEvidence();

 private:
  Status Encode(size_t count, uint64_t most_bytes);
  Status EncodeFeatures(const Array& rows);
  Status EncodeFields(const Array& rows);
  Status AddPayloads(const Array& rows);
  Result<Array> ConstantColumn(const ColumnPlan& plan, size_t rows) const;
  // As lists, in the mode kRows.
  Result<Array> ColumnOfField(const std::string& name, Kind kind, int depth, uint32_t field,
                              const Array& rows);
  Result<Array> VectorColumn(uint32_t field, const Array& rows);

  ArrowTable table_;
  ArrowEncoding encoding_;
  ArrowReader reader_;
  NameTable leaf_names_;
  std::vector<const ArrowLeaf*> leaves_;  // By leaf_names_.
  RecordBlock records_;
  Observer observer_;  // By the positions in the plan, or in the mode kRows in the schema.
  const ArrowArray* batch_ = nullptr;
  uint64_t first_row_ = 0;
  uint64_t next_ = 0;
  size_t rows_a_step_ = 256;
};

}  // namespace tensorwire
