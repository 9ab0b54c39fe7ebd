// Sparse tensors whose parts are features with one stem: the part of stored_tensor.h that goes by
// name.
//
//   values   x_values, x_value, x_vals or x_val
//   indices  x_indices, x_index, x_idx or x_ix; or one for each dimension, as x_indices0 or
//   x_indices_0 shape    x_dense_shape or x_shape, if any. With it, one feature may hold whole
//   indices in a row.
//
// The stem may also end in "/" or ".", or be empty.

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

// `fields` are in the byte order of their names.
void FindSparseSiblings(std::span<const NamedSteps> fields, bool are_lists, const NameTable& names,
                        std::vector<StoredTensor>& found);

// Where all three parts have been `found` as serialized dense tensors, puts one sparse in their
// place.
void JoinSerializedSiblings(std::span<const NamedSteps> fields, bool are_lists,
                            const NameTable& names, std::vector<StoredTensor>& found);

}  // namespace tensorwire
