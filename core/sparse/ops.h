// Everyday operations on sparse tensors. Entries may come in any order unless one says otherwise.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

// That it passes CheckSparseStructure, and that every index is within the shape.
Status CheckBounds(const SparseTensor& sparse);

// Into row-major order. Entries with the same index keep their order.
Result<SparseTensor> ReorderSparse(const SparseTensor& sparse);

// What is wrong with each entry. Unlike FaultOf, it also finds a repeat that is far from its twin.
Result<std::vector<EntryFault>> FindFaults(const SparseTensor& sparse);

// The box from `start` of the given `size`, cut off at the tensor's edges as by tf.sparse.slice.
// An entry that is out of bounds is an error, so that it does not vanish.
Result<SparseTensor> SliceSparse(const SparseTensor& sparse, Int64Span start, Int64Span size);

// `fill` is a scalar of the values' dtype; by default zero or the empty string. An entry that is
// repeated or out of bounds is an error.
Result<Tensor> SparseToDense(const SparseTensor& sparse, const Tensor* fill = nullptr,
                             const Limits& limits = {});

// The elements other than zero, of either sign, and the empty string.
Result<SparseTensor> DenseToSparse(const Tensor& dense);

// Compressed sparse rows. Row i has the columns and values from row_pointers[i] to row_pointers[i +
// 1].
struct CsrMatrix {
  Tensor row_pointers;    // int64 [rows + 1]
  Tensor column_indices;  // int64 [entries]
  Tensor values;          // [entries]
  Tensor dense_shape;     // int64 [2]
};

// Requires ValidateSparse.
Result<CsrMatrix> SparseToCsr(const SparseTensor& sparse, const Limits& limits = {});
Result<SparseTensor> CsrToSparse(const CsrMatrix& matrix);
// The row and the column of each entry. Only the pointers are checked.
Result<Array> IndicesOfCsr(Int64Span row_pointers, Int64Span columns, int64_t rows);

}  // namespace tensorwire
