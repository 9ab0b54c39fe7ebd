#include "tensorwire/base/wire.h"

namespace tensorwire {

bool ReadField(Bytes& bytes, WireField& field) {
  const uint8_t* at = bytes.data();
  const uint8_t* end = at + bytes.size();
  uint64_t tag = 0;
  if (!ReadVarint(at, end, tag) || tag < 8 || tag > UINT32_MAX) return false;
  field = {static_cast<uint32_t>(tag >> 3), static_cast<WireType>(tag & 7)};

  uint64_t size = 0;
  switch (field.type) {
    case WireType::kVarint:
      if (!ReadVarint(at, end, field.value)) return false;
      break;
    case WireType::kDelimited:
      if (!ReadVarint(at, end, size)) return false;
      break;
    case WireType::kFixed64:
    case WireType::kFixed32:
      size = field.type == WireType::kFixed64 ? 8 : 4;
      break;
    default:
      return false;
  }
  if (size > static_cast<size_t>(end - at)) return false;
  if (field.type == WireType::kDelimited) {
    field.body = {at, static_cast<size_t>(size)};
  } else {
    std::memcpy(&field.value, at, size);
  }
  bytes = {at + size, end};
  return true;
}

bool IsMessage(Bytes bytes) {
  for (WireField field; !bytes.empty();) {
    if (!ReadField(bytes, field)) return false;
  }
  return true;
}

Bytes FieldBody(Bytes message, uint32_t number) {
  Bytes body;
  for (WireField field; ReadField(message, field);) {
    if (field.number == number && field.type == WireType::kDelimited) body = field.body;
  }
  return body;
}

}  // namespace tensorwire
