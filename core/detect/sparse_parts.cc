#include "tensorwire/detect/sparse_parts.h"

#include <algorithm>

#include "tensorwire/sparse/ops.h"

namespace tensorwire {
namespace {

// No values for no field, and nothing if a step has another kind.
std::optional<Array> Flatten(const NamedSteps* field, Kind kind) {
  ValuesBuilder values;
  for (const FeatureView& step : field != nullptr ? field->steps : std::span<const FeatureView>()) {
    if (step.kind != kind && step.kind != Kind::kNone) return std::nullopt;
    AppendValues(step, values);
  }
  return values.Finish(DTypeOf(kind));
}

class Assembler {
 public:
  Assembler(const SparseParts& parts, bool are_lists) : parts_(parts), first_(are_lists ? 1 : 0) {}

  StoredTensor Assemble() && {
    if (!Load()) return {};
    stored_.shape_inferred = parts_.shape == nullptr;
    if (parts_.row_pointers != nullptr) {
      ExpandRows();
    } else if (CountsAgree()) {
      Interleave();
    } else {
      KeepAsStored();
    }
    if (stored_.misfit == Misfit::kNone)
      std::tie(stored_.misfit, stored_.invalid) = MisfitOf(stored_.sparse[0]);
    return std::move(stored_);
  }

 private:
  bool Load() {
    Kind kind = Kind::kNone;
    for (const FeatureView& step : parts_.values->steps) kind = std::max(kind, step.kind);
    values_ = kind == Kind::kNone ? std::nullopt : Flatten(parts_.values, kind);
    sizes_ = Flatten(parts_.shape, Kind::kInt64);
    pointers_ = Flatten(parts_.row_pointers, Kind::kInt64);
    for (const NamedSteps* field : parts_.indices) {
      std::optional<Array> column = Flatten(field, Kind::kInt64);
      if (!column) return false;
      columns_.push_back(std::move(*column));
    }
    return values_ && sizes_ && pointers_;
  }

  // How many numbers each feature of indices has for one value.
  size_t width() const { return columns_.size() == 1 ? std::max<size_t>(sizes_->length, 1) : 1; }

  // In every step.
  bool CountsAgree() const {
    const auto fits = [&](const FeatureView& index, const FeatureView& value) {
      return index.count == uint64_t{value.count} * width();
    };
    return std::ranges::all_of(parts_.indices, [&](const NamedSteps* field) {
      return std::ranges::equal(field->steps, parts_.values->steps, fits);
    });
  }

  void Add(Array indices, size_t rank, Array sizes) {
    const Shape shape = {static_cast<int64_t>(indices.length / rank), static_cast<int64_t>(rank)};
    stored_.sparse.push_back({Tensor(shape, std::move(indices)), Tensor::Vector(*values_),
                              Tensor::Vector(std::move(sizes))});
  }

  void Interleave() {
    const std::span<const FeatureView> steps = parts_.values->steps;
    const size_t rank = first_ + columns_.size() * width();
    ByteBuffer indices;
    Shape shape(rank);
    for (size_t step = 0, entry = 0; step < steps.size(); ++step) {
      for (const size_t end = entry + steps[step].count; entry < end; ++entry) {
        if (first_ > 0) indices.Push<int64_t>(step);
        for (size_t d = 0; d < rank - first_; ++d) {
          const int64_t index =
              columns_[d / width()].values.as<int64_t>()[entry * width() + d % width()];
          indices.Push(index);
          shape[first_ + d] = std::max(shape[first_ + d], std::min(index, INT64_MAX - 1) + 1);
        }
      }
    }
    if (first_ > 0) shape[0] = static_cast<int64_t>(steps.size());
    Add(Array::Primitive(DType::kInt64, indices.Finish()), rank,
        stored_.shape_inferred ? Int64Array(shape) : *sizes_);
  }

  // With the rank that the indices most likely have, so that the cause is the likeliest too.
  void KeepAsStored() {
    const size_t entries = values_->length;
    const auto odd =
        std::ranges::find_if(columns_, [&](const Array& one) { return one.length != entries; });
    const Array& indices = odd != columns_.end() ? *odd : columns_[0];
    const bool has_other_rank =
        indices.length % width() != 0 && entries > 0 && indices.length % entries == 0;
    const size_t rank = has_other_rank                  ? indices.length / entries
                        : indices.length % width() == 0 ? width()
                                                        : 1;
    Add(indices, rank, *sizes_);
    if (has_other_rank || indices.length / rank != entries) return;
    stored_.misfit = Misfit::kEntries;
    stored_.invalid = "its counts of indices and values differ in some step";
  }

  void ExpandRows() {
    stored_.form = StoredForm::kSparseCsr;
    const Int64Span sizes = sizes_->values.as<int64_t>();
    Result<Array> indices = sizes.size() == 2
                                ? IndicesOfCsr(pointers_->values.as<int64_t>(),
                                               columns_[0].values.as<int64_t>(), sizes[0])
                                : InvalidArgument();
    if (indices.ok()) return Add(std::move(*indices), 2, *sizes_);
    Add(columns_[0], 1, *sizes_);
    stored_.misfit = Misfit::kPointers;
    stored_.invalid =
        StrCat("its ", Plural(pointers_->length, "row pointer"), " do not fit the shape ",
               ListText(sizes), ", or do not rise from 0 to ", columns_[0].length);
  }

  const SparseParts& parts_;
  size_t first_;  // In feature lists, the first dimension is the step.
  std::optional<Array> values_;
  std::optional<Array> sizes_;
  std::optional<Array> pointers_;
  std::vector<Array> columns_;
  StoredTensor stored_ = {.form = StoredForm::kSparseSiblings, .is_own_values = true};
};

}  // namespace

StoredTensor AssembleSparse(const SparseParts& parts, bool are_lists) {
  return Assembler(parts, are_lists).Assemble();
}

}  // namespace tensorwire
