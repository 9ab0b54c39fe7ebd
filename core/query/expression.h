// Conditions on a record, such as `len(tokens) > 8 and lang = "en"`. docs/expressions.md has the
// language, and filter.h applies it.

#pragma once

#include <string>
#include <vector>

#include "tensorwire/base/limits.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/query/number.h"

namespace tensorwire {

struct Literal {
  std::optional<Number> number;
  std::string text;  // If it is no number.
};

// One side of a comparison. It stands for any number of values.
struct Operand {
  enum class Type : uint8_t { kLiteral, kValues, kLength, kSizes, kNumbers };

  Type type = Type::kLiteral;
  Literal literal;
  NameId name = 0;               // In the expression's own table.
  std::vector<int64_t> indices;  // Of a value; or of a step, and then perhaps of a value in it.
};

struct Condition {
  enum class Type : uint8_t {
    // These have children,
    kAnd,
    kOr,
    kNot,
    // and the rest have operands.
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
  };

  Type type = Type::kAnd;
  std::vector<Condition> children;
  std::vector<Operand> operands;
  std::vector<Literal> choices;  // Of kIn: numbers and then text, each in rising order.
  // Each value passes where it would have failed, as for != and `not in`.
  bool inverted = false;
  // Every value must pass, and not only one. There must be a value either way.
  bool needs_all = false;
};

struct Expression {
  Condition root;
  NameTable names;
};

// Whether the condition asks `name is null`, and so expects that it may be absent.
bool AllowsAbsence(const Condition& condition, NameId name, bool is_negated = false);

// A failure's `offset` is the column of the mistake, in characters from 1.
Result<Expression> ParseExpression(std::string_view text, const Limits& limits = {});

}  // namespace tensorwire
