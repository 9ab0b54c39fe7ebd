// Features to the columns of a table, with the types of a row schema.

#pragma once

#include "tensorwire/row/row_checker.h"

namespace tensorwire {

// Lists of one value as the values, with a slot for each null as Arrow has it. Fails if a list that
// is not null has another length.
Result<Array> AsScalars(const Array& lists, const std::string& name);

// Gives `column` the type of `type` where that is not known yet, as when it has only had nulls.
// With no column, it gives so many null lists.
Array Conformed(const Array* column, const Array& type, size_t rows);

class TableBuilder : public RowColumnBuilder {
 public:
  // In the DOUBLE fields that `as_printed` names, a float becomes the double that it prints as, so
  // 0.1 stays 0.1. In others it keeps its exact value.
  TableBuilder(RowSchema schema, std::span<const std::string> as_printed, BatchSize size = {});

  // A struct with a child for each field: lists, as deep as the field's, around int32, int64, bool,
  // float32, float64 or binary values.
  Array FinishTable();

 private:
  RowSchema schema_;
  NameTable as_printed_;
};

}  // namespace tensorwire
