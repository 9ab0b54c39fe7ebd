#include "tensorwire/matrix/line_reader.h"

#include <fast_float/fast_float.h>

#include <algorithm>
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

// Nearly every word is a short index, which from_chars is slow for. Returns where the digits end.
[[gnu::always_inline]] inline const char* Words::ReadFewDigits(int64_t& number) const {
  constexpr ptrdiff_t kSafeDigits = 9;
  const char* at = at_;
  uint32_t small = 0;
  for (const char* const last = at + std::min(end_ - at, kSafeDigits); at != last; ++at) {
    const uint32_t digit = *at - '0';
    if (digit > 9) break;
    small = small * 10 + digit;
  }
  number = small;
  return at;
}

bool Words::Take(int64_t& number) {
  HasNext();
  const char* const stop = ReadFewDigits(number);
  if (stop == at_ || !EndsWord(stop)) return ParseWord(Next(), number);
  at_ = stop;
  return true;
}

bool Words::TakeKey(int64_t& number) {
  const char* colon = ReadFewDigits(number);
  if (colon == at_ || colon == end_ || *colon != ':') {
    colon = std::find(at_, end_, ':');
    if (colon == end_ || !ParseWord({at_, colon}, number)) return false;
  }
  at_ = colon + 1;
  return !EndsWord(at_);
}

bool Words::Take(double& number) {
  if (HasNext() && *at_ == '+' && at_ + 1 != end_ && at_[1] != '-') ++at_;
  const auto [stop, error] = fast_float::from_chars(at_, end_, number);
  at_ = stop;
  // Digits that give an infinity are too large for a double.
  return error == std::errc() && EndsWord(stop) && (!std::isinf(number) || stop[-1] > '9');
}

[[gnu::noinline]] bool ParseWord(std::string_view word, int64_t& number) {
  return ParseInteger(word, number);
}

bool ParseWord(std::string_view word, uint64_t& number) { return ParseInteger(word, number); }

size_t Find(std::string_view text, char wanted) {
  size_t at = 0;
  for (; at + simd::kWidth <= text.size(); at += simd::kWidth) {
    const auto bytes = Load<simd::Vector>(AsBytes(text).data() + at);
    if (const uint32_t bits = simd::TopBits(bytes == static_cast<int8_t>(wanted)))
      return at + std::countr_zero(bits);
  }
  return text.find(wanted, at);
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
    const size_t end = Find(piece, '\n');
    const bool is_whole = end != std::string::npos;
    std::string_view line = piece.substr(0, end);
    if (!is_whole || !unfinished_.empty()) line = unfinished_.append(line);
    if (line_ == 1 && !is_whole && is_last && Find(line, '\r') != std::string::npos) {
      // With no line feed in the file, carriage returns end its lines.
      std::string text = std::exchange(unfinished_, {});
      std::ranges::replace(text, '\r', '\n');
      return Read(text, true, take);
    }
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
