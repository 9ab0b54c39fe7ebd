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

bool ParseWord(std::string_view word, int64_t& number) {
  // Nearly every word is a short index, which from_chars is slow for.
  constexpr size_t kSafeDigits = 9;
  uint32_t small = 0;
  bool is_plain = word.size() - 1 < kSafeDigits;
  for (size_t i = 0; is_plain && i < word.size(); ++i) {
    const uint32_t digit = word[i] - '0';
    is_plain = digit < 10;
    small = small * 10 + digit;
  }
  number = small;
  return is_plain || ParseInteger(word, number);
}

bool ParseWord(std::string_view word, uint64_t& number) { return ParseInteger(word, number); }

bool ParseWord(std::string_view word, double& number) {
  word = WithoutPlus(word);
  const auto [stop, error] = fast_float::from_chars(word.data(), word.data() + word.size(), number);
  // Digits that give an infinity are too large for a double.
  return error == std::errc() && stop == word.data() + word.size() &&
         (!std::isinf(number) || word.back() > '9');
}

[[gnu::cold]] Status NotA(std::string_view word, std::string_view wanted) {
  constexpr size_t kLongestShown = 40;
  if (word.empty()) return Fail(Code::kMalformed, wanted, " is missing");
  const bool is_shown = word.size() <= kLongestShown && IsUtf8(AsBytes(word));
  return Fail(Code::kMalformed, is_shown ? Quoted(word) : "a word", " is not ", wanted);
}

Status LineReader::Read(std::string_view piece, bool is_last,
                        const std::function<Status(std::string_view)>& take) {
  for (;; ++line_) {
    const size_t end = piece.find('\n');
    const bool is_whole = end != std::string::npos;
    std::string_view line = piece.substr(0, end);
    if (!is_whole || !unfinished_.empty()) line = unfinished_.append(line);
    Status status;
    if (line.size() > longest_) {
      status = Fail(Code::kLimit, "it is longer than the limit maxRecordBytes of ", longest_);
    } else if (is_whole || is_last) {
      status = take(line);
      unfinished_.clear();
    }
    if (!status.ok())
      return Fail(status.error().code, "line ", line_, ": ", status.error().message);
    if (!is_whole) return {};
    piece.remove_prefix(end + 1);
  }
}

}  // namespace tensorwire
