#include "tensorwire/matrix/sparse_matrix.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

// Stable. It counts where there are few enough rows to have a counter for each.
std::vector<uint32_t> OrderByRow(std::span<const uint32_t> rows, uint64_t height) {
  if (height > 2 * uint64_t{rows.size()})
    return SortedOrder(rows.size(), [&](uint32_t a, uint32_t b) { return rows[a] < rows[b]; });
  std::vector<uint32_t> next(height + 1);
  for (const uint32_t row : rows) ++next[row + 1];
  for (size_t row = 0; row < height; ++row) next[row + 1] += next[row];
  std::vector<uint32_t> order(rows.size());
  for (uint32_t entry = 0; entry < rows.size(); ++entry) order[next[rows[entry]]++] = entry;
  return order;
}

}  // namespace

Status CheckMatrixHeight(int64_t height, uint64_t entries, const Limits& limits) {
  if (height > UINT32_MAX)
    return Fail(Code::kLimit, "it has ", Grouped(height), " rows, and a matrix may have ",
                Grouped(UINT32_MAX));
  return Budget(limits).Spend("the empty rows", height - std::min<uint64_t>(height, entries));
}

SparseMatrix::SparseMatrix(MatrixEntries entries, const MatrixOptions& options)
    : entries_(std::move(entries)),
      order_(OrderByRow(entries_.rows.as<uint32_t>(), entries_.height)),
      encoder_(entries_.dtype, entries_.width, options) {}

Result<Array> SparseMatrix::Next() {
  const std::span<const uint32_t> rows = entries_.rows.as<uint32_t>();
  const Int64Span columns = entries_.columns.as<int64_t>();
  const size_t size = Info(entries_.dtype).size;
  SparseRow row;
  for (; next_row_ < entries_.height && !encoder_.Full(); ++next_row_) {
    row.Clear();
    for (; next_entry_ < order_.size() && rows[order_[next_entry_]] == next_row_; ++next_entry_) {
      const uint32_t entry = order_[next_entry_];
      row.Add(columns[entry], {entries_.values.data() + entry * size, size});
    }
    if (const Status status = encoder_.Add(row); !status.ok())
      return Fail(status.error().code, "row ", next_row_, ": ", status.error().message);
  }
  return encoder_.Finish(Array::Struct(0));
}

}  // namespace tensorwire
