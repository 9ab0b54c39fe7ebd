// Finds the tensors that people store in records. Nothing in a record says that it holds one, so
// this goes by content and by customary names. record_tensors.h has the whole answer for a record.

#pragma once

#include "tensorwire/base/limits.h"
#include "tensorwire/detect/declared_tensor.h"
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
  kSparseCsr,       // As siblings, with row pointers in place of the rows.
  kShapedList,      // The feature's own values, in the shape that one such as x/shape has.
  kPlainList,       // The feature's own values, as a vector. Only exports ask for these.
};

// How the parts of a tensor fail to fit together. The last two are of dense ones.
enum class Misfit : uint8_t {
  kNone,
  kEntries,
  kRank,
  kNegativeSize,
  kRows,
  kParts,
  kPointers,
  kShape,
  kDeclared
};

struct StoredTensor {
  DType dtype() const { return dense.empty() ? sparse[0].values.dtype : dense[0].dtype; }
  size_t rank() const { return ShapeAt(0).size(); }
  size_t count() const { return dense.size() + sparse.size(); }
  const Tensor& ValuesAt(size_t i) const { return dense.empty() ? sparse[i].values : dense[i]; }
  Int64Span ShapeAt(size_t i) const {
    return dense.empty() ? sparse[i].dense_shape.int64s() : dense[i].shape;
  }

  std::string name;
  StoredForm form = StoredForm::kTensor;
  std::vector<NameId> features;  // Those that it is made of; the first has the values.
  bool in_feature_lists = false;
  // The shape was not stored, so it is the least that holds the indices.
  bool shape_inferred = false;
  bool dtype_guessed = false;
  bool is_own_values = false;  // Its values are a feature's, and not inside a feature's bytes.
  const DeclaredTensor* declared = nullptr;
  // One of these has one or more. Siblings that are feature lists make one tensor, whose first
  // dimension is the step. Indices are as they were stored, right or wrong.
  std::vector<Tensor> dense;
  std::vector<SparseTensor> sparse;
  // Why its parts make no tensor; or empty. With a cause, `sparse` has the parts as they were
  // stored, which may fail CheckSparseStructure; or else `dense` has the feature's values.
  std::string invalid;
  Misfit misfit = Misfit::kNone;
};

// A few bytes may not claim much, in a search that nobody has asked for.
inline constexpr Limits kSearchLimits = {.max_implied_elements = 1 << 20};

// Of parts that have passed CheckSparseRanks.
std::pair<Misfit, std::string> MisfitOf(const SparseTensor& sparse);

// A feature's values as they were stored.
Array ValuesOf(const FeatureView& feature);

StoredTensor PlainLists(std::string_view name, NameId feature, std::span<const FeatureView> steps,
                        bool is_list);

// Stands for a tensor that cannot be made of this feature, or of the steps of this feature list.
StoredTensor Misfitting(std::string_view name, NameId feature, std::span<const FeatureView> steps,
                        bool is_list, Misfit misfit, std::string cause);

// It has no tensors unless each three are, by their types and ranks, the parts of a sparse one.
// After those, the first parts of one more are a misfit.
StoredTensor AsTriples(std::span<const Tensor> tensors, StoredForm form);

// What a list of bytes values holds, if anything. Fails only for a limit.
Result<std::optional<StoredTensor>> FindTensorsInValues(std::span<const Bytes> values,
                                                        const Limits& limits = {});

// A record's serialized tensors and sparse siblings. Fails only for a limit.
Result<std::vector<StoredTensor>> FindStoredTensors(const ExampleView& view, const NameTable& names,
                                                    const Limits& limits = {},
                                                    std::span<const DeclaredTensor> declared = {});

}  // namespace tensorwire
