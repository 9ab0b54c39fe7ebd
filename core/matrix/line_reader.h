// What the readers of Matrix Market and libsvm share: lines, and the words and numbers in them.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/base/short_decimal.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

// Whether the whole word is such a number, perhaps after a plus.
bool ParseWord(std::string_view word, int64_t& number);
bool ParseWord(std::string_view word, uint64_t& number);
bool ParseWord(std::string_view word, double& number);

// The words of one line from a LineReader, between spaces, tabs and carriage returns.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  // Skips the spaces before the next word, and returns whether there is one.
  [[gnu::always_inline]] bool HasNext() {
    while (at_ != end_ && IsSpace(*at_)) ++at_;
    return at_ != end_;
  }
  // The first character of that word.
  char Peek() const { return *at_; }

  // Empty after the last.
  [[gnu::always_inline]] std::string_view Next() {
    HasNext();
    const char* const begin = at_;
    for (size_t size = simd::kWidth; size == simd::kWidth && at_ < end_; at_ += size) {
      const auto bytes = Load<simd::Vector>(reinterpret_cast<const uint8_t*>(at_));
      const uint32_t spaces = simd::TopBits((bytes == ' ') | (bytes == '\t') | (bytes == '\r'));
      size = std::countr_zero(spaces | 1U << simd::kWidth);
    }
    at_ = std::min(at_, end_);
    return {begin, at_};
  }

  // These read the next word as a number. After a failure, the place in the line is unknown.
  [[gnu::always_inline]] bool Take(int64_t& number) {
    HasNext();
    const ShortDecimal found = ReadShortDecimal({at_, end_}, false);
    if (!found.is_read() || !EndsWord(at_ + found.size)) return ParseWord(Next(), number);
    at_ += found.size;
    number = found.digits;
    return true;
  }
  [[gnu::always_inline]] bool Take(double& number) {
    const bool is_negative = HasNext() && *at_ == '-';
    const char* const first = at_ + (is_negative ? 1 : 0);
    const ShortDecimal found = ReadShortDecimal({first, end_});
    const char* stop = first + found.size;
    const int exponent = TakeSmallExponent(stop);
    if (!found.is_read() || !EndsWord(stop)) return ParseWord(Next(), number);
    at_ = stop;
    number = found.real(exponent) * (is_negative ? -1 : 1);
    return true;
  }
  // The "3:" of "3:0.5". What follows must be more of the same word.
  [[gnu::always_inline]] bool TakeKey(int64_t& number) {
    const ShortDecimal found = ReadShortDecimal({at_, end_}, false);
    const char* colon = at_ + found.size;
    number = found.digits;
    if (!found.is_read() || colon == end_ || *colon != ':') {
      colon = std::find(at_, end_, ':');
      if (colon == end_ || !ParseWord({at_, colon}, number)) return false;
    }
    at_ = colon + 1;
    return !EndsWord(at_);
  }

 private:
  // Moves past one such as "E-1" or "e+05", if it is there.
  [[gnu::always_inline]] int TakeSmallExponent(const char*& at) const {
    if (end_ - at < 2 || (*at | 0x20) != 'e') return 0;
    const int sign = at[1] == '-' ? -1 : 1;
    const char* digit = at + (at[1] == '-' || at[1] == '+' ? 2 : 1);
    if (end_ - digit > 1 && digit[0] == '0' && !IsSpace(digit[1])) ++digit;
    if (digit == end_ || *digit < '0' || *digit > '0' + ShortDecimal::kMostExponent) return 0;
    at = digit + 1;
    return sign * (*digit - '0');
  }
  bool EndsWord(const char* at) const { return at == end_ || IsSpace(*at); }
  static bool IsSpace(char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r'); }

  const char* at_;
  const char* end_;
};

// The text before the first `wanted`, or all of it. It must be followed by kPadding readable bytes.
// string_view's find takes a byte at a time in WebAssembly.
[[gnu::always_inline]] inline std::string_view Before(std::string_view text, char wanted) {
  for (size_t at = 0; at < text.size(); at += 2 * simd::kWidth) {
    const auto matches = [&](size_t more) {
      const auto bytes = Load<simd::Vector>(AsBytes(text).data() + at + more);
      return simd::TopBits(bytes == static_cast<int8_t>(wanted)) << more;
    };
    if (const uint32_t bits = matches(0) | matches(simd::kWidth))
      return text.substr(0, at + std::countr_zero(bits));
  }
  return text;
}

// "`word` is not `wanted`", or that it is missing.
Status NotA(std::string_view word, std::string_view wanted);

class LineReader {
 public:
  explicit LineReader(const Limits& limits) : longest_(limits.max_record_bytes) {}

  // Gives `take` each line that the piece completes. A failure gets the line's number in its
  // message.
  template <typename Take>
  Status Read(std::string_view piece, bool is_last, Take take) {
    for (std::string_view lines = Complete(piece, is_last); !lines.empty(); ++line_) {
      const std::string_view line = Before(lines, '\n');
      if (line.size() > longest_) return TooLong();
      if (const Status status = take(line); !status.ok()) return AtThisLine(status.error());
      lines.remove_prefix(line.size() + 1);
    }
    return text_.size() - used_ > longest_ ? TooLong() : Status();
  }

 private:
  // The lines that are now whole, each with its line feed.
  std::string_view Complete(std::string_view piece, bool is_last);
  Status TooLong() const;
  Status AtThisLine(const Error& error) const;

  uint64_t longest_;
  uint64_t line_ = 1;
  ByteBuffer text_;
  size_t used_ = 0;  // The rest of text_ is an unfinished line.
};

}  // namespace tensorwire
