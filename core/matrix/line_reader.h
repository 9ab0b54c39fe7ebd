// What the readers of Matrix Market and libsvm share: lines, and the words and numbers in them.

#pragma once

#include <functional>

#include "tensorwire/base/limits.h"
#include "tensorwire/base/status.h"

namespace tensorwire {

// The words of one line, between spaces, tabs and carriage returns.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) {}

  // Empty after the last.
  std::string_view Next() {
    while (at_ != end_ && IsSpace(*at_)) ++at_;
    const char* const begin = at_;
    while (at_ != end_ && !IsSpace(*at_)) ++at_;
    return {begin, static_cast<size_t>(at_ - begin)};
  }

 private:
  static bool IsSpace(char c) { return c == ' ' || c == '\t' || c == '\r'; }

  const char* at_;
  const char* end_;
};

// Whether the whole word is such a number, perhaps after a plus.
bool ParseWord(std::string_view word, int64_t& number);
bool ParseWord(std::string_view word, uint64_t& number);
bool ParseWord(std::string_view word, double& number);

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
