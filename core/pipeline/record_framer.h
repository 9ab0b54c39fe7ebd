// The end of an import: checks each new record, and frames it.

#pragma once

#include "tensorwire/row/row_checker.h"

namespace tensorwire {

class RecordFramer {
 public:
  // The features that the schema names must fit it. It may be empty.
  RecordFramer(RowSchema schema, const Limits& limits);

  Status Add(Bytes record);
  // A binary array of the frames since the last call. Together they are a TFRecord file.
  Array Finish() { return frames_.Finish(DType::kString); }

 private:
  RowChecker checker_;
  ExampleParser parser_;
  uint64_t max_record_bytes_;
  ValuesBuilder frames_;
};

}  // namespace tensorwire
