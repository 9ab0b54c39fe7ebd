#include "tensorwire/matrix/sparse_matrix.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

// Sorts the rows, and returns where each came from. It is stable, and counts where there are few
// enough rows to have a counter for each.
std::vector<uint32_t> SortRows(ByteBuffer& buffer, uint64_t height) {
  const std::span<const uint32_t> rows = buffer.as<uint32_t>();
  if (height > 2 * uint64_t{rows.size()}) {
    std::vector<uint32_t> order =
        SortedOrder(rows.size(), [&](uint32_t a, uint32_t b) { return rows[a] < rows[b]; });
    ByteBuffer sorted;
    for (const uint32_t entry : order) sorted.Push(rows[entry]);
    buffer = std::move(sorted);
    return order;
  }
  std::vector<uint32_t> next(height + 1);
  for (const uint32_t row : rows) ++next[row + 1];
  for (size_t row = 0; row < height; ++row) next[row + 1] += next[row];
  std::vector<uint32_t> order(rows.size());
  for (uint32_t entry = 0; entry < rows.size(); ++entry) order[next[rows[entry]]++] = entry;
  buffer.Clear();
  auto* const sorted = buffer.Extend<uint32_t>(order.size());
  for (uint32_t row = 0, entry = 0; row < height; ++row) {
    while (entry < next[row]) sorted[entry++] = row;
  }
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
      order_(SortRows(entries_.rows, entries_.height)),
      encoder_(entries_.dtype, entries_.width, options) {}

Result<Array> SparseMatrix::Next() {
  const std::span<const uint32_t> rows = entries_.rows.as<uint32_t>();
  const Int64Span columns = entries_.columns.as<int64_t>();
  const size_t size = Info(entries_.dtype).size;
  SparseRow row;
  for (; next_row_ < entries_.height && !encoder_.Full(); ++next_row_) {
    row.Clear();
    const size_t begin = next_entry_;
    while (next_entry_ < rows.size() && rows[next_entry_] == next_row_) ++next_entry_;
    const auto own = std::span(order_).subspan(begin, next_entry_ - begin);
    // Nearly every load misses the cache, and in loops this short many wait at once.
    row.columns.resize(own.size());
    for (size_t i = 0; i < own.size(); ++i) row.columns[i] = columns[own[i]];
    uint8_t* const to = row.values.Extend(own.size() * size);
    const uint8_t* const from = entries_.values.data();
    for (size_t i = 0; i < own.size(); ++i) {
      size == sizeof(double)
          ? Store(to + i * sizeof(double), Load<uint64_t>(from + own[i] * sizeof(double)))
          : static_cast<void>(std::memcpy(to + i * size, from + own[i] * size, size));
    }
    if (const Status status = encoder_.Add(row); !status.ok())
      return Fail(status.error().code, "row ", next_row_, ": ", status.error().message);
  }
  return encoder_.Finish(Array::Struct(0));
}

}  // namespace tensorwire
