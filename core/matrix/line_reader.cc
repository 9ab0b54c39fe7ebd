#include "tensorwire/matrix/line_reader.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

namespace tensorwire {
namespace {

std::string_view WithoutPlus(std::string_view word) {
  return word.size() > 1 && word[0] == '+' && word[1] != '-' ? word.substr(1) : word;
}

template <typename T>
bool ParseInteger(std::string_view word, T& number) {
  word = WithoutPlus(word);
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && stop == word.data() + word.size();
}

}  // namespace

[[gnu::noinline]] bool ParseWord(std::string_view word, int64_t& number) {
  return ParseInteger(word, number);
}

bool ParseWord(std::string_view word, uint64_t& number) { return ParseInteger(word, number); }

[[gnu::noinline]] bool ParseWord(std::string_view word, double& number) {
  word = WithoutPlus(word);
  const char* const end = word.data() + word.size();
  const auto [stop, error] = fast_float::from_chars(word.data(), end, number);
  // Digits that give an infinity are too large for a double.
  return error == std::errc() && stop == end && (!std::isinf(number) || stop[-1] > '9');
}

[[gnu::cold]] Status NotA(std::string_view word, std::string_view wanted) {
  constexpr size_t kLongestShown = 40;
  if (word.empty()) return Fail(Code::kMalformed, wanted, " is missing");
  const bool is_shown = word.size() <= kLongestShown && IsUtf8(AsBytes(word));
  return Fail(Code::kMalformed, is_shown ? Quoted(word) : "a word", " is not ", wanted);
}

[[gnu::cold]] std::string_view LineReader::Complete(std::string_view piece, bool is_last) {
  if (used_ > 0) text_.DropFront(used_);
  const size_t last_feed = piece.rfind('\n');
  used_ = last_feed == piece.npos ? 0 : text_.size() + last_feed + 1;
  text_.Append(piece);
  if (is_last) {
    // With no line feed in the file, carriage returns end its lines.
    if (line_ == 1 && used_ == 0) std::ranges::replace(text_.as<char>(), '\r', '\n');
    text_.Push('\n');
    used_ = text_.size();
  }
  return AsText(text_.bytes().first(used_));
}

[[gnu::cold]] Status LineReader::TooLong() const {
  return AtThisLine(
      {Code::kLimit, StrCat("it is longer than the limit maxRecordBytes of ", longest_)});
}

[[gnu::cold]] Status LineReader::AtThisLine(const Error& error) const {
  return Fail(error.code, "line ", line_, ": ", error.message);
}

}  // namespace tensorwire
