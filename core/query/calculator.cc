#include "tensorwire/query/calculator.h"

#include <cmath>

#include "tensorwire/query/operands.h"

namespace tensorwire {
namespace {

using Type = ExpressionNode::Type;
using Sign = ExpressionNode::Sign;

constexpr size_t kLongestList = 1 << 22;

Computed IntegerOf(int64_t value) {
  constexpr int64_t kExactAsFloat = 1 << 24;
  const bool is_large = value > kExactAsFloat || value < -kExactAsFloat;
  return {Kind::kInt64, static_cast<uint8_t>(is_large ? Computed::kLargeInteger : 0), nullptr,
          value, static_cast<double>(value)};
}

Computed TruthOf(bool holds) { return IntegerOf(holds ? 1 : 0); }

Computed ComputedOf(const OperandValue& value) {
  if (value.kind == Kind::kInt64) return IntegerOf(value.integer);
  // It is what it prints as, so that a stored 19.99 less 19.99 is 0.
  if (value.kind == Kind::kFloat) {
    return {.kind = Kind::kFloat,
            .origins = Computed::kStoredFloat,
            .real = std::isfinite(value.real) ? ShortestAsDouble(value.real) : value.real};
  }
  if (value.kind == Kind::kBytes) return {.kind = Kind::kBytes, .text = value.text};
  if (value.written == nullptr) return {};
  // As in SQL, 1.0 is a float.
  if (value.written->is_integer() && value.text.find_first_of(".eE") == std::string::npos)
    return IntegerOf(value.written->floor);
  return {.kind = Kind::kFloat, .real = value.written->wide};
}

Computed IntegerResult(Sign sign, int64_t a, int64_t b) {
  int64_t result = 0;
  bool overflows = false;
  if (sign == Sign::kAdd) {
    overflows = __builtin_add_overflow(a, b, &result);
  } else if (sign == Sign::kSubtract) {
    overflows = __builtin_sub_overflow(a, b, &result);
  } else if (sign == Sign::kRemainder) {
    result = b == -1 ? 0 : a % b;
  } else if (sign == Sign::kMultiply || b == -1) {  // The one quotient that can overflow.
    overflows = __builtin_mul_overflow(a, b, &result);
  } else {
    result = a / b;
  }
  return overflows ? Computed{.fault = "the result does not fit in an int64"} : IntegerOf(result);
}

Computed Arithmetic(Sign sign, const Computed& a, const Computed& b) {
  if (a.kind == Kind::kBytes || b.kind == Kind::kBytes)
    return {.fault = "arithmetic needs numbers; put number() around the text"};
  if (a.kind == Kind::kNone || b.kind == Kind::kNone) return {};
  if (a.kind == Kind::kInt64 && b.kind == Kind::kInt64) {
    if (sign >= Sign::kDivide && b.integer == 0)
      return {.fault = "an integer is divided by zero; a case can test for that first"};
    if (sign != Sign::kDivide) return IntegerResult(sign, a.integer, b.integer);
  }
  const double x = a.real, y = b.real;
  return {.kind = Kind::kFloat,
          .origins = static_cast<uint8_t>(a.origins | b.origins),
          .real = sign == Sign::kAdd           ? x + y
                  : sign == Sign::kSubtract    ? x - y
                  : sign == Sign::kMultiply    ? x * y
                  : sign == Sign::kDivide      ? x / y
                  : sign == Sign::kDivideWhole ? std::trunc(x / y)
                                               : std::fmod(x, y)};
}

Computed Test(const ExpressionNode& test, std::span<const Computed> values) {
  OperandValue scalars[3];
  Number numbers[3];
  bool has_text = test.type >= Type::kContains;
  bool has_number = test.type == Type::kIsNan;
  if (test.type == Type::kIn) {
    has_text = !test.literals.front().number;
    has_number = test.literals.back().number.has_value();
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const Computed& value = values[i];
    if (value.kind == Kind::kNone) return TruthOf(false);
    (value.kind == Kind::kBytes ? has_text : has_number) = true;
    scalars[i] = {{value.kind, value.integer, static_cast<float>(value.real), value.text}};
    if (value.kind == Kind::kFloat && !value.is_narrow())
      scalars[i] = {{}, &(numbers[i] = Number::Of(value.real))};
  }
  if (has_text && has_number)
    return {.fault = "text is tested against a number; put number() around it, or mend the quotes"};
  return TruthOf(Passes(test, scalars) != test.inverted);
}

// One result of an operation, from one value of each input.
Computed Apply(const ExpressionNode& node, Sign sign, std::span<const Computed> values) {
  const Computed& first = values[0];
  if (first.fault != nullptr) return first;
  switch (node.type) {
    case Type::kCase:  // The truth of a condition, its value, and what the later branches give.
      return values[first.integer != 0 ? 1 : 2];
    case Type::kAnd:
    case Type::kOr:
      return values[(first.integer != 0) == (node.type == Type::kOr) ? 0 : 1];
    case Type::kNot:
      return TruthOf(first.integer == 0);
    case Type::kIsNull:
      return TruthOf(first.kind != Kind::kNone);  // Reduce turns it round.
    default:
      for (const Computed& value : values) {
        if (value.fault != nullptr) return value;
      }
      return node.type == Type::kArithmetic ? Arithmetic(sign, first, values[1])
                                            : Test(node, values);
  }
}

}  // namespace

Result<ComputedList> Calculator::Compute(const ExpressionNode& node, std::span<const Found> record,
                                         const NameTable& names) {
  stack_.clear();
  record_ = record;
  names_ = &names;
  const Run run = Evaluate(node);
  TW_TRY(std::exchange(failure_, Status()));
  ComputedList list = {stack_, KindOf(node)};
  for (const Computed& value : stack_) {
    if (value.fault != nullptr) return Fail(Code::kMismatch, value.fault);
    list.kind = CommonKind(list.kind, value.kind);
  }
  if (HasSteps(run)) list.feature_list = &record[run.feature->name];
  return list;
}

Result<bool> Calculator::Holds(const ExpressionNode& test, std::span<const Found> record,
                               const NameTable& names) {
  TW_TRY(Compute(test, record, names).status());
  if (test.type != Type::kIsNull) Reduce(test, {0, stack_.size()});
  return stack_[0].integer != 0;
}

Calculator::Run Calculator::Evaluate(const ExpressionNode& node) {
  if (node.is_operand()) return Load(node);
  if (node.type == Type::kCase) return Choose(node);
  const bool is_series = node.type < Type::kNot || node.type == Type::kArithmetic;
  Run inputs[3];
  size_t count = 0;
  for (const ExpressionNode& child : node.children) {
    inputs[count++] = Evaluate(child);
    if (!is_series || count == 1) continue;
    inputs[0] = Combine(node, child.sign, {inputs, count});
    count = 1;
  }
  const Run run = is_series ? inputs[0] : Combine(node, {}, {inputs, count});
  return node.is_quantified || node.type == Type::kIsNull ? Reduce(node, run) : run;
}

Calculator::Run Calculator::Load(const ExpressionNode& operand) {
  OperandCursor values;
  values.Bind(operand, record_);
  if (values.count() > kLongestList) {
    failure_ = Fail(Code::kLimit, Quoted((*names_)[operand.name]), " has more than the ",
                    Grouped(kLongestList), " values that can be computed with");
  }
  if (!values.is_present() || !failure_.ok()) return Push({});
  const bool is_single = !operand.is_feature() || operand.type == Type::kLength;
  const Run run = {stack_.size(), values.count(), is_single ? nullptr : &operand};
  for (size_t i = 0; i < run.count; ++i) {
    Computed value = ComputedOf(values.Next());
    if (value.kind == Kind::kNone) {
      value.fault = operand.type == Type::kSizes ? "size() is for bytes; len() counts values"
                                                 : "number() is given text that is no number";
    }
    Push(value);
  }
  return run;
}

// A condition with one answer picks a whole branch, and the other is not evaluated.
Calculator::Run Calculator::Choose(const ExpressionNode& node) {
  std::vector<Run> open;  // Conditions that differ from value to value, each before its branch.
  size_t next = 0;
  for (; next + 1 < node.children.size(); next += 2) {
    const Run truth = Evaluate(node.children[next]);
    if (truth.count != 1 || HasSteps(truth) || stack_.back().fault != nullptr) {
      open.push_back(truth);
      open.push_back(Evaluate(node.children[next + 1]));
      if (stack_.size() <= 4 * kLongestList) continue;
      failure_ = Fail(Code::kLimit, "the case has too many branches for so long a list");
      break;
    }
    const bool holds = stack_.back().integer != 0;
    stack_.pop_back();
    if (!holds) continue;
    ++next;
    break;
  }
  Run rest = next < node.children.size() ? Evaluate(node.children[next]) : Push({});
  for (size_t i = open.size(); i > 0; i -= 2)
    rest = Combine(node, {}, {{open[i - 2], open[i - 1], rest}});
  return rest;
}

Calculator::Run Calculator::Combine(const ExpressionNode& node, Sign sign,
                                    std::span<const Run> inputs) {
  Run result = inputs[0];
  for (const Run& input : inputs) {
    if (input.count != 1 && result.count != 1 && input.count != result.count) {
      failure_ = UnequalLengths((*names_)[input.feature->name], input.count,
                                (*names_)[result.feature->name], result.count);
      stack_.resize(result.begin);
      return Push({});
    }
    if (input.count == result.count ? HasSteps(input) : result.count == 1)
      result = {result.begin, input.count, input.feature};
  }
  // A single value is set aside, so that each result can take the place of the first input's.
  Computed values[3];
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].count == 1) values[i] = stack_[inputs[i].begin];
  }
  for (size_t at = 0; at < result.count; ++at) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].count != 1) values[i] = stack_[inputs[i].begin + at];
    }
    stack_[result.begin + at] = Apply(node, sign, {values, inputs.size()});
  }
  stack_.resize(result.begin + result.count);
  return result;
}

Calculator::Run Calculator::Reduce(const ExpressionNode& test, Run run) {
  size_t passed = 0;
  const char* fault = nullptr;
  for (const Computed& truth : std::span(stack_).subspan(run.begin)) {
    passed += truth.integer;
    if (fault == nullptr) fault = truth.fault;
  }
  stack_.resize(run.begin);
  const bool holds = passed > 0 && (!test.needs_all || passed == run.count);
  return Push(fault != nullptr ? Computed{.fault = fault}
                               : TruthOf(holds != (test.type == Type::kIsNull)));
}

Calculator::Run Calculator::Push(const Computed& value) {
  stack_.push_back(value);
  return {stack_.size() - 1, 1};
}

bool Calculator::HasSteps(const Run& run) const {
  return run.feature != nullptr && run.feature->indices.empty() &&
         record_[run.feature->name].is_list;
}

Kind Calculator::KindOf(const ExpressionNode& node) const {
  if (node.type == Type::kLiteral) return ComputedOf(ValueOfLiteral(node.literals[0])).kind;
  Kind kind = node.type == Type::kValues || node.type == Type::kCase ? Kind::kNone : Kind::kInt64;
  if (node.type == Type::kValues) {
    for (const FeatureView& step : record_[node.name].features) kind = CommonKind(kind, step.kind);
  }
  for (size_t i = 0; i < node.children.size() && !node.is_condition(); ++i) {
    const ExpressionNode& child = node.children[i];
    if (node.type == Type::kCase && i % 2 == 0 && i + 1 < node.children.size()) continue;
    kind = CommonKind(kind, child.sign == Sign::kDivide ? Kind::kFloat : KindOf(child));
  }
  return kind;
}

}  // namespace tensorwire
