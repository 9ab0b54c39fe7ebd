// A sparse matrix from the arrays that scipy.sparse.save_npz has put in a ZIP file.

#pragma once

#include <functional>

#include "tensorwire/matrix/sparse_matrix.h"

namespace tensorwire {

// Whether a .npz file with arrays of these names is a sparse matrix, and not a user's own arrays.
bool IsSparseNpz(std::span<const std::string> names);

// Gives the .npy file of the array of that name, or nothing if there is none.
using NpzMember = std::function<std::optional<Buffer>(std::string_view name)>;

// CSR, CSC or COO.
Result<MatrixEntries> ReadSparseNpz(const NpzMember& member, const Limits& limits);

}  // namespace tensorwire
