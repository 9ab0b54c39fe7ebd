// Tests records against an Expression. A test is true or false, never unknown, so E and `not (E)`
// divide any records between them.

#pragma once

#include "tensorwire/query/calculator.h"

namespace tensorwire {

// For each name of an expression, a bit `1 << kind` for each Kind in which it has had values. Those
// of several filters combine by OR.
using KindsSeen = std::vector<uint8_t>;

class Filter {
 public:
  explicit Filter(Expression expression);

  // The records must come from one parser. Fails as the Calculator does.
  Result<bool> Test(const ExampleView& view, const NameTable& names);
  const KindsSeen& kinds_seen() const { return kinds_seen_; }

 private:
  bool Holds(const ExpressionNode& condition);
  bool ValuesPass(const ExpressionNode& test);
  bool ComputedValuesPass(const ExpressionNode& test);

  ExpressionNode root_;
  NameFinder finder_;
  std::span<const Found> found_;
  KindsSeen kinds_seen_;
  Calculator calculator_;
  Status failure_;
};

// For the end of a read. A test of text against a number is false, but where no record could have
// passed it for that reason, it was surely a mistake.
Status CheckKindsSeen(const Expression& expression, const KindsSeen& kinds);

}  // namespace tensorwire
