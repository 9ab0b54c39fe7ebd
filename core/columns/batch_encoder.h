// A Batch back to records: what a ColumnBuilder does, in reverse.

#pragma once

#include "tensorwire/columns/batch.h"
#include "tensorwire/example/example_encoder.h"

namespace tensorwire {

// Gives a binary array with a record for each row, whose names are in byte order. A null is left
// out, but a null step has no kind. Feature lists need Message::kSequenceExample. The fields may be
// in any order, and their values must be int64, float32, binary or null.
Result<Array> EncodeBatch(const Batch& batch, Message message);
// The same, a record at a time. A failure of `emit` ends it, and gets the row as its record.
Status EncodeBatch(const Batch& batch, Message message, const EmitRecord& emit);

}  // namespace tensorwire
