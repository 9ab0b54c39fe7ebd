#include "tensorwire/query/filter.h"

#include "tensorwire/query/operands.h"

namespace tensorwire {

[[gnu::cold]] Filter::Filter(Expression expression)
    : root_(std::move(expression.root)),
      finder_(std::move(expression.names)),
      kinds_seen_(finder_.wanted().size()) {}

Result<bool> Filter::Test(const ExampleView& view, const NameTable& names) {
  found_ = finder_.Find(view, names);
  for (size_t name = 0; name < found_.size(); ++name) {
    for (const FeatureView& feature : found_[name].features)
      kinds_seen_[name] |= feature.count > 0 ? 1 << static_cast<int>(feature.kind) : 0;
  }
  const bool holds = Holds(root_);
  TW_TRY(std::exchange(failure_, Status()));
  return holds;
}

bool Filter::Holds(const ExpressionNode& condition) {
  if (condition.type == ExpressionNode::Type::kNot) return !Holds(condition.children[0]);
  if (condition.type > ExpressionNode::Type::kNot && condition.computes())
    return ComputedValuesPass(condition);
  if (condition.type > ExpressionNode::Type::kNot)
    return ValuesPass(condition) != (condition.type == ExpressionNode::Type::kIsNull);
  const bool decisive = condition.type == ExpressionNode::Type::kOr;
  for (const ExpressionNode& child : condition.children) {
    if (Holds(child) == decisive) return decisive;
  }
  return !decisive;
}

[[gnu::cold]] bool Filter::ComputedValuesPass(const ExpressionNode& test) {
  Result<bool> holds = calculator_.Holds(test, found_, finder_.wanted());
  if (holds.ok()) return *holds;
  failure_ = std::move(holds).status();
  return false;
}

// A single value is compared with each of a list's, and two lists are compared pair by pair.
bool Filter::ValuesPass(const ExpressionNode& test) {
  const size_t arity = test.children.size();
  OperandCursor sides[3];
  size_t longest = 0;
  for (size_t i = 0; i < arity; ++i) {
    sides[i].Bind(test.children[i], found_);
    if (sides[i].count() == 0) return false;
    if (sides[i].count() > sides[longest].count()) longest = i;
  }
  const size_t count = sides[longest].count();
  for (size_t i = 0; i < arity; ++i) {
    if (sides[i].count() == 1 || sides[i].count() == count) continue;
    failure_ = UnequalLengths(finder_.wanted()[test.children[i].name], sides[i].count(),
                              finder_.wanted()[test.children[longest].name], count);
    return false;
  }

  OperandValue values[3];
  for (size_t at = 0; at < count; ++at) {
    bool exist = true;
    for (size_t i = 0; i < arity; ++i) {
      if (at < sides[i].count()) values[i] = sides[i].Next();
      exist = exist && values[i].exists();
    }
    if ((exist && Passes(test, values) != test.inverted) != test.needs_all) return !test.needs_all;
  }
  return test.needs_all;
}

}  // namespace tensorwire
