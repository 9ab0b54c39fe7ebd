#include "tensorwire/structured/slice_tensor.h"

#include "tensorwire/array/take.h"
#include "tensorwire/sparse/ops.h"

namespace tensorwire {
namespace {

using Type = KeyPart::Type;

struct Axis : SliceRange {
  bool stays = true;  // A single index takes its dimension away.
};

Result<std::vector<Axis>> AxesOf(Int64Span shape, Key key) {
  std::vector<Axis> axes;
  const auto take_whole = [&](size_t but) {
    while (axes.size() + but < shape.size()) axes.push_back({{0, 1, shape[axes.size()]}});
  };
  for (const KeyPart& part : key) {
    if (part.type == Type::kEllipsis) {
      take_whole(&key.back() - &part);
      continue;
    }
    if (part.type > Type::kSlice || part.type == Type::kName || part.step == 0)
      return InvalidArgument(
          "a tensor takes numbers, slices with a step other than 0, and an ellipsis");
    if (axes.size() == shape.size())
      return InvalidArgument("the key has too many parts for a tensor of the shape ",
                             ListText(shape));
    const int64_t size = shape[axes.size()];
    if (part.type == Type::kSlice) {
      axes.push_back({RangeOf(part, size)});
    } else if (*part.start >= -size && *part.start < size) {
      axes.push_back({{*part.start + (*part.start < 0 ? size : 0), 1, 1}, false});
    } else {
      return InvalidArgument("the index ", *part.start, " is outside the shape ", ListText(shape));
    }
  }
  take_whole(0);
  return axes;
}

Shape ShapeOf(std::span<const Axis> axes) {
  Shape shape;
  for (const Axis& axis : axes) {
    if (axis.stays) shape.push_back(axis.count);
  }
  return shape;
}

}  // namespace

Result<Tensor> SliceTensor(const Tensor& dense, Key key) {
  if (dense.dtype == DType::kVariant) return InvalidArgument("a variant tensor cannot be sliced");
  TW_ASSIGN(const std::vector<Axis> axes, AxesOf(dense.shape, key));
  std::vector<uint32_t> positions(dense.size() > 0 ? 1 : 0);
  for (size_t d = 0; d < axes.size(); ++d) {
    for (const uint32_t outer : std::exchange(positions, {})) {
      for (int64_t i = 0; i < axes[d].count; ++i)
        positions.push_back(outer * dense.shape[d] + axes[d].start + i * axes[d].step);
    }
  }
  return Tensor(ShapeOf(axes), Take(dense.values, positions));
}

Result<SparseTensor> SliceTensor(const SparseTensor& sparse, Key key) {
  TW_TRY(CheckBounds(sparse));
  TW_ASSIGN(const std::vector<Axis> axes, AxesOf(sparse.dense_shape.int64s(), key));
  Shape indices;
  std::vector<uint32_t> kept;
  for (size_t entry = 0; entry < sparse.entries(); ++entry) {
    const size_t before = indices.size();
    bool is_inside = true;
    for (size_t d = 0; d < axes.size(); ++d) {
      const int64_t distance = sparse.index(entry)[d] - axes[d].start;
      const int64_t index = distance / axes[d].step;
      is_inside &= distance % axes[d].step == 0 && index >= 0 && index < axes[d].count;
      if (axes[d].stays) indices.push_back(index);
    }
    is_inside ? kept.push_back(entry) : indices.resize(before);
  }
  return ReorderSparse(
      MakeSparse(Int64Array(indices).values, Take(sparse.values.values, kept), ShapeOf(axes)));
}

}  // namespace tensorwire
