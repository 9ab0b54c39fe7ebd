#include "tensorwire/query/tokens.h"

#include <algorithm>
#include <charconv>

namespace tensorwire {
namespace {

constexpr std::string_view kSpaces = " \t\n\r";
constexpr std::string_view kSigns[] = {"==", "!=", "<>", "<=", ">=", "&&", "||", "=", "<",
                                       ">",  "&",  "|",  "!",  "~",  "(",  ")",  "[", "]",
                                       ",",  "-",  "+",  "*",  "%",  "//", "/"};

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsLetter(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (c & 0x80) != 0;
}
bool IsInName(char c) { return IsLetter(c) || IsDigit(c) || c == '/' || c == '.'; }

// The quotes that word processors and chat programs put in place of straight ones: U+2018 to
// U+201F.
bool StartsWithCurlyQuote(std::string_view text) {
  return text.size() >= 3 && text.starts_with("\xE2\x80") && (text[2] & 0xF8) == 0x98;
}

void AppendUtf8(uint32_t point, std::string& out) {
  const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : 2;
  constexpr uint8_t kLeads[] = {0, 0xC0, 0xE0};
  out += static_cast<char>(kLeads[more] | point >> 6 * more);
  for (int i = more - 1; i >= 0; --i) out += static_cast<char>(0x80 | (point >> 6 * i & 63));
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : text_(text) {}

  Result<Token> Next() {
    at_ = std::min(text_.find_first_not_of(kSpaces, at_), text_.size());
    const std::string_view rest = text_.substr(at_);
    if (rest.empty()) return Token{Token::Type::kEnd, "", at_};
    if (rest[0] == '"' || rest[0] == '\'' || rest[0] == '`') return InQuotes();
    if (StartsWithCurlyQuote(rest)) return MistakeAt(text_, at_, "use straight quotes, ' or \"");
    if (IsLetter(rest[0])) return Take(Token::Type::kWord, RunOfName(at_));
    if (IsDigit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && IsDigit(rest[1]))) {
      size_t end = RunOfName(at_);
      const bool has_exponent_sign = (text_[end - 1] | 0x20) == 'e' && end < text_.size() &&
                                     (text_[end] == '-' || text_[end] == '+');
      if (has_exponent_sign) end = RunOfName(end + 1);
      return Take(Token::Type::kNumber, end);
    }
    for (const std::string_view sign : kSigns) {
      if (!rest.starts_with(sign)) continue;
      // Elsewhere a slash is part of a name.
      if (sign[0] == '/' && !(IsSpaceAt(at_ - 1) && IsSpaceAt(at_ + sign.size())))
        return MistakeAt(text_, at_, kSpacesDivide);
      return Take(Token::Type::kSign, at_ + sign.size());
    }
    return MistakeAt(
        text_, at_,
        StrCat(Quoted(rest.substr(0, 1)),
               " has no meaning here; a name with such a character goes in `backticks`"));
  }

 private:
  bool IsSpaceAt(size_t at) const {
    return at < text_.size() && kSpaces.find(text_[at]) != kSpaces.npos;
  }

  size_t RunOfName(size_t from) const {
    return std::find_if_not(text_.begin() + from, text_.end(), IsInName) - text_.begin();
  }

  Token Take(Token::Type type, size_t end) {
    const size_t begin = std::exchange(at_, end);
    return {type, std::string(text_.substr(begin, end - begin)), begin};
  }

  // The quote itself is written twice. In a string, a backslash begins an escape.
  Result<Token> InQuotes() {
    const char quote = text_[at_];
    Token token = {quote == '`' ? Token::Type::kQuotedName : Token::Type::kString, "", at_++};
    while (at_ < text_.size()) {
      const char c = text_[at_++];
      if (c == quote && (at_ == text_.size() || text_[at_] != quote)) return token;
      if (c == quote) ++at_;
      if (c == '\\' && quote != '`' && at_ < text_.size()) {
        TW_TRY(Escape(token.text));
      } else {
        token.text += c;
      }
    }
    return MistakeAt(text_, token.begin, "this quote is never closed");
  }

  Status Escape(std::string& out) {
    const size_t begin = at_ - 1;
    const char letter = text_[at_++];
    if (const size_t named = std::string_view("\\'\"nrt").find(letter);
        named != std::string_view::npos) {
      out += "\\'\"\n\r\t"[named];
      return {};
    }
    const size_t size = letter == 'x' ? 2 : letter == 'u' ? 4 : 0;
    const std::string_view digits = text_.substr(at_, size);
    uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
    if (size == 0 || end != digits.data() + size || (code >= 0xD800 && code <= 0xDFFF))
      return MistakeAt(text_, begin, R"(an escape is one of \\ \' \" \n \r \t \xHH \uHHHH)");
    at_ += size;
    letter == 'x' ? void(out += static_cast<char>(code)) : AppendUtf8(code, out);
    return {};
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

Result<std::vector<Token>> Tokenize(std::string_view expression) {
  if (!IsUtf8(AsBytes(expression))) return MistakeAt(expression, 0, "it is not UTF-8");
  Tokenizer tokenizer(expression);
  std::vector<Token> tokens;
  do {
    TW_ASSIGN(tokens.emplace_back(), tokenizer.Next());
  } while (tokens.back().type != Token::Type::kEnd);
  return tokens;
}

Status MistakeAt(std::string_view expression, size_t at, std::string_view cause, Code code) {
  const uint64_t column = 1 + std::count_if(expression.begin(), expression.begin() + at,
                                            [](char c) { return (c & 0xC0) != 0x80; });
  return Status({code, StrCat("in the expression, at column ", column, ": ", cause), column});
}

}  // namespace tensorwire
