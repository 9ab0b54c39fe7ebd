// NumPy's indexing by numbers, slices and an ellipsis, for dense and sparse tensors alike.

#pragma once

#include "tensorwire/sparse/sparse_tensor.h"
#include "tensorwire/structured/key.h"

namespace tensorwire {

Result<Tensor> SliceTensor(const Tensor& dense, Key key);
// An entry that is out of bounds is an error, so that it does not vanish.
Result<SparseTensor> SliceTensor(const SparseTensor& sparse, Key key);

}  // namespace tensorwire
