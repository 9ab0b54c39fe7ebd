#include "tensorwire/array/take.h"

#include "tensorwire/array/builder.h"

namespace tensorwire {
namespace {

template <typename PositionOf>
Buffer TakeValidity(const Array& array, size_t count, PositionOf position_of) {
  if (array.validity.empty() || count == 0) return {};
  ByteBuffer bits;
  std::memset(bits.Extend((count + 7) / 8), 0, (count + 7) / 8);
  for (size_t i = 0; i < count; ++i)
    bits.data()[i / 8] |= (array.IsValid(position_of(i)) ? 1 : 0) << i % 8;
  return bits.Finish();
}

}  // namespace

Array Slice(const Array& array, size_t begin, size_t count) {
  Array result = array;
  result.length = count;
  result.validity = TakeValidity(array, count, [&](size_t i) { return begin + i; });
  if (array.layout == Layout::kPrimitive) {
    const size_t size = Info(array.dtype).size;
    result.values = array.values.Slice(begin * size, count * size);
  } else if (array.layout == Layout::kBinary || array.layout == Layout::kList) {
    result.offsets = array.offsets.Slice(begin * sizeof(int32_t), (count + 1) * sizeof(int32_t));
  } else {
    const size_t each = array.layout == Layout::kFixedList ? array.list_size : 1;
    for (Array& child : result.children) child = Slice(child, begin * each, count * each);
  }
  return result;
}

Array Take(const Array& array, std::span<const uint32_t> positions) {
  Array result = array;
  if (array.layout == Layout::kPrimitive || array.layout == Layout::kBinary) {
    ValuesBuilder values;
    for (const uint32_t position : positions) values.AddFrom(array, position, 1);
    result = values.Finish(array.dtype);
  } else if (array.layout == Layout::kList || array.layout == Layout::kFixedList) {
    ListBuilder lists;
    std::vector<uint32_t> inner;
    for (const uint32_t position : positions) {
      lists.Add(array.SizeOf(position));
      for (size_t i = array.Begin(position); i < array.Begin(position + 1); ++i) inner.push_back(i);
    }
    if (array.layout == Layout::kList) result.offsets = lists.FinishOffsets();
    result.children[0] = Take(array.child(), inner);
  } else {
    for (Array& child : result.children) child = Take(child, positions);
  }
  result.length = positions.size();
  result.validity = TakeValidity(array, positions.size(), [&](size_t i) { return positions[i]; });
  return result;
}

}  // namespace tensorwire
