// One row of a sparse matrix, on its way in or out.

#pragma once

#include "tensorwire/tensor/tensor.h"

namespace tensorwire {

struct SparseRow {
  void Clear() {
    columns.clear();
    values.Clear();
  }
  void Add(int64_t column, Bytes value) {
    columns.push_back(column);
    values.AppendPadded(PaddedBytes::Trust(value.data(), value.size()));
  }
  // Sorts the entries, and sums those of one column, as SciPy does. Fails where a sum of integers
  // does not fit their dtype, which in SciPy wraps around.
  Status Canonicalize(DType dtype);

  std::vector<int64_t> columns;
  ByteBuffer values;  // Numbers of one dtype. Add takes them from padded memory.
};

}  // namespace tensorwire
