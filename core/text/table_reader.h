// What the readers of CSV and JSON share. A file is read in blocks, which may go to different
// readers, and usually twice: for the evidence of its columns' types, and then to encode its rows.

#pragma once

#include "tensorwire/text/evidence.h"
#include "tensorwire/text/row_writer.h"

namespace tensorwire {

struct TextBlock {
  // Valid UTF-8 that begins where the last block's `used` ended. Reading changes it.
  ByteBuffer text;
  bool is_last = true;
  uint32_t state = 0;  // From the last block.
  bool observes = false;
  // Rows from `skip` up to `end` are encoded, and none is read after those. With 0, none is encoded
  // and all are read.
  uint64_t skip = 0;
  uint64_t end = 0;
};

struct BlockProgress {
  size_t used = 0;  // The rest is part of a row, and must be given again with more.
  size_t rows = 0;
  uint32_t state = 0;
};

class TableReader {
 public:
  explicit TableReader(TextTable table);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  virtual ~TableReader();

  // A failure's offset is in the block.
  Result<BlockProgress> Read(TextBlock& block, const EmitRecord& emit);

  Evidence& evidence() { return evidence_; }
  // The name of a column in the evidence, and that of the objects that it was first found in.
  virtual std::string_view NameOf(uint32_t column) const { return table_.columns[column].name; }
  virtual std::optional<uint32_t> ParentOf(uint32_t /*column*/) const { return std::nullopt; }

 protected:
  // Finds the next row from `at`, which it moves to the row's start, and returns the row's end.
  // Null if the text has no further whole row; `at` is then where the unused text begins.
  virtual Result<char*> NextRow(char*& at, char* end, bool is_last, uint32_t& state) = 0;
  // These two are about that row.
  virtual Status Observe() = 0;
  virtual Result<Bytes> Encode() = 0;

  TextTable table_;
  Evidence evidence_;
  RowWriter writer_;
};

}  // namespace tensorwire
