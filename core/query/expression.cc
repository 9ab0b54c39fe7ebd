// A recursive-descent parser for:
//
//   or      = and ("or" and)*
//   and     = not ("and" not)*
//   not     = "not" not | "(" or ")" | ("all" | "any") "(" or ")" | call | operand test
//   call    = "isnan" "(" operand ")" | ("contains" | ...) "(" operand "," operand ")"
//   test    = (comparison operand)+ | ["not"] "in" list | ["not"] "between" operand "and" operand
//           | "is" ["not"] "null"
//   operand = literal | feature | ("len" | "size" | "number") "(" feature ")"
//   feature = name ("[" integer "]")*

#include "tensorwire/query/expression.h"

#include <algorithm>
#include <cmath>

#include "tensorwire/base/sort.h"
#include "tensorwire/query/tokens.h"

namespace tensorwire {
namespace {

using Type = Condition::Type;

struct Comparison {
  std::string_view sign;
  Type type;
  bool inverted = false;
  bool swapped = false;
};
constexpr Comparison kComparisons[] = {
    {"=", Type::kEqual},        {"==", Type::kEqual},
    {"!=", Type::kEqual, true}, {"<>", Type::kEqual, true},
    {"<", Type::kLess},         {">", Type::kLess, false, true},
    {"<=", Type::kLessOrEqual}, {">=", Type::kLessOrEqual, false, true}};
constexpr std::pair<std::string_view, Type> kTests[] = {{"isnan", Type::kIsNan},
                                                        {"contains", Type::kContains},
                                                        {"startswith", Type::kStartsWith},
                                                        {"endswith", Type::kEndsWith}};
constexpr std::pair<std::string_view, Operand::Type> kFunctions[] = {
    {"len", Operand::Type::kLength},
    {"size", Operand::Type::kSizes},
    {"number", Operand::Type::kNumbers}};
constexpr std::string_view kReserved[] = {"and", "or", "not", "in", "is", "between", "null"};

Condition Around(Type type, Condition child) {
  Condition parent = {type};
  parent.children.push_back(std::move(child));
  return parent;
}

// Applies all() or any(). False where that would mean nothing, or two things.
bool Quantify(Condition& condition, bool all) {
  condition.needs_all = all;
  if (condition.type > Type::kIsNull) return true;
  return condition.type == (all ? Type::kAnd : Type::kOr) &&
         std::all_of(condition.children.begin(), condition.children.end(),
                     [&](Condition& child) { return Quantify(child, all); });
}

class Parser {
 public:
  Parser(std::string_view text, std::vector<Token> tokens, uint64_t max_depth)
      : text_(text), tokens_(std::move(tokens)), max_depth_(max_depth) {}

  Result<Expression> Whole() {
    TW_ASSIGN(Condition root, Series(Type::kOr));
    if (token().type != Token::Type::kEnd) return Expected("\"and\", \"or\" or the end");
    return Expression{std::move(root), std::move(names_)};
  }

 private:
  const Token& token(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }

  // A sign, or a word in any letter case.
  bool Is(std::string_view text, size_t ahead = 0) const {
    const auto& [type, own, begin] = token(ahead);
    return (type == Token::Type::kWord || type == Token::Type::kSign) &&
           std::equal(own.begin(), own.end(), text.begin(), text.end(),
                      [](char a, char b) { return (a >= 'A' && a <= 'Z' ? a | 0x20 : a) == b; });
  }
  bool Take(std::string_view text) { return Is(text) && ++next_ > 0; }
  // So a feature may have the name of a function.
  bool TakeCall(std::string_view name) { return Is("(", 1) && Take(name) && Take("("); }
  Status Require(std::string_view text) { return Take(text) ? Status() : Expected(Quoted(text)); }

  Status Mistake(std::string_view cause) const { return MistakeAt(text_, token().begin, cause); }
  Status Expected(std::string_view what) const {
    if (token().type == Token::Type::kEnd)
      return Mistake(StrCat("expected ", what, ", but it ends"));
    const char* hint =
        Is("-") || Is("+")
            ? "; there is no arithmetic, and a name with that sign goes in `backticks`"
        : Is("like") ? "; use contains(), startswith() or endswith()"
        : Is("null") ? "; to test for that, write \"is null\""
                     : "";
    const bool is_text = IsPrintable(AsBytes(token().text));
    return Mistake(
        StrCat("expected ", what, ", not ", is_text ? Quoted(token().text) : "a string", hint));
  }

  Result<Condition> Series(Type type) {
    const bool is_or = type == Type::kOr;
    Condition series = {type};
    do {
      TW_ASSIGN(series.children.emplace_back(), is_or ? Series(Type::kAnd) : Nested());
    } while (is_or ? Take("or") || Take("||") || Take("|")
                   : Take("and") || Take("&&") || Take("&"));
    return series.children.size() == 1 ? std::move(series.children[0]) : std::move(series);
  }

  Result<Condition> Nested() {
    if (++depth_ > max_depth_) {
      return MistakeAt(text_, token().begin,
                       StrCat("it nests more deeply than the limit maxDepth of ", max_depth_),
                       Code::kLimit);
    }
    Result<Condition> condition = Single();
    --depth_;
    return condition;
  }

  Result<Condition> Single() {
    if (Take("not") || Take("!") || Take("~")) {
      TW_ASSIGN(Condition child, Nested());
      return Around(Type::kNot, std::move(child));
    }
    const size_t begin = token().begin;
    const bool all = TakeCall("all");
    const bool is_quantified = all || TakeCall("any");
    if (!is_quantified && !Take("(")) return Test();
    TW_ASSIGN(Condition inner, Series(Type::kOr));
    TW_TRY(Require(")"));
    if (is_quantified && !Quantify(inner, all))
      return MistakeAt(text_, begin, "all() and any() take a comparison, as in all(score >= 0)");
    return inner;
  }

  // Not inlined, so that its many values are not on the stack once for each level of nesting.
  [[gnu::noinline]] Result<Condition> Test() {
    for (const auto& [name, type] : kTests) {
      if (TakeCall(name)) return Call(type);
    }
    Condition test;
    TW_TRY(AddOperand(test));
    if (Take("is")) {
      const bool negated = Take("not");
      TW_TRY(Require("null"));
      test.type = Type::kIsNull;
      return negated ? Around(Type::kNot, std::move(test)) : std::move(test);
    }
    test.inverted = test.needs_all = Take("not");
    if (Take("in")) {
      test.type = Type::kIn;
      TW_ASSIGN(test.choices, Choices());
    } else if (Take("between")) {
      test.type = Type::kBetween;
      TW_TRY(AddOperand(test));
      TW_TRY(Require("and"));
      TW_TRY(AddOperand(test));
    } else {
      return test.inverted ? Expected("\"in\" or \"between\"") : Chain(test.operands[0]);
    }
    return test;
  }

  Result<Condition> Call(Type type) {
    Condition test = {type};
    TW_TRY(AddOperand(test));
    if (type != Type::kIsNan) {
      TW_TRY(Require(","));
      if (token().type == Token::Type::kNumber) return Mistake("the text to find goes in quotes");
      TW_TRY(AddOperand(test));
    }
    TW_TRY(Require(")"));
    return test;
  }

  // As in Python, a < b < c is a < b and b < c.
  Result<Condition> Chain(Operand left) {
    Condition chain = {Type::kAnd};
    for (;;) {
      const Comparison* found = std::find_if(std::begin(kComparisons), std::end(kComparisons),
                                             [&](const Comparison& one) { return Take(one.sign); });
      if (found == std::end(kComparisons)) break;
      Condition& test = chain.children.emplace_back();
      test.type = found->type;
      test.inverted = test.needs_all = found->inverted;
      test.operands.push_back(std::move(left));
      TW_TRY(AddOperand(test));
      left = test.operands[1];
      if (found->swapped) std::swap(test.operands[0], test.operands[1]);
    }
    if (chain.children.empty()) return Expected("a comparison, such as = 1 or is not null");
    return chain.children.size() == 1 ? std::move(chain.children[0]) : std::move(chain);
  }

  Result<std::vector<Literal>> Choices() {
    const std::string_view close = Is("[") ? "]" : ")";
    if (!Take("[")) TW_TRY(Require("("));
    std::vector<Literal> all;
    do {
      if (!all.empty() && Is(close)) break;  // Python writes a tuple of one as (1,).
      TW_ASSIGN(all.emplace_back(), ReadLiteral("a number or a string"));
    } while (Take(","));
    TW_TRY(Require(close));
    std::vector<Literal> sorted;
    for (const uint32_t i : SortedOrder(all.size(), [&](uint32_t a, uint32_t b) {
           const std::optional<Number>&x = all[a].number, &y = all[b].number;
           return x && y   ? std::is_lt(Compare(*x, *y))
                  : x || y ? x.has_value()
                           : all[a].text < all[b].text;
         })) {
      sorted.push_back(std::move(all[i]));
    }
    return sorted;
  }

  Status AddOperand(Condition& test) {
    Operand& operand = test.operands.emplace_back();
    for (const auto& [name, type] : kFunctions) {
      if (!TakeCall(name)) continue;
      operand.type = type;
      TW_TRY(ReadFeature(operand));
      return Require(")");
    }
    if (token().type == Token::Type::kWord && Is("(", 1) && IsName()) {
      return Mistake(
          StrCat(Quoted(token().text),
                 " is not a function that gives values; those are len, size and number"));
    }
    if (IsName()) {
      operand.type = Operand::Type::kValues;
      return ReadFeature(operand);
    }
    TW_ASSIGN(operand.literal, ReadLiteral("a name, a number or a string"));
    return {};
  }

  bool IsName() const {
    if (token().type == Token::Type::kQuotedName) return true;
    return token().type == Token::Type::kWord && !Is("true") && !Is("false") &&
           std::none_of(std::begin(kReserved), std::end(kReserved),
                        [&](std::string_view word) { return Is(word); });
  }

  Status ReadFeature(Operand& operand) {
    if (!IsName()) return Expected("the name of a feature");
    operand.name = *names_.Intern(tokens_[next_++].text);
    while (operand.indices.size() < 2 && Take("[")) {
      const size_t begin = token().begin;
      TW_ASSIGN(const Literal index, ReadLiteral("an index"));
      if (!index.number || !index.number->is_integer())
        return MistakeAt(text_, begin, "an index is a whole number");
      operand.indices.push_back(index.number->floor);
      TW_TRY(Require("]"));
    }
    return {};
  }

  Result<Literal> ReadLiteral(std::string_view what) {
    if (token().type == Token::Type::kString) return Literal{{}, tokens_[next_++].text};
    if (Take("true")) return Literal{Number::Of(int64_t{1})};
    if (Take("false")) return Literal{Number::Of(int64_t{0})};
    const bool negative = Take("-");
    if (!negative) Take("+");
    if (token().type != Token::Type::kNumber) return Expected(what);
    const std::optional<Number> number = ParseNumber(StrCat(negative ? "-" : "", token().text));
    if (!number) {
      return Mistake(
          StrCat(Quoted(token().text),
                 " is not a number; a name that begins with a digit goes in `backticks`"));
    }
    ++next_;
    return Literal{number};
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  uint64_t max_depth_;
  uint64_t depth_ = 0;
  NameTable names_;
};

}  // namespace

bool AllowsAbsence(const Condition& condition, NameId name, bool is_negated) {
  if (condition.type == Type::kIsNull) {
    const Operand& operand = condition.operands[0];
    return !is_negated && operand.type != Operand::Type::kLiteral && operand.name == name;
  }
  return std::any_of(
      condition.children.begin(), condition.children.end(), [&](const Condition& child) {
        return AllowsAbsence(child, name, is_negated != (condition.type == Type::kNot));
      });
}

Result<Expression> ParseExpression(std::string_view text, const Limits& limits) {
  TW_ASSIGN(std::vector<Token> tokens, Tokenize(text));
  return Parser(text, std::move(tokens), limits.max_depth).Whole();
}

}  // namespace tensorwire
