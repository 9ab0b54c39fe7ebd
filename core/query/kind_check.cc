// CheckKindsSeen, of filter.h.

#include "tensorwire/query/filter.h"

namespace tensorwire {
namespace {

using Type = ExpressionNode::Type;

// What the values of an operand may be: a set of these. It is empty if there were none.
constexpr int kText = 1;
constexpr int kNumbers = 2;

class KindChecker {
 public:
  KindChecker(const NameTable& names, const KindsSeen& kinds) : names_(names), kinds_(kinds) {}

  Status Check(const ExpressionNode& condition) const {
    if (condition.type <= Type::kNot) {
      for (const ExpressionNode& child : condition.children) TW_TRY(Check(child));
    }
    // The Calculator checks the kinds in each record.
    if (condition.computes()) return {};
    for (const ExpressionNode& operand : condition.children) {
      if (operand.type == Type::kSizes && StoredAs(operand) == kNumbers)
        return Mistake(operand,
                       "numbers in every record, and size() is for bytes; len() counts values");
      TW_TRY(CheckAgainst(operand, WantedOf(operand, condition)));
    }
    return {};
  }

 private:
  int StoredAs(const ExpressionNode& operand) const {
    constexpr int kBytesBit = 1 << static_cast<int>(Kind::kBytes);
    const int kinds = kinds_[operand.name];
    return ((kinds & kBytesBit) != 0 ? kText : 0) | ((kinds & ~kBytesBit) != 0 ? kNumbers : 0);
  }

  int ValuesOf(const ExpressionNode& operand) const {
    if (operand.type == Type::kLiteral) return operand.literals[0].number ? kNumbers : kText;
    return operand.type == Type::kValues ? StoredAs(operand) : kNumbers;
  }

  // What one operand of a test must be, for the test to have a chance.
  int WantedOf(const ExpressionNode& operand, const ExpressionNode& test) const {
    if (test.type == Type::kIsNan) return kNumbers;
    if (test.type >= Type::kContains) return kText;
    int wanted = 0;
    for (const Literal& choice : test.literals) wanted |= choice.number ? kNumbers : kText;
    for (const ExpressionNode& other : test.children)
      wanted |= &other == &operand ? 0 : ValuesOf(other);
    return wanted;
  }

  Status CheckAgainst(const ExpressionNode& operand, int wanted) const {
    const int own = ValuesOf(operand);
    if (operand.type == Type::kLiteral || own == 0 || wanted == 0 || (own & wanted) != 0) return {};
    if (own == kText)
      return Mistake(operand,
                     "text in every record, and is tested as a number; put number() around it");
    if (operand.type == Type::kValues)
      return Mistake(operand,
                     "numbers in every record, and is tested as text; leave out the quotes, or put "
                     "number() around the text");
    return InvalidArgument(
        "len(), size() and number() give numbers, which are tested here as text");
  }

  Status Mistake(const ExpressionNode& operand, std::string_view cause) const {
    const std::string& name = names_[operand.name];
    return Fail(Code::kMismatch, Quoted(name), " is ", cause).WithFeature(name);
  }

  const NameTable& names_;
  const KindsSeen& kinds_;
};

}  // namespace

Status CheckKindsSeen(const Expression& expression, const KindsSeen& kinds) {
  return KindChecker(expression.names, kinds).Check(expression.root);
}

}  // namespace tensorwire
