// Finds the tensors that people store in records. Nothing in a record says that it holds one, so
// this goes by content and by customary names, and what does not fit is left alone.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/example/name_table.h"
#include "tensorwire/sparse/sparse_tensor.h"

namespace tensorwire {

enum class StoredForm : uint8_t {
  kTensor,          // Each bytes value is a TensorProto.
  kSparseTriple,    // Each three bytes values are what serialize_sparse gives.
  kSparseInTensor,  // Each bytes value is serialize_tensor of that.
  kSparseSiblings,  // Indices and values are features of their own, such as x_indices and x_values.
  kRaw,             // Each bytes value is bare elements (raw_array.h).
  kDeclared,        // The feature's own values, in a shape from elsewhere (declared_tensor.h).
};

// How the parts of a sparse tensor fail to fit together.
enum class Misfit : uint8_t { kNone, kEntries, kRank, kNegativeSize, kRows, kParts };

struct DeclaredTensor;

struct StoredTensor {
  DType dtype() const { return dense.empty() ? sparse[0].values.dtype : dense[0].dtype; }
  size_t rank() const { return dense.empty() ? sparse[0].rank() : dense[0].rank(); }

  std::string name;
  StoredForm form = StoredForm::kTensor;
  std::vector<NameId> features;  // Those that it is made of; the first has the values.
  bool in_feature_lists = false;
  // The shape was not stored, so it is the least that holds the indices.
  bool shape_inferred = false;
  bool dtype_guessed = false;
  const DeclaredTensor* declared = nullptr;
  // One of these has one or more. Siblings that are feature lists make one tensor, whose first
  // dimension is the step. Indices are as they were stored, right or wrong.
  std::vector<Tensor> dense;
  std::vector<SparseTensor> sparse;
  // Why it is no sparse tensor, though it has the three parts of one; or empty. With a cause,
  // `sparse` has the parts as they were stored, which may fail CheckSparseStructure.
  std::string invalid;
  Misfit misfit = Misfit::kNone;
};

// A few bytes may not claim much, in a search that nobody has asked for.
inline constexpr Limits kSearchLimits = {.max_implied_elements = 1 << 20};

// It has no tensors unless each three are, by their types and ranks, the parts of a sparse one.
// After those, the first parts of one more are a misfit.
StoredTensor AsTriples(std::span<const Tensor> tensors, StoredForm form);

// What a list of bytes values holds, if anything. Fails only for a limit.
Result<std::optional<StoredTensor>> FindTensorsInValues(std::span<const Bytes> values,
                                                        const Limits& limits = {});

// All that a record holds, but for raw arrays. Fails only for a limit.
Result<std::vector<StoredTensor>> FindStoredTensors(const ExampleView& view, const NameTable& names,
                                                    const Limits& limits = {});

}  // namespace tensorwire
