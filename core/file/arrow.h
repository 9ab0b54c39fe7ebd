// Batches for pyarrow, DuckDB, Polars or any other user of Arrow's C stream interface.

#pragma once

#include "tensorwire/file/error.h"
#include "tensorwire/file/options.h"
#include "tensorwire/file/paths.h"
#include "tensorwire/row/row_schema.h"
#include "tensorwire/table/arrow_abi.h"
#include "tensorwire/table/tensor_survey.h"

namespace tensorwire {

// A feature is a list of int64, float32 or binary, and a feature list is a list of those; each is
// null where a record lacks it. Values are not copied. A stream has one schema, so this call first
// reads all the records for their names and kinds, and throws what that meets. A later failure
// comes through the stream, as an error with its message.
void ExportArrowStream(const Paths& paths, FileOptions options, ArrowArrayStream* stream);

// The columns of a table, as `convert` writes it to Arrow or Parquet.
struct TableLayout {
  RowSchema fields;
  std::vector<TensorColumn> tensors;  // They follow the fields.
  uint64_t records = 0;               // How many there were when the tensors were found.
};

// Reads all the records once, and with `finds_tensors` twice.
TableLayout LayoutOf(const Paths& paths, const FileOptions& options, bool finds_tensors = false);

// With no column in the layout, the records are not parsed, and are the binary column "record".
void ExportTableStream(const Paths& paths, FileOptions options, const TableLayout& layout,
                       ArrowArrayStream* stream);

}  // namespace tensorwire
