#include "tensorwire/matrix/sparse_matrix.h"

#include <algorithm>

#include "tensorwire/base/budget.h"
#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

constexpr uint64_t kEntriesOfAPile = 1 << 15;
// The end of every pile must stay in the cache while entries are dealt.
constexpr uint64_t kMostPiles = 1 << 9;

constexpr size_t kLargestValue = 16;

uint32_t RowOf(const uint8_t* entry) { return Load<uint32_t>(entry); }

}  // namespace

Status CheckMatrixHeight(int64_t height, uint64_t entries, const Limits& limits) {
  if (height > UINT32_MAX)
    return Fail(Code::kLimit, "it has ", Grouped(height), " rows, and a matrix may have ",
                Grouped(UINT32_MAX));
  return Budget(limits).Spend("the empty rows", height - std::min<uint64_t>(height, entries));
}

MatrixEntries::MatrixEntries(DType dtype, int64_t height, int64_t width, uint64_t expected_entries)
    : dtype_(dtype),
      height_(height),
      width_(width),
      value_at_(kColumnAt + (width > UINT32_MAX ? 8 : 4)),
      entry_size_(value_at_ + Info(dtype).size) {
  const uint64_t piles = std::min(expected_entries / kEntriesOfAPile + 1, kMostPiles);
  pile_bits_ = static_cast<int>(std::bit_width(height / piles));
  piles_.resize((height >> pile_bits_) + 1);
}

[[gnu::noinline]] void MatrixEntries::AddBlock(Pile& pile) {
  pile.emplace_back().Reserve(kBlockBytes);
}

// It is stable, and counts where there are few enough rows to have a counter for each.
void MatrixEntries::SortPile(int64_t first_row) {
  current_ = std::move(piles_[first_row >> pile_bits_]);
  size_t count = 0;
  for (const ByteBuffer& block : current_) count += block.size() / entry_size_;
  const auto for_each_entry = [&](auto visit) {
    for (const ByteBuffer& block : current_) {
      for (size_t at = 0; at < block.size(); at += entry_size_) visit(&block.bytes()[at]);
    }
  };
  by_row_.resize(count);
  next_ = 0;
  const uint64_t rows = std::min(int64_t{1} << pile_bits_, height_ - first_row);
  if (rows > 2 * uint64_t{count}) {
    std::vector<const uint8_t*> given;
    for_each_entry([&](const uint8_t* entry) { given.push_back(entry); });
    const std::vector<uint32_t> order = SortedOrder(
        count, [&](uint32_t a, uint32_t b) { return RowOf(given[a]) < RowOf(given[b]); });
    for (size_t i = 0; i < count; ++i) by_row_[i] = given[order[i]];
    return;
  }
  std::vector<uint32_t> places(rows + 1);
  for_each_entry([&](const uint8_t* entry) { ++places[RowOf(entry) - first_row + 1]; });
  for (size_t row = 0; row < rows; ++row) places[row + 1] += places[row];
  for_each_entry(
      [&](const uint8_t* entry) { by_row_[places[RowOf(entry) - first_row]++] = entry; });
}

void MatrixEntries::TakeRow(int64_t row, SparseRow& out) {
  if (row >> pile_bits_ << pile_bits_ == row) SortPile(row);
  const size_t begin = next_;
  while (next_ < by_row_.size() && RowOf(by_row_[next_]) == row) ++next_;
  const size_t value_size = entry_size_ - value_at_;
  const int64_t column_mask = width_ > UINT32_MAX ? INT64_MAX : UINT32_MAX;
  out.Clear();
  out.columns.resize(next_ - begin);
  uint8_t* const values = out.values.Extend(out.columns.size() * value_size);
  for (size_t i = 0; i < out.columns.size(); ++i) {
    const uint8_t* const entry = by_row_[begin + i];
    out.columns[i] = Load<int64_t>(entry + kColumnAt) & column_mask;
    std::memcpy(values + i * value_size, entry + value_at_, kLargestValue);
  }
}

SparseMatrix::SparseMatrix(MatrixEntries entries, const MatrixOptions& options)
    : entries_(std::move(entries)), encoder_(entries_.dtype(), entries_.width(), options) {}

Result<Array> SparseMatrix::Next() {
  SparseRow row;
  for (; next_row_ < entries_.height() && !encoder_.Full(); ++next_row_) {
    entries_.TakeRow(next_row_, row);
    if (const Status status = encoder_.Add(row); !status.ok())
      return Fail(status.error().code, "row ", next_row_, ": ", status.error().message);
  }
  return encoder_.Finish(Array::Struct(0));
}

}  // namespace tensorwire
