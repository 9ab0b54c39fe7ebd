// The part of profiler.h that is about the tensors that features hold.

#include <cfloat>
#include <cmath>

#include "tensorwire/stats/profiler.h"
#include "tensorwire/tensor/elements.h"

namespace tensorwire {

// Without `own`, they are only checked.
void Profiler::AddElements(const Array& values, const FeatureProfile& feature, TensorProfile* own) {
  const Family family = Info(values.dtype).family;
  const bool is_integral = IsIntegral(values.dtype);
  if (family > Family::kComplex || (own == nullptr && (is_integral || !wants_checks_))) return;
  if (family == Family::kComplex) own = nullptr;
  std::optional<bool> is_nan;
  for (size_t i = 0, count = values.length * (family == Family::kComplex ? 2 : 1); i < count; ++i) {
    const double real = is_integral ? 0 : RealAt(values, i);
    if (!std::isfinite(real)) is_nan = std::isnan(real);
    if (own == nullptr) continue;
    KindProfile& elements = own->elements;
    ++elements.values;
    if (std::abs(real) <= FLT_MAX) {
      const int64_t number = is_integral ? IntegerAt(values, i) : KeyOf(static_cast<float>(real));
      const int64_t key = values.dtype == DType::kUint64 ? number ^ INT64_MIN : number;
      elements.zeros += (is_integral ? number == 0 : real == 0) ? 1 : 0;
      elements.range.Add(key, place_);
      elements.distribution.Add(key);
    } else {
      own->overflows |= std::isfinite(real);
      ++(std::isnan(real) ? elements.nan : elements.infinite);
    }
  }
  if (is_nan) NoteNotFinite(feature, *is_nan);
}

TensorProfile& Profiler::Tallied(FeatureProfile& feature, DType dtype) {
  TensorProfile& own = feature.TensorsOf(dtype);
  own.records.Add(place_, checker_.listing().For(feature.name));
  return own;
}

void Profiler::AddTensor(const StoredTensor& stored, FeatureProfile& feature) {
  if (!stored.sparse.empty()) {
    if (!feature.sparse) feature.sparse = std::make_unique<SparseProfile>();
    feature.sparse->records.Add(place_);
    feature.sparse->shape_inferred |= stored.shape_inferred;
    feature.sparse->invalid += stored.invalid.empty() ? 0 : 1;
  }
  if (!stored.invalid.empty() || stored.dtype_guessed) return;
  for (const SparseTensor& sparse : stored.sparse) {
    feature.sparse->Add(sparse, place_);
    if (stored.is_own_values) continue;
    Tallied(feature, sparse.values.dtype);
    AddElements(sparse.values.values, feature, nullptr);
  }
  for (const Tensor& dense : stored.dense) {
    TensorProfile& own = Tallied(feature, dense.dtype);
    ++own.count;
    own.is_own_values |= stored.is_own_values;
    own.shape.resize(std::max(own.shape.size(), dense.rank()));
    for (size_t d = 0; d < dense.rank(); ++d) own.shape[d].Add(dense.shape[d], place_);
    // The feature's own figures would take a uint64 for signed.
    if (!stored.is_own_values || dense.dtype == DType::kUint64)
      AddElements(dense.values, feature, wants_values_ ? &own : nullptr);
  }
}

}  // namespace tensorwire
