// A whole sparse matrix, in memory that follows its entries and never its shape, and its rows as
// records.

#pragma once

#include "tensorwire/matrix/matrix_rows.h"

namespace tensorwire {

// In any order, and perhaps repeated. Each index is within the shape.
struct MatrixEntries {
  DType dtype = DType::kFloat64;
  int64_t height = 0;
  int64_t width = 0;
  ByteBuffer rows;     // uint32
  ByteBuffer columns;  // int64
  ByteBuffer values;
};

// Each row becomes a record, so the empty ones count against Limits::max_implied_elements.
Status CheckMatrixHeight(int64_t height, uint64_t entries, const Limits& limits);

class SparseMatrix {
 public:
  // The height must have passed the check above.
  SparseMatrix(MatrixEntries entries, const MatrixOptions& options);

  DType dtype() const { return entries_.dtype; }
  // The frames of the next rows; none after the last.
  Result<Array> Next();
  const std::string& note() { return encoder_.rounder().note(); }

 private:
  MatrixEntries entries_;
  std::vector<uint32_t> order_;  // The entries by row. Of entries_, only `rows` is in that order.
  MatrixRowEncoder encoder_;
  int64_t next_row_ = 0;
  size_t next_entry_ = 0;
};

}  // namespace tensorwire
