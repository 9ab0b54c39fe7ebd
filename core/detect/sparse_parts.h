// Puts one sparse tensor together from the features that sibling_features.h has paired.

#pragma once

#include "tensorwire/detect/sibling_features.h"

namespace tensorwire {

struct SparseParts {
  const NamedSteps* values = nullptr;
  std::vector<const NamedSteps*> indices;
  const NamedSteps* row_pointers = nullptr;  // With these, `indices` are the columns of CSR.
  const NamedSteps* shape = nullptr;
};

// Of parts that are plain lists. It has no tensor if the values have no kind, or if the other parts
// are not int64. Parts that do not fit each other give a tensor with a cause.
StoredTensor AssembleSparse(const SparseParts& parts, bool are_lists);

}  // namespace tensorwire
