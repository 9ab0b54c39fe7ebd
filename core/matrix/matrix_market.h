// Reads NIST's Matrix Market format, with the dtypes that scipy.io.mmread gives.

#pragma once

#include "tensorwire/matrix/line_reader.h"
#include "tensorwire/matrix/sparse_matrix.h"

namespace tensorwire {

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(const Limits& limits) : limits_(limits), lines_(limits) {}

  Status Read(std::string_view piece, bool is_last);
  // After the last piece. The half that symmetry implies is there too, and a dense matrix's zeros
  // are not.
  MatrixEntries Finish() { return std::move(entries_); }

 private:
  enum class Stage : uint8_t { kBanner, kSize, kEntries };
  enum class Symmetry : uint8_t { kGeneral, kSymmetric, kSkew, kHermitian };
  // An integer, or the bits of one or two doubles.
  struct Value {
    int64_t words[2] = {};
  };

  Status ReadLine(std::string_view line);
  Status ReadBanner(Words& words);
  Status ReadSize(Words& words);
  Status ReadEntry(Words& words);
  Status ReadValue(Words& words, Value& value) const;
  Status Mirror(Value& value) const;
  // Of a dense matrix: the first row that is stored of a column.
  int64_t FirstRowOf(int64_t column) const;

  Limits limits_;
  LineReader lines_;
  Stage stage_ = Stage::kBanner;
  DType dtype_ = DType::kFloat64;
  bool is_dense_ = false;
  bool is_pattern_ = false;
  Symmetry symmetry_ = Symmetry::kGeneral;
  int64_t promised_ = 0;
  int64_t read_ = 0;
  int64_t row_ = 0;  // These two are of a dense matrix's next value.
  int64_t column_ = 0;
  MatrixEntries entries_;
};

}  // namespace tensorwire
