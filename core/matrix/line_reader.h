// What the readers of Matrix Market and libsvm share: lines, and the words and numbers in them.

#pragma once

#include <functional>

#include "tensorwire/base/limits.h"
#include "tensorwire/base/simd.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

// The words of one line, between spaces, tabs and carriage returns.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  // Skips the spaces before the next word, and returns whether there is one.
  bool HasNext() {
    while (at_ != end_ && IsSpace(*at_)) ++at_;
    return at_ != end_;
  }
  // The first character of that word.
  char Peek() const { return *at_; }

  // Empty after the last.
  std::string_view Next() {
    HasNext();
    const char* const begin = at_;
    if (end_ - at_ >= static_cast<ptrdiff_t>(simd::kWidth)) {
      const auto bytes = Load<simd::Vector>(reinterpret_cast<const uint8_t*>(at_));
      const uint32_t spaces = simd::TopBits((bytes == ' ') | (bytes == '\t') | (bytes == '\r'));
      at_ += std::countr_zero(spaces | 1U << simd::kWidth);
    }
    while (!EndsWord(at_)) ++at_;
    return {begin, static_cast<size_t>(at_ - begin)};
  }

  // These read the next word as a number while they look for its end. After a failure, the place
  // in the line is unknown.
  bool Take(int64_t& number);
  bool Take(double& number);
  // The "3:" of "3:0.5". What follows must be more of the same word.
  bool TakeKey(int64_t& number);

 private:
  bool EndsWord(const char* at) const { return at == end_ || IsSpace(*at); }
  const char* ReadFewDigits(int64_t& number) const;
  static bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  const char* at_;
  const char* end_;
};

// Whether the whole word is such a number, perhaps after a plus.
bool ParseWord(std::string_view word, int64_t& number);
bool ParseWord(std::string_view word, uint64_t& number);

// As string_view's find, which takes a byte at a time in WebAssembly.
size_t Find(std::string_view text, char wanted);

// "`word` is not `wanted`", or that it is missing.
Status NotA(std::string_view word, std::string_view wanted);

class LineReader {
 public:
  explicit LineReader(const Limits& limits) : longest_(limits.max_record_bytes) {}

  // Gives `take` each line that the piece completes. A failure gets the line's number in its
  // message.
  Status Read(std::string_view piece, bool is_last,
              const std::function<Status(std::string_view)>& take);

 private:
  uint64_t longest_;
  uint64_t line_ = 1;
  std::string unfinished_;
};

}  // namespace tensorwire
