// From decoded columns to the tensors of one spec. Messages are TensorFlow's, and a failure's
// `record` is the row. Not for use outside this folder.

#pragma once

#include "tensorwire/base/budget.h"
#include "tensorwire/spec/feature_spec.h"

namespace tensorwire {

// A feature or a feature list of a batch, seen alike: as rows of cells, each a list of values. A
// feature's row is one cell, and a feature list's row has a cell for each step.
class Cells {
 public:
  // `column` is from a ColumnBuilder, or null if no record has it.
  Cells(const Array* column, size_t rows, bool is_list, DType dtype);

  size_t rows() const { return rows_; }
  bool is_list() const { return is_list_; }
  bool IsPresent(size_t row) const { return column_ != nullptr && column_->IsValid(row); }
  // These two also take the position just past the end.
  size_t FirstCell(size_t row) const {
    return !is_list_ ? row : column_ == nullptr ? 0 : column_->Begin(row);
  }
  size_t FirstValue(size_t cell) const { return lists_ == nullptr ? 0 : lists_->Begin(cell); }

  size_t CellsIn(size_t row) const { return FirstCell(row + 1) - FirstCell(row); }
  size_t ValuesIn(size_t cell) const { return FirstValue(cell + 1) - FirstValue(cell); }
  Int64Span Int64sIn(size_t cell) const {
    return values_.values.as<int64_t>().subspan(FirstValue(cell), ValuesIn(cell));
  }
  const Array& values() const { return values_; }

 private:
  const Array* column_;
  const Array* lists_;
  size_t rows_;
  bool is_list_;
  Array values_;
};

struct SpecInput {
  Cells CellsOf(std::string_view key, DType dtype) const {
    return {columns.Field(key), rows, place == SpecPlace::kFeatureList, dtype};
  }

  const FeatureSpec& spec;
  SpecPlace place;
  const Array& columns;
  size_t rows;            // How many of the columns' rows to use.
  size_t first_kindless;  // The first row in which the spec's feature has no kind, if below `rows`.
  Budget& budget;
};

using Parts = std::vector<Tensor>;

// In spec_dense.cc.
Result<Parts> BuildFixedLen(const SpecInput& input);
Result<Parts> BuildFixedLenSequence(const SpecInput& input);
// In spec_sparse.cc.
Result<Parts> BuildVarLen(const SpecInput& input);
Result<Parts> BuildSparse(const SpecInput& input);
// In spec_ragged.cc.
Result<Parts> BuildRagged(const SpecInput& input);

// How TensorFlow's messages about one feature of one record begin.
inline std::string AboutKey(std::string_view key, size_t index) {
  return StrCat("Name: <unknown>, Key: ", key, ", Index: ", index, ".  ");
}

}  // namespace tensorwire
