// The words and signs of an expression.

#pragma once

#include <string>
#include <vector>

#include "tensorwire/base/status.h"

namespace tensorwire {

struct Token {
  enum class Type : uint8_t { kWord, kQuotedName, kNumber, kString, kSign, kEnd };

  Type type = Type::kEnd;
  std::string text;  // Without quotes, and with escapes undone.
  size_t begin = 0;  // In bytes.
};

inline constexpr const char* kSpacesDivide = "to divide, put spaces around the /";

// The last token is kEnd.
Result<std::vector<Token>> Tokenize(std::string_view expression);

// An error at that byte of the expression, with its column in the message and as its `offset`.
Status MistakeAt(std::string_view expression, size_t at, std::string_view cause,
                 Code code = Code::kInvalidArgument);

}  // namespace tensorwire
