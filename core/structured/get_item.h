// TensorFlow's StructuredTensor.__getitem__, with its messages, on the one array model.
//
// A value is the only element of an array. Its dimensions are the lists on the way down: a
// fixed-size list is a dense one, and a list a ragged one. If they end at a struct, the value is a
// StructuredTensor of that rank; otherwise it is a dense or a ragged tensor.

#pragma once

#include <functional>

#include "tensorwire/array/array.h"
#include "tensorwire/structured/key.h"

namespace tensorwire {

// Neighbouring elements of an array.
struct Run {
  uint32_t begin;
  uint32_t count;
};

// Gives the chosen elements of an array that has no children.
using LeafTaker = std::function<Array(const Array& leaf, std::span<const Run> runs)>;

// Shares the leaf's values if there is one run, and otherwise copies them.
Array TakeRuns(const Array& leaf, std::span<const Run> runs);

// Values are touched only through `take`, so they may live elsewhere. A field, or a run of rows, is
// one run of each leaf. Offsets in the result start at 0.
Result<Array> GetItem(const Array& value, Key key, const LeafTaker& take = TakeRuns);

}  // namespace tensorwire
