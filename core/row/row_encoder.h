// Typed rows to Examples, as Spark's TensorFlow connector maps them.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/example/example_scanner.h"
#include "tensorwire/row/row_schema.h"

namespace tensorwire {

// Gives a binary array with a record for each row. A failure's `record` is the row.
//
// `rows` is a struct with a child for each field, in order: a list for each of its arrays, around
// int32, int64, bool, float32, float64 or binary values. Only the outermost level may have nulls.
// A vector is a struct of `size` (int64, negative if it is dense), `indices` (lists of int64) and
// `values` (lists of floats).
Result<Array> EncodeRows(const Array& rows, const RowSchema& schema, Message message,
                         const Limits& limits = {});

}  // namespace tensorwire
