// One leaf of some rows of a table, on its way to being a column of a Batch.

#pragma once

#include "tensorwire/array/array.h"
#include "tensorwire/table/arrow_schema.h"
#include "tensorwire/table/plan.h"

namespace tensorwire {

// A failure's `record` is a row, counted from the first of `rows`.
class LeafValues {
 public:
  // `rows` is what an ArrowReader has made of the table's root. `nanoseconds` is the unit that
  // times are to have; with 0 they are microseconds, or for dates days.
  static Result<LeafValues> Of(const ArrowLeaf& leaf, const Array& rows, int64_t nanoseconds);

  // Notes what 32-bit floats would make of its numbers. The first row is at `position`.
  void ObserveRounding(uint32_t column, uint64_t position, Observer& observer) const;
  // Whether it is bytes that are not UTF-8.
  bool IsBinary() const;

  // Lists, or lists of lists, of the plan's kind. With `keeps_integers` there may be a second
  // column, of floats, for the rows that are not whole numbers.
  Result<std::vector<Array>> ToColumns(const ColumnPlan& plan, bool fills_nulls) const;

 private:
  explicit LeafValues(const ArrowLeaf& leaf) : leaf_(&leaf) {}

  Status Normalize(int64_t nanoseconds);
  Status ScaleTimes(int64_t nanoseconds);
  Result<Array> ToInt64s(bool nan_is_null, std::vector<uint8_t>* other_rows) const;
  Array ToFloats() const;
  Array ToStrings() const;
  Result<Array> InLists(Array values, bool fills_nulls) const;

  std::string TextAt(size_t i) const;
  size_t RowOf(size_t i) const;
  template <typename... Pieces>
  Status Misfit(size_t i, const Pieces&... problem) const;

  const ArrowLeaf* leaf_;
  std::vector<Array>
      lists_;  // Those around the values, from the outermost, without their children.
  // int64, float32, float64, binary or null. A number that none of those holds is text.
  Array values_;
  bool is_number_text_ = false;
};

}  // namespace tensorwire
