// Arithmetic, `case`, and conditions as values, all taken value by value: a single value goes with
// each of a list's, and two lists go pair by pair.
//
// Integers are exact. Other numbers are computed in 64 bits, and rounded when they are stored or
// compared with a stored float. What is computed from an absent feature is absent.

#pragma once

#include "tensorwire/query/expression.h"
#include "tensorwire/query/name_finder.h"

namespace tensorwire {

struct Computed {
  enum Origin : uint8_t { kStoredFloat = 1, kLargeInteger = 2 };

  // Whether it never had more than a float's 32 bits, so that rounding it loses nothing known.
  bool is_narrow() const { return origins == kStoredFloat; }

  Kind kind = Kind::kNone;  // With none, it is absent.
  uint8_t origins = 0;
  // Why it has no value. That is a failure only if it reaches the result, so `case` can guard it.
  const char* fault = nullptr;
  int64_t integer = 0;
  double real = 0;  // Also of an integer.
  std::string_view text;
};

struct ComputedList {
  std::span<const Computed> values;
  // By the kinds of the features, so it is the same whichever branch of a `case` was taken.
  Kind kind = Kind::kNone;
  const Found* feature_list = nullptr;  // If the values belong to the steps of one.
};

class Calculator {
 public:
  // `record` has the features by the numbers of `names`. The result lasts until the next call.
  // Both fail for lists of unequal lengths, text where a number is needed, overflow, and division
  // of an integer by zero.
  Result<ComputedList> Compute(const ExpressionNode& node, std::span<const Found> record,
                               const NameTable& names);
  Result<bool> Holds(const ExpressionNode& test, std::span<const Found> record,
                     const NameTable& names);

 private:
  // Values in `stack_`, and the feature that gave them their number, if any did.
  struct Run {
    size_t begin = 0;
    size_t count = 0;
    const ExpressionNode* feature = nullptr;
  };

  Run Evaluate(const ExpressionNode& node);
  Run Load(const ExpressionNode& operand);
  Run Choose(const ExpressionNode& node);
  // Replaces the inputs, which are the last runs on the stack, by the results of one operation.
  Run Combine(const ExpressionNode& node, ExpressionNode::Sign sign, std::span<const Run> inputs);
  Run Reduce(const ExpressionNode& test, Run run);
  Run Push(const Computed& value);
  bool HasSteps(const Run& run) const;
  Kind KindOf(const ExpressionNode& node) const;

  std::vector<Computed> stack_;
  std::span<const Found> record_;
  const NameTable* names_ = nullptr;
  Status failure_;
};

// Float for a float and an integer, and bytes for text and a number, which cannot be stored.
inline Kind CommonKind(Kind a, Kind b) {
  return a == Kind::kNone ? b : b == Kind::kNone ? a : std::min(a, b);
}

}  // namespace tensorwire
