// A parser's place among the tokens of an expression, and its messages about what is there.

#pragma once

#include <algorithm>

#include "tensorwire/query/tokens.h"

namespace tensorwire {

class TokenCursor {
 public:
  TokenCursor(std::string_view text, std::vector<Token> tokens)
      : text_(text), tokens_(std::move(tokens)) {}

 protected:
  const Token& token(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  size_t position() const { return next_; }
  const std::string& TakeText() { return tokens_[next_++].text; }

  // A sign, or a word in any letter case.
  bool Is(std::string_view text, size_t ahead = 0) const {
    const auto& [type, own, begin] = token(ahead);
    return (type == Token::Type::kWord || type == Token::Type::kSign) &&
           std::equal(own.begin(), own.end(), text.begin(), text.end(),
                      [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a | 0x20 : a) == b; });
  }
  bool IsName(size_t ahead = 0) const {
    static constexpr std::string_view kReserved[] = {"and",     "or",   "not",  "in",   "is",
                                                     "between", "null", "true", "false"};
    if (token(ahead).type == Token::Type::kQuotedName) return true;
    return token(ahead).type == Token::Type::kWord &&
           std::none_of(std::begin(kReserved), std::end(kReserved),
                        [&](std::string_view word) { return Is(word, ahead); });
  }
  bool Take(std::string_view text) { return Is(text) && ++next_ > 0; }
  // So a feature may have the name of a function.
  bool TakeCall(std::string_view name) { return Is("(", 1) && Take(name) && Take("("); }
  Status Require(std::string_view text) { return Take(text) ? Status() : Expected(Quoted(text)); }

  Status MistakeAt(size_t at, std::string_view cause, Code code = Code::kInvalidArgument) const {
    return tensorwire::MistakeAt(text_, at, cause, code);
  }
  Status Mistake(std::string_view cause) const { return MistakeAt(token().begin, cause); }
  Status Expected(std::string_view what) const {
    if (token().type == Token::Type::kEnd)
      return Mistake(StrCat("expected ", what, ", but it ends"));
    const char* hint = Is("like")   ? "; use contains(), startswith() or endswith()"
                       : Is("null") ? "; to test for that, write \"is null\""
                                    : "";
    const bool is_text = IsPrintable(AsBytes(token().text));
    return Mistake(
        StrCat("expected ", what, ", not ", is_text ? Quoted(token().text) : "a string", hint));
  }

 private:
  std::string_view text_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
};

}  // namespace tensorwire
