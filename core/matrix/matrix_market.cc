#include "tensorwire/matrix/matrix_market.h"

#include <algorithm>
#include <bit>

namespace tensorwire {
namespace {

// The position of the next word among the choices, in any letter case.
Result<int> Choose(Words& words, std::initializer_list<std::string_view> choices,
                   const char* wanted) {
  const std::string_view word = words.Next();
  const auto* const found = std::ranges::find(choices, Lowercase(word));
  if (found == choices.end()) return NotA(word, wanted);
  return static_cast<int>(found - choices.begin());
}

[[gnu::cold]] Status NotAnIndex(Words words, int64_t size, const char* what) {
  return NotA(words.Next(), StrCat("a ", what, " from 1 to ", size));
}

[[gnu::always_inline]] inline Status ReadIndex(Words& words, int64_t size, const char* what,
                                               int64_t& index) {
  const Words before = words;
  if (words.Take(index) && index > 0 && index-- <= size) return {};
  return NotAnIndex(before, size, what);
}

}  // namespace

Status MatrixMarketReader::Read(std::string_view piece, bool is_last) {
  TW_TRY(lines_.Read(piece, is_last, [&](std::string_view line) { return ReadLine(line); }));
  if (!is_last) return {};
  if (stage_ != Stage::kEntries)
    return Fail(Code::kTruncated, "it ends before the line with its size");
  if (read_ < promised_)
    return Fail(Code::kTruncated, "it is cut short: it has ", read_, " of its ", promised_,
                " entries");
  return {};
}

[[gnu::always_inline]] inline Status MatrixMarketReader::ReadLine(std::string_view line) {
  Words words(line);
  if (!words.HasNext() || (words.Peek() == '%' && stage_ != Stage::kBanner)) return {};
  if (stage_ == Stage::kEntries) {
    TW_TRY(ReadEntry(words));
  } else {
    Words header = words;  // With its address never taken, `words` stays in registers.
    TW_TRY(stage_ == Stage::kSize ? ReadSize(header) : ReadBanner(header));
    words = header;
  }
  return !words.HasNext() || words.Peek() == '%'
             ? Status()
             : NotA(words.Next(), "expected at the end of the line");
}

[[gnu::cold]] Status MatrixMarketReader::ReadBanner(Words& words) {
  if (const std::string banner = Lowercase(words.Next());
      banner != "%%matrixmarket" && banner != "%matrixmarket")
    return Fail(Code::kMalformed, "it does not begin with %%MatrixMarket");
  TW_TRY(Choose(words, {"matrix"}, "the word matrix").status());
  TW_ASSIGN(const int format, Choose(words, {"coordinate", "array"}, "coordinate or array"));
  TW_ASSIGN(const int field,
            Choose(words, {"pattern", "real", "double", "integer", "unsigned-integer", "complex"},
                   "real, integer, complex or pattern"));
  TW_ASSIGN(const int symmetry,
            Choose(words, {"general", "symmetric", "skew-symmetric", "hermitian"},
                   "general, symmetric, skew-symmetric or hermitian"));
  constexpr DType kTypes[] = {DType::kFloat64, DType::kFloat64, DType::kFloat64,
                              DType::kInt64,   DType::kUint64,  DType::kComplex128};
  dtype_ = kTypes[field];
  is_dense_ = format == 1;
  is_pattern_ = field == 0;
  symmetry_ = static_cast<Symmetry>(symmetry);
  stage_ = Stage::kSize;
  return is_dense_ && is_pattern_ ? Fail(Code::kMalformed, "an array cannot be a pattern")
                                  : Status();
}

[[gnu::cold]] Status MatrixMarketReader::ReadSize(Words& words) {
  const auto read = [&](const char* what, int64_t& count) {
    const std::string_view word = words.Next();
    return ParseWord(word, count) && count >= 0 ? Status()
                                                : NotA(word, StrCat("a number of ", what));
  };
  int64_t height = 0;
  int64_t width = 0;
  TW_TRY(read("rows", height));
  TW_TRY(read("columns", width));
  const bool is_halved = symmetry_ != Symmetry::kGeneral;
  if (is_halved && height != width)
    return Fail(Code::kMalformed, "a symmetric matrix must be square");
  if (is_dense_) {
    TW_ASSIGN(promised_, ElementCount(std::array{height, width}));
    if (is_halved)
      promised_ = (promised_ - height) / 2 + (symmetry_ == Symmetry::kSkew ? 0 : height);
    row_ = FirstRowOf(0);
  } else {
    TW_TRY(read("entries", promised_));
  }
  const uint64_t expected = static_cast<uint64_t>(promised_) * (is_halved ? 2 : 1);
  TW_TRY(CheckMatrixHeight(height, expected, limits_));
  entries_ = MatrixEntries(dtype_, height, width, expected);
  stage_ = Stage::kEntries;
  return {};
}

int64_t MatrixMarketReader::FirstRowOf(int64_t column) const {
  return symmetry_ == Symmetry::kGeneral ? 0 : column + (symmetry_ == Symmetry::kSkew ? 1 : 0);
}

[[gnu::always_inline]] inline Status MatrixMarketReader::ReadEntry(Words& words) {
  if (read_++ == promised_)
    return Fail(Code::kMalformed, "there are more than the ", promised_,
                " entries that the header gives");
  int64_t row = row_;
  int64_t column = column_;
  if (!is_dense_) {
    TW_TRY(ReadIndex(words, entries_.height(), "row", row));
    TW_TRY(ReadIndex(words, entries_.width(), "column", column));
  } else if (++row_ == entries_.height()) {
    row_ = FirstRowOf(++column_);
  }
  Value value = {{std::bit_cast<int64_t>(1.0)}};
  if (!is_pattern_) TW_TRY(ReadValue(words, value));
  if (is_dense_ && (value.words[0] | value.words[1]) == 0) return {};
  entries_.Add(row, column, value.words);
  if (symmetry_ == Symmetry::kGeneral || row == column) return {};
  TW_TRY(Mirror(value));
  entries_.Add(column, row, value.words);  // NOLINT(readability-suspicious-call-argument)
  return {};
}

[[gnu::always_inline]] inline Status MatrixMarketReader::ReadValue(Words& words,
                                                                   Value& value) const {
  Words before = words;
  if (dtype_ == DType::kInt64)
    return words.Take(value.words[0]) ? Status() : NotA(before.Next(), "an integer of 64 bits");
  if (uint64_t whole = 0; dtype_ == DType::kUint64) {
    if (!ParseWord(words.Next(), whole))
      return NotA(before.Next(), "an unsigned integer of 64 bits");
    value.words[0] = static_cast<int64_t>(whole);
    return {};
  }
  for (int part = 0; part < (dtype_ == DType::kComplex128 ? 2 : 1); ++part) {
    before = words;
    double real = 0;
    if (!words.Take(real)) return NotA(before.Next(), "a number");
    value.words[part] = std::bit_cast<int64_t>(real);
  }
  return {};
}

// The sign of a double is its top bit.
Status MatrixMarketReader::Mirror(Value& value) const {
  if (symmetry_ != Symmetry::kSymmetric) value.words[1] ^= INT64_MIN;
  if (symmetry_ != Symmetry::kSkew) return {};
  if (dtype_ == DType::kUint64 || (dtype_ == DType::kInt64 && value.words[0] == INT64_MIN))
    return Fail(Code::kMismatch, "the negative of its value does not fit ", Info(dtype_).name);
  value.words[0] = dtype_ == DType::kInt64 ? -value.words[0] : value.words[0] ^ INT64_MIN;
  return {};
}

}  // namespace tensorwire
