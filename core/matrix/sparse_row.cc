#include "tensorwire/matrix/sparse_row.h"

#include <algorithm>

#include "tensorwire/base/sort.h"
#include "tensorwire/tensor/elements.h"
#include "tensorwire/tensor/half.h"

namespace tensorwire {
namespace {

// Replaces the last of `sums` with its sum with element i of `values`. False if that does not fit.
bool AddToLast(ByteBuffer& sums, const Array& values, size_t i) {
  const DTypeInfo& info = Info(values.dtype);
  uint8_t* const at = sums.data() + sums.size() - info.size;
  const Array last = Array::Primitive(values.dtype, Buffer::CopyOf({at, info.size}));
  if (!IsIntegral(values.dtype)) {
    const size_t parts = info.family == Family::kComplex ? 2 : 1;
    for (size_t part = 0, size = info.size / parts; part < parts; ++part) {
      const double sum = RealAt(last, part) + RealAt(values, i * parts + part);
      size == 8   ? Store(at + part * size, sum)
      : size == 4 ? Store(at + part * size, static_cast<float>(sum))
                  : Store(at, HalfFromDouble(sum, values.dtype));
    }
    return true;
  }
  const int64_t a = IntegerAt(last, 0);
  const int64_t b = IntegerAt(values, i);
  int64_t sum = 0;
  const bool wraps = __builtin_add_overflow(a, b, &sum);
  if (info.family == Family::kBool) sum = a | b;
  std::memcpy(at, &sum, info.size);
  if (values.dtype == DType::kUint64) return static_cast<uint64_t>(sum) >= static_cast<uint64_t>(a);
  return !wraps &&
         IntegerAt(Array::Primitive(values.dtype, Buffer::CopyOf({at, info.size})), 0) == sum;
}

}  // namespace

Status SparseRow::Canonicalize(DType dtype) {
  if (std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end()) return {};
  const std::vector<int64_t> given = std::exchange(columns, {});
  const Array numbers = Array::Primitive(dtype, values.Finish());
  const size_t size = Info(dtype).size;
  for (const uint32_t i :
       SortedOrder(given.size(), [&](uint32_t a, uint32_t b) { return given[a] < given[b]; })) {
    if (columns.empty() || columns.back() != given[i]) {
      Add(given[i], numbers.values.bytes().subspan(i * size, size));
    } else if (!AddToLast(values, numbers, i)) {
      return Fail(Code::kMismatch, "the repeated entries of column ", given[i],
                  " add up to more than ", Info(dtype).name, " holds");
    }
  }
  return {};
}

}  // namespace tensorwire
