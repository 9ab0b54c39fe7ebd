#include "tensorwire/array/builder.h"

#include <algorithm>

namespace tensorwire {

void ListBuilder::AddNulls(size_t count) {
  if (count == 0) return;
  size_t at = length();
  const size_t end = at + count;
  std::fill_n(offsets_.Extend<int32_t>(count), count, static_cast<int32_t>(end_));
  CoverWithValidity(end);
  for (size_t run = 0; at < end; at += run) {
    run = std::min(8 - at % 8, end - at);
    validity_.data()[at / 8] &= ~(((1U << run) - 1) << at % 8);
  }
}

void ListBuilder::CoverWithValidity(size_t length) {
  while (validity_.size() * 8 < length) validity_.Push(UINT64_MAX);
}

Buffer ListBuilder::FinishOffsets() {
  offsets_.Push(static_cast<int32_t>(std::exchange(end_, 0)));

  return offsets_.Finish();
}

Array ListBuilder::Finish(Array child) {
  Buffer validity;
  if (!validity_.empty()) {
    CoverWithValidity(length());
    validity = validity_.Finish().Slice(0, (length() + 7) / 8);
  }
  return Array::List(FinishOffsets(), std::move(child), std::move(validity));
}

void ValuesBuilder::AddFrom(const Array& source, size_t begin, size_t count) {
  if (source.layout == Layout::kBinary) {
    for (size_t i = begin; i < begin + count; ++i) AddString(source.BytesAt(i));
  } else if (count > 0) {
    const size_t size = source.values.size() / source.length;
    bytes_.AppendPadded(source.values.bytes().Part(begin * size, count * size));
  }
}

void ValuesBuilder::AddZeros(DType dtype, size_t count) {
  if (dtype == DType::kString) {
    for (size_t i = 0; i < count; ++i) strings_.Add(0);
  } else {
    const size_t size = count * Info(dtype).size;
    std::memset(bytes_.Extend(size), 0, size);
  }
}

Array ValuesBuilder::Finish(DType dtype) {
  if (dtype != DType::kString) return Array::Primitive(dtype, bytes_.Finish());
  return Array::Binary(strings_.FinishOffsets(), bytes_.Finish());
}

}  // namespace tensorwire
