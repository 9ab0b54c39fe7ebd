// Conditions on a record, such as `len(tokens) > 8 and lang = "en"`, and assignments, such as
// `n = len(tokens) - 2`. docs/expressions.md has the language. filter.h and setter.h apply it.

#pragma once

#include <string>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/query/number.h"

namespace tensorwire {

struct Literal {
  std::optional<Number> number;
  std::string text;  // Of a number, its digits.
  size_t token = 0;  // Its position among the expression's tokens.
};

// A condition, or something that stands for any number of values.
struct ExpressionNode {
  enum class Type : uint8_t {
    // Conditions on conditions.
    kAnd,
    kOr,
    kNot,
    // Conditions on values.
    kIsNull,
    kIsNan,
    kEqual,
    kLess,
    kLessOrEqual,
    kBetween,
    kIn,
    kContains,
    kStartsWith,
    kEndsWith,
    // Computed values.
    kArithmetic,  // From left to right, each later child by its `sign`.
    kCase,        // A condition and a value in turn, and last the value of any `else`.
    // Operands, which have no children.
    kLiteral,
    kValues,
    kLength,
    kSizes,
    kNumbers,
  };
  enum class Sign : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kDivideWhole, kRemainder };

  bool is_condition() const { return type < Type::kArithmetic; }
  bool is_operand() const { return type >= Type::kLiteral; }
  bool is_feature() const { return type > Type::kLiteral; }
  // Whether a child is more than an operand.
  bool computes() const;

  Type type = Type::kAnd;
  Sign sign = Sign::kAdd;
  // Each value passes where it would have failed, as for != and `not in`.
  bool inverted = false;
  // Every value must pass, and not only one. There must be a value either way.
  bool needs_all = false;
  // It is inside all() or any(), and so has one answer even where values are taken one by one.
  bool is_quantified = false;
  NameId name = 0;  // In the expression's own table.
  std::vector<ExpressionNode> children;
  // One for kLiteral. The choices of kIn: numbers and then text, each in rising order.
  std::vector<Literal> literals;
  std::vector<int64_t> indices;  // Of a value; or of a step, and then perhaps of a value in it.
};

struct Expression {
  ExpressionNode root;
  NameTable names;
};

struct Assignment {
  std::string name;
  Expression value;
};

// Whether the node asks `name is null`, and so expects that it may be absent.
bool AllowsAbsence(const ExpressionNode& node, NameId name, bool is_negated = false);

// A failure's `offset` is the column of the mistake, in characters from 1.
Result<Expression> ParseExpression(std::string_view text, const Limits& limits = {});
Result<Assignment> ParseAssignment(std::string_view text, const Limits& limits = {});

}  // namespace tensorwire
