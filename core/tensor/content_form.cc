#include "tensorwire/tensor/content_form.h"

#include "tensorwire/base/budget.h"
#include "tensorwire/base/wire.h"

namespace tensorwire {
namespace {

constexpr uint8_t kFirstVarint = 1 << 3;  // The tag of a dtype, and of a dimension's size.
constexpr int kShapeField = 2;
constexpr int kDimField = 2;
constexpr int kContentField = 4;

// TensorFlow's schema is proto3, which leaves out a zero size and empty content.
size_t DimSize(int64_t size) { return size == 0 ? 0 : 1 + VarintSize(size); }

}  // namespace

bool ReadContentForm(Bytes bytes, ContentForm& form) {
  if (bytes.size() < 2 || bytes[0] != kFirstVarint || bytes[1] >= 0x80) return false;
  form.dtype = bytes[1];
  form.shape.clear();
  FieldCursor tensor(bytes.subspan(2));
  FieldCursor shape;
  FieldCursor content;
  if (!tensor.Field(kShapeField, shape)) return false;
  for (FieldCursor dim; !shape.done();) {
    uint64_t size = 0;
    if (!shape.Field(kDimField, dim)) return false;
    if (!dim.done() && (*dim.at++ != kFirstVarint || !ReadVarint(dim.at, dim.end, size)))
      return false;
    if (!dim.done()) return false;
    form.shape.push_back(static_cast<int64_t>(size));
  }
  if (!tensor.Field(kContentField, content) || !tensor.done() || content.done()) return false;
  form.content = content.rest();
  return true;
}

Status WriteContentForm(DType dtype, Int64Span shape, Bytes content, ValuesBuilder& out) {
  size_t shape_size = 0;
  for (const int64_t size : shape) shape_size += DelimitedSize(DimSize(size));
  const uint64_t total = uint64_t{2} + DelimitedSize(shape_size) +
                         (content.empty() ? 0 : DelimitedSize(content.size()));
  TW_TRY(CheckArraySize(out.byte_size() + total, 1));
  uint8_t* to = out.ExtendString(total);
  *to++ = kFirstVarint;
  *to++ = static_cast<uint8_t>(dtype);
  to = WriteDelimitedHeader(kShapeField, shape_size, to);
  for (const int64_t size : shape) {
    to = WriteDelimitedHeader(kDimField, DimSize(size), to);
    if (size == 0) continue;
    *to++ = kFirstVarint;
    to = WriteVarint(size, to);
  }
  if (!content.empty()) Copy(content, WriteDelimitedHeader(kContentField, content.size(), to));
  return {};
}

}  // namespace tensorwire
