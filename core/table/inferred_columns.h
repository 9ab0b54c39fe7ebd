// The columns of a table that holds some records, from the report of `schema` (stats/report.h).

#pragma once

#include "tensorwire/base/json.h"
#include "tensorwire/base/limits.h"
#include "tensorwire/row/row_schema.h"

namespace tensorwire {

// A scalar where each record has one value, and a string where each is text. The features that are
// `left_out` get none. A failure's `file` is one of the report's files.
Result<RowSchema> InferredColumns(const JsonValue& schema,
                                  std::span<const std::string> left_out = {});

// Arrow and Parquet keep a place for every cell, so a wide table that is nearly all nulls is far
// larger than its records. This fails for such a table.
Status CheckTableSize(const JsonValue& schema, const Limits& limits);

}  // namespace tensorwire
