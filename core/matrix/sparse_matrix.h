// A whole sparse matrix, in memory that follows its entries and never its shape, and its rows as
// records.

#pragma once

#include "tensorwire/matrix/matrix_rows.h"

namespace tensorwire {

// Each row becomes a record, so the empty ones count against Limits::max_implied_elements.
Status CheckMatrixHeight(int64_t height, uint64_t entries, const Limits& limits);

// Entries are dealt into piles of neighbouring rows, each small enough to sort in the CPU's cache.
class MatrixEntries {
 public:
  MatrixEntries() = default;
  // The height must have passed the check above.
  MatrixEntries(DType dtype, int64_t height, int64_t width, uint64_t expected_entries);

  DType dtype() const { return dtype_; }
  int64_t height() const { return height_; }
  int64_t width() const { return width_; }

  // In any order, and perhaps repeated. Each index is within the shape, and at least eight bytes
  // can be read at `value`.
  [[gnu::always_inline]] void Add(int64_t row, int64_t column, const void* value) {
    Pile& pile = piles_[row >> pile_bits_];
    if (pile.empty() || pile.back().size() + entry_size_ >= kBlockBytes) AddBlock(pile);
    uint8_t* const entry = pile.back().Extend(entry_size_);
    Store(entry, static_cast<uint32_t>(row));
    Store(entry + kColumnAt, column);
    // One load of both words would have to wait for the stores that have just made them.
    const auto* const words = static_cast<const uint8_t*>(value);
    Store(entry + value_at_, Load<uint64_t>(words));
    if (dtype_ == DType::kComplex128) Store(entry + value_at_ + 8, Load<uint64_t>(words + 8));
  }

  // Rows are taken in order, each once. A pile's memory is freed after its last.
  void TakeRow(int64_t row, SparseRow& out);

 private:
  // An entry is its row in four bytes, its column in four or eight, and its value.
  using Pile = std::vector<ByteBuffer>;
  static constexpr size_t kColumnAt = 4;
  static constexpr size_t kBlockBytes = 1 << 14;

  static void AddBlock(Pile& pile);
  void SortPile(int64_t first_row);

  DType dtype_ = DType::kFloat64;
  int64_t height_ = 0;
  int64_t width_ = 0;
  size_t value_at_ = 0;
  size_t entry_size_ = 0;
  int pile_bits_ = 0;  // A pile has 2 to the power of this many rows.
  std::vector<Pile> piles_;
  Pile current_;
  std::vector<const uint8_t*> by_row_;  // The entries of current_.
  size_t next_ = 0;
};

class SparseMatrix {
 public:
  SparseMatrix(MatrixEntries entries, const MatrixOptions& options);

  DType dtype() const { return entries_.dtype(); }
  // The frames of the next rows; none after the last.
  Result<Array> Next();
  const std::string& note() { return encoder_.rounder().note(); }

 private:
  MatrixEntries entries_;
  MatrixRowEncoder encoder_;
  int64_t next_row_ = 0;
};

}  // namespace tensorwire
