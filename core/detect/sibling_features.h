// Sparse tensors whose parts are features of their own: the part of stored_tensor.h that goes by
// name. The parts share a stem, which may end in "_", "/" or ".", or be empty.
//
//   values   x_values, x_value, x_vals or x_val; in SciPy's two forms also x_data
//   indices  x_indices, x_index, x_idx or x_ix; or one for each dimension, as x_indices0
//            SciPy's COO: x_row and x_col. SciPy's CSR: x_indices and x_indptr
//   shape    x_dense_shape or x_shape. With it, one feature may hold whole indices in a row.
//            Without it, the shape is inferred; SciPy's forms need it

#pragma once

#include "tensorwire/detect/stored_tensor.h"

namespace tensorwire {

// A feature list, or a feature as a list of one step.
struct NamedSteps {
  NameId name;
  std::span<const FeatureView> steps;
};

// Whether a feature with this name may be the values of a sparse tensor.
bool MarksSparseValues(std::string_view name);

// Adds the sparse tensors that `declared` pairs, and then those that names suggest. Where their
// parts have been `found` as serialized dense tensors, it takes those out. `fields` are in the byte
// order of their names.
void FindSparseSiblings(std::span<const NamedSteps> fields, bool are_lists, const NameTable& names,
                        std::span<const DeclaredTensor> declared, std::vector<StoredTensor>& found);

}  // namespace tensorwire
