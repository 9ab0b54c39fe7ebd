// The rows of a sparse matrix as records. docs/sparse-data.md has the two forms.

#pragma once

#include "tensorwire/array/builder.h"
#include "tensorwire/matrix/sparse_row.h"
#include "tensorwire/table/record_block.h"

namespace tensorwire {

struct MatrixOptions {
  bool as_features = false;  // x_indices, x_values and x_shape, in place of the serialized x.
  bool is_exact = false;     // The records go to another table, so nothing may be rounded,
  std::vector<std::string> cast_to_float;  // but for these features.
  Limits limits;
};

// Applies the rule on values (table/plan.h) to numbers that become a float feature.
class FloatRounder {
 public:
  explicit FloatRounder(MatrixOptions options) : options_(std::move(options)) {}

  // `advice` says how to keep the digits.
  Status Append(double value, std::string_view feature, const char* advice, ByteBuffer& floats);
  // About the first value that was rounded; or empty.
  const std::string& note() const { return note_; }

 private:
  MatrixOptions options_;
  std::string note_;
};

class MatrixRowEncoder {
 public:
  MatrixRowEncoder(DType dtype, int64_t width, const MatrixOptions& options);

  // Its columns must be within the width.
  Status Add(SparseRow& row);
  size_t rows() const { return rows_; }
  bool Full() const;
  // The frames of the rows since the last call. `others` is a struct of more features for each.
  Result<Array> Finish(Array others);
  FloatRounder& rounder() { return rounder_; }

 private:
  Status AddAsLists(const SparseRow& row);

  DType dtype_;
  int64_t width_;
  bool as_features_;
  FloatRounder rounder_;
  RecordBlock records_;
  size_t rows_ = 0;
  ValuesBuilder values_;  // The three tensors of each row, or else its values.
  ValuesBuilder indices_;
  ListBuilder lists_;
};

// Frames a struct of columns, each of which is lists, as Examples.
Result<Array> FrameRows(Array columns, RecordBlock& records);

}  // namespace tensorwire
