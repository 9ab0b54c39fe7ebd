#include "tensorwire/array/array.h"

#include <algorithm>

namespace tensorwire {
namespace {

Array Make(Layout layout, size_t length) {
  Array array;
  array.layout = layout;
  array.length = length;
  return array;
}

Array MakeWithOffsets(Layout layout, Buffer offsets) {
  Array array = Make(layout, offsets.as<int32_t>().size() - 1);
  array.offsets = std::move(offsets);
  return array;
}

}  // namespace

Array::Array() = default;
Array::Array(const Array& other) = default;
Array::Array(Array&& other) noexcept = default;
Array& Array::operator=(const Array& other) { return *this = Array(other); }
Array& Array::operator=(Array&& other) noexcept = default;
Array::~Array() = default;

Array Array::Null(size_t length) { return Make(Layout::kNull, length); }

Array Array::Primitive(DType dtype, Buffer values) {
  Array array = Make(Layout::kPrimitive, values.size() / Info(dtype).size);
  array.dtype = dtype;
  array.values = std::move(values);
  return array;
}

Array Array::Binary(Buffer offsets, Buffer bytes) {
  Array array = MakeWithOffsets(Layout::kBinary, std::move(offsets));
  array.values = std::move(bytes);
  return array;
}

Array Array::List(Buffer offsets, Array child, Buffer validity) {
  Array array = MakeWithOffsets(Layout::kList, std::move(offsets));
  array.validity = std::move(validity);
  array.children.push_back(std::move(child));
  return array;
}

Array Array::FixedList(size_t length, size_t list_size, Array child) {
  Array array = Make(Layout::kFixedList, length);
  array.list_size = list_size;
  array.children.push_back(std::move(child));
  return array;
}

Array Array::Struct(size_t length) { return Make(Layout::kStruct, length); }

void Array::AddField(std::string_view name, Array child) {
  names.emplace_back(name);
  children.push_back(std::move(child));
}

const Array* Array::Field(std::string_view name) const {
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? nullptr : &children[found - names.begin()];
}

}  // namespace tensorwire
