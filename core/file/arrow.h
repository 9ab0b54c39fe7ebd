// Batches for pyarrow, DuckDB, Polars or any other user of Arrow's C stream interface.

#pragma once

#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/table/arrow_abi.h"

namespace tensorwire {

// A feature is a list of int64, float32 or binary, and a feature list is a list of those; each is
// null where a record lacks it. Values are not copied. A stream has one schema, so this call first
// reads all the records for their names and kinds, and throws what that meets. A later failure
// comes through the stream, as an error with its message.
void ExportArrowStream(const Paths& paths, FileOptions options, ArrowArrayStream* stream);

}  // namespace tensorwire
