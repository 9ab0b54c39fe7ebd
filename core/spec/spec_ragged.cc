// RaggedFeature. Each partition is checked against its own cell, so no value moves to another
// record.

#include <algorithm>

#include "tensorwire/spec/spec_columns.h"

namespace tensorwire {
namespace {

using PartitionType = Partition::Type;

Status NotRagged(const Partition& partition, const char* problem, int64_t count) {
  return Fail(Code::kMismatch,
              "Arguments to _from_row_partition do not form a valid RaggedTensor: ",
              Quoted(partition.key), problem, count);
}

// Where each row ends, among the `count` items of one cell.
Result<Shape> RowLimits(const Partition& partition, Int64Span given, int64_t count,
                        Budget& budget) {
  Shape limits;
  bool valid = std::none_of(given.begin(), given.end(), [](int64_t number) { return number < 0; });
  if (partition.type == PartitionType::kRowLengths) {
    for (const int64_t length : given)
      limits.push_back((limits.empty() ? 0 : limits.back()) +
                       std::clamp<int64_t>(length, 0, count + 1));
  } else if (partition.type == PartitionType::kValueRowIds) {
    valid = valid && static_cast<int64_t>(given.size()) == count &&
            std::is_sorted(given.begin(), given.end());
    if (valid && count > 0)
      TW_TRY(budget.Spend("the empty rows", std::max<int64_t>(given.back() - count, 0)));
    for (int64_t i = 0; valid && i < count; ++i) {
      limits.resize(given[i] + 1, i);
      limits.back() = i + 1;
    }
  } else if (!given.empty()) {
    const bool has_zero = partition.type != PartitionType::kRowLimits;
    valid = valid && (!has_zero || given[0] == 0);
    limits.assign(given.begin() + (has_zero ? 1 : 0), given.end());
    if (partition.type == PartitionType::kRowStarts) limits.push_back(count);
  }
  if (valid && std::is_sorted(limits.begin(), limits.end()) &&
      (limits.empty() ? 0 : limits.back()) == count)
    return limits;
  return NotRagged(partition, " does not divide up a list whose length is ", count);
}

class RaggedBuilder {
 public:
  explicit RaggedBuilder(const SpecInput& input)
      : input_(input),
        cells_(input.CellsOf(input.spec.key, input.spec.dtype())),
        shape_{static_cast<int64_t>(cells_.values().length)} {
    for (size_t cell = 0; cell <= cells_.FirstCell(input.rows); ++cell)
      cell_splits_.push_back(static_cast<int64_t>(cells_.FirstValue(cell)));
  }

  Result<Parts> Run() {
    const std::vector<Partition>& partitions = input_.spec.partitions;
    for (auto partition = partitions.rbegin(); partition != partitions.rend(); ++partition)
      TW_TRY(Apply(*partition));
    levels_.push_back(cell_splits_);
    if (cells_.is_list()) {
      levels_.emplace_back();
      for (size_t row = 0; row <= input_.rows; ++row)
        levels_.back().push_back(static_cast<int64_t>(cells_.FirstCell(row)));
    }
    Parts parts = {Tensor(shape_, cells_.values())};
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
      ByteBuffer splits;
      for (const int64_t split : *level)
        input_.spec.row_splits_dtype == DType::kInt64 ? splits.Push(split)
                                                      : splits.Push(static_cast<int32_t>(split));
      parts.push_back(
          Tensor::Vector(Array::Primitive(input_.spec.row_splits_dtype, splits.Finish())));
    }
    return parts;
  }

 private:
  // Groups each cell's items into rows, which become its items.
  Status Apply(const Partition& partition) {
    const bool uniform = partition.type == PartitionType::kUniformRowLength;
    const Cells given = uniform ? cells_ : input_.CellsOf(partition.key, DType::kInt64);
    Shape level = {0};
    Shape cell_splits = {0};
    for (size_t row = 0; row < input_.rows; ++row) {
      if (given.CellsIn(row) != cells_.CellsIn(row)) {
        return NotRagged(partition, " does not have as many steps as the values, which have ",
                         static_cast<int64_t>(cells_.CellsIn(row)))
            .WithRecord(row);
      }
      for (size_t cell = cells_.FirstCell(row); cell < cells_.FirstCell(row + 1); ++cell) {
        const int64_t count = cell_splits_[cell + 1] - cell_splits_[cell];
        Result<Shape> limits =
            uniform ? UniformLimits(partition.length, count)
                    : RowLimits(partition, given.Int64sIn(cell), count, input_.budget);
        if (!limits.ok()) return std::move(limits).status().WithRecord(row);
        for (const int64_t limit : *limits) level.push_back(cell_splits_[cell] + limit);
        cell_splits.push_back(static_cast<int64_t>(level.size() - 1));
      }
    }
    cell_splits_ = std::move(cell_splits);
    if (uniform && levels_.empty()) {  // Innermost, it is a dense dimension.
      shape_[0] = partition.length;
      shape_.insert(shape_.begin(), cell_splits_.back());
    } else {
      levels_.push_back(std::move(level));
    }
    return {};
  }

  static Result<Shape> UniformLimits(int64_t length, int64_t count) {
    if (count % length != 0) {
      return Fail(Code::kMismatch, "Input to reshape is a tensor with ", count,
                  " values, but the requested shape requires a multiple of ", length);
    }
    Shape limits;
    for (int64_t row = 1; row <= count / length; ++row) limits.push_back(row * length);
    return limits;
  }

  const SpecInput& input_;
  Cells cells_;
  Shape shape_;                // Of the values.
  Shape cell_splits_;          // Cuts the outermost items so far into cells.
  std::vector<Shape> levels_;  // Row splits, from the innermost.
};

}  // namespace

Result<Parts> BuildRagged(const SpecInput& input) { return RaggedBuilder(input).Run(); }

}  // namespace tensorwire
