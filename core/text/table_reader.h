// What the readers of CSV and JSON share. A file is read in blocks, which may go to different
// readers, and usually twice: for the evidence of its columns' types, and then to encode its rows.

#pragma once

#include "tensorwire/text/row_writer.h"

namespace tensorwire {

struct TextBlock {
  // Valid UTF-8 that begins where the last block's `used` ended. Reading changes it.
  ByteBuffer text;
  bool is_last = true;
  uint32_t state = 0;  // From the last block.
  bool observes = false;
  bool encodes = false;
};

struct BlockProgress {
  size_t used = 0;  // The rest is part of a row, and must be given again with more.
  size_t rows = 0;
  uint32_t state = 0;
  Status fault;  // Of the row at `used`.
};

class TableReader {
 public:
  explicit TableReader(TextTable table);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  virtual ~TableReader();

  BlockProgress Read(TextBlock& block, const EmitRecord& emit);
  // Since the last call. Its positions are offsets in the block.
  TableEvidence TakeEvidence();

 protected:
  // Gives a column of the evidence its name.
  virtual void Describe(uint32_t column, ColumnEvidence& evidence) const {
    evidence.name = table_.columns[column].name;
  }
  // Finds the next row from `at`, which it moves to the row's start, and returns the row's end.
  // Null if the text has no further whole row; `at` is then where the unused text begins.
  virtual Result<char*> NextRow(char*& at, char* end, bool is_last, uint32_t& state) = 0;
  // Observes that row, or encodes it, or does both with one look at each value. It returns the
  // record, if the block is to be encoded.
  virtual Result<Bytes> ReadRow(const TextBlock& block) = 0;

  TextTable table_;
  Observer evidence_;
  RowWriter writer_;
};

}  // namespace tensorwire
