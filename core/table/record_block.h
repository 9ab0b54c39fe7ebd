// The end of an import: checks each new record and frames it, on whichever thread has made it.

#pragma once

#include "tensorwire/row/row_checker.h"

namespace tensorwire {

class RecordBlock {
 public:
  // The features that the schema names must fit it. It may be empty.
  RecordBlock(RowSchema schema, const Limits& limits);

  // A record that is refused is left out.
  Status Add(Bytes record);
  size_t size() const { return sizes_.length(); }
  size_t byte_size() const { return bytes_.size(); }
  // A binary array of the frames since the last call. Together they are a TFRecord file.
  Array Finish() { return Array::Binary(sizes_.FinishOffsets(), bytes_.Finish()); }

 private:
  RowChecker checker_;
  ExampleParser parser_;
  uint64_t max_record_bytes_;
  ListBuilder sizes_;
  ByteBuffer bytes_;
};

}  // namespace tensorwire
