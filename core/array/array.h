// The one data model: an immutable tree of arrays in Apache Arrow's memory layout. A batch of
// Examples, a tensor's values, a ragged tensor and a StructuredTensor are all this tree.
//
// Arrays are checked where they are built, and trusted after. Copying one shares its buffers.

#pragma once

#include <string>
#include <vector>

#include "tensorwire/array/dtype.h"
#include "tensorwire/base/buffer.h"

namespace tensorwire {

enum class Layout : uint8_t {
  kNull,       // Only a length: the element type is unknown.
  kPrimitive,  // `values` holds the elements.
  kBinary,     // `offsets` cuts the bytes in `values` into elements.
  kList,       // `offsets` cuts the child into elements.
  kFixedList,  // Each element is `list_size` of the child's.
  kStruct,     // Element i is element i of each child.
};

// 32-bit offsets bound the bytes of a binary array and the child of a list.
inline constexpr size_t kMaxOffset = INT32_MAX;

struct Array {
  // Out of line, since the tree's copy and destruction are too large to repeat at each use.
  Array();
  Array(const Array& other);
  Array(Array&& other) noexcept;
  Array& operator=(const Array& other);
  Array& operator=(Array&& other) noexcept;
  ~Array();

  static Array Null(size_t length);
  static Array Primitive(DType dtype, Buffer values);
  static Array Binary(Buffer offsets, Buffer bytes);
  static Array List(Buffer offsets, Array child, Buffer validity = {});
  static Array FixedList(size_t length, size_t list_size, Array child);
  static Array Struct(size_t length);
  // Gives a struct another field, of the same length.
  void AddField(std::string_view name, Array child);

  bool IsValid(size_t i) const {
    return validity.empty() || (validity.data()[i / 8] >> i % 8 & 1) != 0;
  }
  // Where element i of a binary array or of either list begins; i may be `length`.
  size_t Begin(size_t i) const {
    return layout == Layout::kFixedList ? i * list_size : offsets.as<int32_t>()[i];
  }
  size_t SizeOf(size_t i) const { return Begin(i + 1) - Begin(i); }
  PaddedBytes BytesAt(size_t i) const { return values.bytes().Part(Begin(i), SizeOf(i)); }
  const Array& child() const { return children[0]; }
  // Null if the struct has no such field.
  const Array* Field(std::string_view name) const;

  Layout layout = Layout::kNull;
  DType dtype = DType::kString;  // Of a primitive or binary array.
  size_t length = 0;
  size_t list_size = 0;
  Buffer validity;  // A bit for each element, set unless it is null. Empty if none is null.
  Buffer offsets;   // length + 1 int32 values, which need not start at 0.
  Buffer values;
  std::vector<Array> children;
  std::vector<std::string> names;  // Of a struct's children.
};

}  // namespace tensorwire
