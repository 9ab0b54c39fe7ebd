#include "tensorwire/query/operands.h"

#include <algorithm>
#include <cmath>

namespace tensorwire {
namespace {

using Type = ExpressionNode::Type;

std::partial_ordering Compare(const OperandValue& a, const OperandValue& b) {
  if (a.is_text() != b.is_text()) return std::partial_ordering::unordered;
  if (a.is_text()) return a.text <=> b.text;
  // Against a float, a written number is what would have been stored for it.
  if (a.kind == Kind::kFloat && b.written != nullptr) return a.real <=> b.written->narrow;
  if (b.kind == Kind::kFloat && a.written != nullptr) return a.written->narrow <=> b.real;
  return Compare(a.number(), b.number());
}

bool IsAmong(const OperandValue& value, std::span<const Literal> choices) {
  const auto first =
      std::partition_point(choices.begin(), choices.end(), [&](const Literal& choice) {
        return (choice.number && value.is_text()) ||
               std::is_lt(Compare(ValueOfLiteral(choice), value));
      });
  return first != choices.end() && std::is_eq(Compare(ValueOfLiteral(*first), value));
}

}  // namespace

bool Passes(const ExpressionNode& test, const OperandValue* values) {
  const OperandValue &a = values[0], &b = values[1];
  switch (test.type) {
    case Type::kIsNull:
      return true;  // It has a value, which is all that the caller asks.
    case Type::kIsNan:
      return !a.is_text() && std::isnan(a.number().wide);
    case Type::kEqual:
      return std::is_eq(Compare(a, b));
    case Type::kLess:
      return std::is_lt(Compare(a, b));
    case Type::kLessOrEqual:
      return std::is_lteq(Compare(a, b));
    case Type::kBetween:
      return std::is_gteq(Compare(a, b)) && std::is_lteq(Compare(a, values[2]));
    case Type::kIn:
      return IsAmong(a, test.literals);
    default:
      return a.is_text() && b.is_text() &&
             (test.type == Type::kContains     ? a.text.find(b.text) != a.text.npos
              : test.type == Type::kStartsWith ? a.text.starts_with(b.text)
                                               : a.text.ends_with(b.text));
  }
}

[[gnu::cold]] Status UnequalLengths(const std::string& name, size_t count, const std::string& other,
                                    size_t other_count) {
  return Fail(Code::kMismatch, Quoted(name), " has ", count, " values and ", Quoted(other), " has ",
              other_count, ", so they cannot be taken pair by pair; compare their len() first")
      .WithFeature(name);
}

}  // namespace tensorwire
