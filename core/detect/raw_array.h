// Arrays whose shape is in features beside them. A list of numbers x has x/shape or x_shape. A
// bytes feature of bare elements has these:
//
//   shape  x_shape; or x_height (or rows), x_width (or cols) and perhaps x_depth (or channels)
//   dtype  x_dtype, as text; failing that, a guess from the size and the content
//
// The separator may also be "/" or ".". An ending such as _raw or /encoded is not part of the stem,
// and with no stem a sibling serves every feature.

#pragma once

#include "tensorwire/detect/stored_tensor.h"

namespace tensorwire {

// Adds those among the features of `view` that are not `found` yet. Siblings are sought in `whole`.
void FindRawArrays(const ExampleView& view, const ExampleView& whole, const NameTable& names,
                   std::vector<StoredTensor>& found);

}  // namespace tensorwire
