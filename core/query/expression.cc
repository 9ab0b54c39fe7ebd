// A recursive-descent parser for:
//
//   assignment = name "=" or
//   or      = and ("or" and)*
//   and     = not ("and" not)*
//   not     = "not" not | sum [test]
//   test    = (comparison sum)+ | ["not"] "in" list | ["not"] "between" sum "and" sum
//           | "is" ["not"] "null"
//   sum     = product (("+" | "-") product)*
//   product = atom (("*" | "/" | "//" | "%") atom)*
//   atom    = "-" atom | "(" or ")" | ("all" | "any") "(" or ")" | call | case | operand
//   call    = "isnan" "(" sum ")" | ("contains" | ...) "(" sum "," sum ")"
//   case    = "case" [sum] ("when" or "then" or)+ ["else" or] "end"
//   operand = literal | feature | ("len" | "size" | "number") "(" feature ")"
//   feature = name ("[" integer "]")*
//
// Each rule fills in a new ExpressionNode that it is given.

#include "tensorwire/query/expression.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/query/token_cursor.h"

namespace tensorwire {
namespace {

using Type = ExpressionNode::Type;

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
constexpr std::pair<std::string_view, Type> kFunctions[] = {
    {"isnan", Type::kIsNan},       {"contains", Type::kContains}, {"startswith", Type::kStartsWith},
    {"endswith", Type::kEndsWith}, {"len", Type::kLength},        {"size", Type::kSizes},
    {"number", Type::kNumbers}};
constexpr std::string_view kArithmeticSigns[] = {"+", "-",  "*",
                                                 "/", "//", "%"};  // By ExpressionNode::Sign.
// `a < b < c` and `case a when` repeat a part, and nesting them would multiply that.
constexpr size_t kMostRepeatedNodes = 100'000;

// Makes the node the first child of a new one, in its place.
void Wrap(ExpressionNode& node, Type type) {
  ExpressionNode parent = {type};
  parent.children.push_back(std::move(node));
  node = std::move(parent);
}

// Applies all() or any(). False where that would mean nothing, or two things.
bool Quantify(ExpressionNode& node, bool all) {
  if (node.type > Type::kIsNull) {
    node.needs_all = all;
    return node.is_quantified = true;
  }
  return node.type == (all ? Type::kAnd : Type::kOr) &&
         std::all_of(node.children.begin(), node.children.end(),
                     [&](ExpressionNode& child) { return Quantify(child, all); });
}

size_t SizeOf(const ExpressionNode& node) {
  size_t size = 1 + node.literals.size();
  for (const ExpressionNode& child : node.children) size += SizeOf(child);
  return size;
}

class Parser : TokenCursor {
 public:
  Parser(std::string_view text, std::vector<Token> tokens, uint64_t max_depth)
      : TokenCursor(text, std::move(tokens)), max_depth_(max_depth) {}

  Result<Assignment> Whole(bool is_assignment) {
    Assignment whole;
    if (is_assignment) {
      if (!IsName() || !Is("=", 1)) return Mistake("begin with a name and =, as in n = len(ids)");
      whole.name = TakeText();
      Take("=");
    }
    TW_TRY(Series(whole.value.root, Type::kOr));
    if (!is_assignment) TW_TRY(RequireCondition(whole.value.root));
    if (token().type != Token::Type::kEnd)
      return Expected(is_assignment ? "the end" : "\"and\", \"or\" or the end");
    whole.value.names = std::move(names_);
    return whole;
  }

 private:
  Status RequireCondition(const ExpressionNode& node) const {
    return node.is_condition() ? Status() : Expected("a comparison, such as = 1 or is not null");
  }

  // Each way of nesting passes here.
  Status Deeper(Status (Parser::*rule)(ExpressionNode&), ExpressionNode& node) {
    if (++depth_ > max_depth_) {
      return MistakeAt(token().begin,
                       StrCat("it nests more deeply than the limit maxDepth of ", max_depth_),
                       Code::kLimit);
    }
    Status status = (this->*rule)(node);
    --depth_;
    return status;
  }

  Status AddCopy(const ExpressionNode& part, ExpressionNode& parent) {
    if ((repeated_ += SizeOf(part)) > kMostRepeatedNodes)
      return MistakeAt(token().begin, "it repeats too much of itself", Code::kLimit);
    parent.children.push_back(part);
    return {};
  }

  Status Series(ExpressionNode& node, Type type) {
    const bool is_or = type == Type::kOr;
    for (ExpressionNode* last = &node;; last = &node.children.emplace_back()) {
      TW_TRY(is_or ? Series(*last, Type::kAnd) : Deeper(&Parser::Negation, *last));
      const bool goes_on =
          is_or ? Is("or") || Is("||") || Is("|") : Is("and") || Is("&&") || Is("&");
      if (goes_on || last != &node) TW_TRY(RequireCondition(*last));
      if (!goes_on) return {};
      TakeText();
      if (last == &node) Wrap(node, type);
    }
  }

  Status Negation(ExpressionNode& node) {
    if (!Take("not") && !Take("!") && !Take("~")) return Test(node);
    TW_TRY(Deeper(&Parser::Negation, node));
    TW_TRY(RequireCondition(node));
    Wrap(node, Type::kNot);
    return {};
  }

  Status Test(ExpressionNode& node) {
    TW_TRY(Sum(node));
    if (Take("is")) {
      Wrap(node, Type::kIsNull);
      if (Take("not")) Wrap(node, Type::kNot);
      return Require("null");
    }
    const bool inverted = Take("not");
    if (Take("in")) {
      Wrap(node, Type::kIn);
      TW_TRY(Choices(node));
    } else if (Take("between")) {
      Wrap(node, Type::kBetween);
      TW_TRY(Sum(node.children.emplace_back()));
      TW_TRY(Require("and"));
      TW_TRY(Sum(node.children.emplace_back()));
    } else {
      return inverted ? Expected("\"in\" or \"between\"") : Chain(node);
    }
    node.inverted = node.needs_all = inverted;
    return {};
  }

  // As in Python, a < b < c is a < b and b < c.
  Status Chain(ExpressionNode& node) {
    const Comparison* before = nullptr;
    for (ExpressionNode* test = &node;;) {
      const Comparison* found = std::find_if(std::begin(kComparisons), std::end(kComparisons),
                                             [&](const Comparison& one) { return Take(one.sign); });
      if (found == std::end(kComparisons)) return {};
      if (before == nullptr) {
        Wrap(node, found->type);
      } else {
        if (test == &node) Wrap(node, Type::kAnd);
        test = &node.children.emplace_back(ExpressionNode{found->type});
        TW_TRY(AddCopy(test[-1].children[before->swapped ? 0 : 1], *test));
      }
      test->inverted = test->needs_all = found->inverted;
      TW_TRY(Sum(test->children.emplace_back()));
      if (found->swapped) std::swap(test->children[0], test->children[1]);
      before = found;
    }
  }

  Status Choices(ExpressionNode& test) {
    const std::string_view close = Is("[") ? "]" : ")";
    if (!Take("[")) TW_TRY(Require("("));
    std::vector<Literal> all;
    do {
      if (!all.empty() && Is(close)) break;  // Python writes a tuple of one as (1,).
      TW_TRY(ReadLiteral(all.emplace_back(), "a number or a string"));
    } while (Take(","));
    for (const uint32_t i : SortedOrder(all.size(), [&](uint32_t a, uint32_t b) {
           const std::optional<Number>&x = all[a].number, &y = all[b].number;
           return x && y   ? std::is_lt(Compare(*x, *y))
                  : x || y ? x.has_value()
                           : all[a].text < all[b].text;
         })) {
      test.literals.push_back(std::move(all[i]));
    }
    return Require(close);
  }

  Status Sum(ExpressionNode& node) { return Terms(node, true); }

  Status Terms(ExpressionNode& node, bool is_sum) {
    const auto signs = is_sum ? std::span(kArithmeticSigns, 2) : std::span(kArithmeticSigns + 2, 4);
    const std::string_view* sign = kArithmeticSigns;
    for (ExpressionNode* last = &node;; last = &node.children.emplace_back()) {
      TW_TRY(is_sum ? Terms(*last, false) : Atom(*last));
      last->sign = static_cast<ExpressionNode::Sign>(sign - kArithmeticSigns);
      const auto next =
          std::find_if(signs.begin(), signs.end(), [&](std::string_view one) { return Take(one); });
      if (next == signs.end()) return {};
      sign = &*next;
      if (last == &node) Wrap(node, Type::kArithmetic);
    }
  }

  Status Atom(ExpressionNode& node) {
    const size_t begin = token().begin;
    if (token(1).type != Token::Type::kNumber && Take("-")) {
      TW_TRY(Deeper(&Parser::Atom, node));
      Wrap(node, Type::kArithmetic);
      node.children.emplace_back(ExpressionNode{Type::kLiteral, ExpressionNode::Sign::kMultiply})
          .literals.push_back({Number::Of(int64_t{-1})});
      return {};
    }
    // So a feature may be named "case".
    if ((IsName(1) || Is("(", 1)) && Take("case")) return Deeper(&Parser::Case, node);
    const bool all = TakeCall("all");
    const bool is_quantified = all || TakeCall("any");
    if (!is_quantified && !Take("(")) return Operand(node);
    TW_TRY(Series(node, Type::kOr));
    if (is_quantified) TW_TRY(RequireCondition(node));
    TW_TRY(Require(")"));
    if (is_quantified && !Quantify(node, all))
      return MistakeAt(begin, "all() and any() take a comparison, as in all(score >= 0)");
    return {};
  }

  Status Case(ExpressionNode& node) {
    node.type = Type::kCase;
    ExpressionNode subject;
    const bool has_subject = !Is("when");
    if (has_subject) TW_TRY(Sum(subject));
    do {
      TW_TRY(Require("when"));
      ExpressionNode& test = node.children.emplace_back();
      if (has_subject) {
        test.type = Type::kEqual;
        TW_TRY(AddCopy(subject, test));
      }
      TW_TRY(Series(has_subject ? test.children.emplace_back() : test, Type::kOr));
      TW_TRY(RequireCondition(test));
      TW_TRY(Require("then"));
      TW_TRY(Series(node.children.emplace_back(), Type::kOr));
    } while (Is("when"));
    if (Take("else") && !Take("null")) TW_TRY(Series(node.children.emplace_back(), Type::kOr));
    return Require("end");
  }

  Status Arguments(ExpressionNode& test) {
    TW_TRY(Sum(test.children.emplace_back()));
    if (test.type == Type::kIsNan) return {};
    TW_TRY(Require(","));
    if (token().type == Token::Type::kNumber) return Mistake("the text to find goes in quotes");
    return Sum(test.children.emplace_back());
  }

  Status Operand(ExpressionNode& node) {
    for (const auto& [name, type] : kFunctions) {
      if (!TakeCall(name)) continue;
      node.type = type;
      TW_TRY(node.is_condition() ? Deeper(&Parser::Arguments, node) : ReadFeature(node));
      return Require(")");
    }
    if (token().type == Token::Type::kWord && Is("(", 1) && IsName()) {
      return Mistake(
          StrCat(Quoted(token().text),
                 " is not a function that gives values; those are len, size and number"));
    }
    node.type = IsName() ? Type::kValues : Type::kLiteral;
    return IsName() ? ReadFeature(node)
                    : ReadLiteral(node.literals.emplace_back(), "a name, a number or a string");
  }

  Status ReadFeature(ExpressionNode& operand) {
    if (!IsName()) return Expected("the name of a feature");
    operand.name = *names_.Intern(TakeText());
    while (operand.indices.size() < 2 && Take("[")) {
      const size_t begin = token().begin;
      Literal index;
      TW_TRY(ReadLiteral(index, "an index"));
      if (!index.number || !index.number->is_integer())
        return MistakeAt(begin, "an index is a whole number");
      operand.indices.push_back(index.number->floor);
      TW_TRY(Require("]"));
    }
    return {};
  }

  Status ReadLiteral(Literal& literal, std::string_view what) {
    if (Is("true") || Is("false")) {
      literal.number = Number::Of(int64_t{Is("true") ? 1 : 0});
      TakeText();
      return {};
    }
    if (token().type != Token::Type::kString) {
      const bool negative = Take("-");
      if (!negative) Take("+");
      if (token().type != Token::Type::kNumber) return Expected(what);
      literal.number = ParseNumber(StrCat(negative ? "-" : "", token().text));
      if (!literal.number) {
        return Mistake(StrCat(Quoted(token().text), " is not a number; ",
                              token().text.find('/') == std::string::npos
                                  ? "a name that begins with a digit goes in `backticks`"
                                  : kSpacesDivide));
      }
    }
    literal.token = position();
    literal.text = TakeText();
    return {};
  }

  uint64_t max_depth_;
  uint64_t depth_ = 0;
  size_t repeated_ = 0;
  NameTable names_;
};

Result<Assignment> Parse(std::string_view text, const Limits& limits, bool is_assignment) {
  TW_ASSIGN(std::vector<Token> tokens, Tokenize(text));
  return Parser(text, std::move(tokens), limits.max_depth).Whole(is_assignment);
}

}  // namespace

bool ExpressionNode::computes() const {
  return std::any_of(children.begin(), children.end(),
                     [](const ExpressionNode& child) { return !child.is_operand(); });
}

bool AllowsAbsence(const ExpressionNode& node, NameId name, bool is_negated) {
  if (node.type == Type::kIsNull)
    return !is_negated && node.children[0].is_feature() && node.children[0].name == name;
  return std::any_of(node.children.begin(), node.children.end(), [&](const ExpressionNode& child) {
    return AllowsAbsence(child, name, is_negated != (node.type == Type::kNot));
  });
}

Result<Expression> ParseExpression(std::string_view text, const Limits& limits) {
  TW_ASSIGN(Assignment whole, Parse(text, limits, false));
  return std::move(whole.value);
}

Result<Assignment> ParseAssignment(std::string_view text, const Limits& limits) {
  return Parse(text, limits, true);
}

}  // namespace tensorwire
