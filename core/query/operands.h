// The values that the operands of an expression stand for, and the tests on them.

#pragma once

#include "tensorwire/query/expression.h"
#include "tensorwire/query/name_finder.h"
#include "tensorwire/query/values.h"

namespace tensorwire {

// A value of an operand. A number from text has no kind, since its precision is yet to be chosen.
struct OperandValue : Value {
  const Number* written = nullptr;

  bool exists() const { return kind != Kind::kNone || written != nullptr; }
  bool is_text() const { return kind == Kind::kBytes; }
  Number number() const {
    return written != nullptr     ? *written
           : kind == Kind::kInt64 ? Number::Of(integer)
                                  : Number::Of(real);
  }
};

inline OperandValue ValueOfLiteral(const Literal& literal) {
  return literal.number ? OperandValue{{.text = literal.text}, &*literal.number}
                        : OperandValue{{.kind = Kind::kBytes, .text = literal.text}};
}

// Whether values that exist, one for each of the test's children, pass it before any inversion.
bool Passes(const ExpressionNode& test, const OperandValue* values);

Status UnequalLengths(const std::string& name, size_t count, const std::string& other,
                      size_t other_count);

// The values of an operand in one record.
class OperandCursor {
 public:
  void Bind(const ExpressionNode& operand, std::span<const Found> record) {
    operand_ = &operand;
    if (operand.type == ExpressionNode::Type::kLiteral) return;
    auto [features, is_list] = record[operand.name];
    std::span<const int64_t> indices = operand.indices;
    if (is_list && !indices.empty()) {
      const std::optional<size_t> step = PositionOf(indices[0], features.size());
      features = features.subspan(step.value_or(0), step ? 1 : 0);
      indices = indices.subspan(1);
      is_list = false;
    }
    cursor_ = ValueCursor(indices.size() > 1 ? features.first(0) : features);
    if (!indices.empty()) cursor_.Pick(indices[0]);
    count_ = cursor_.left();
    is_present_ = is_list || count_ > 0 ||
                  (indices.empty() && !features.empty() && features[0].kind != Kind::kNone);
    if (operand.type != ExpressionNode::Type::kLength) return;
    length_ = is_list ? features.size() : count_;
    count_ = is_present_ ? 1 : 0;
  }

  size_t count() const { return count_; }
  // An empty list is. What is absent, has no kind or lies past the end is not.
  bool is_present() const { return is_present_; }

  OperandValue Next() {
    if (operand_->type == ExpressionNode::Type::kLiteral)
      return ValueOfLiteral(operand_->literals[0]);
    if (operand_->type == ExpressionNode::Type::kLength)
      return {{Kind::kInt64, static_cast<int64_t>(length_)}};
    const OperandValue value = {cursor_.Next()};
    if (operand_->type == ExpressionNode::Type::kSizes)
      return value.is_text() ? OperandValue{{Kind::kInt64, static_cast<int64_t>(value.text.size())}}
                             : OperandValue();
    if (operand_->type == ExpressionNode::Type::kValues || !value.is_text()) return value;
    number_ = ParseNumber(value.text);
    return {{.text = value.text}, number_ ? &*number_ : nullptr};
  }

 private:
  const ExpressionNode* operand_ = nullptr;
  ValueCursor cursor_;
  size_t count_ = 1;
  size_t length_ = 0;
  bool is_present_ = true;
  std::optional<Number> number_;
};

}  // namespace tensorwire
