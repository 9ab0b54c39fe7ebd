// Protobuf fields without a schema: reading any message's top level, and writing delimited fields.

#pragma once

#include "tensorwire/base/varint.h"

namespace tensorwire {

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

struct WireField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  uint64_t value = 0;  // Unless delimited.
  Bytes body;          // If delimited.
};

// Reads the field at the front of `bytes` and moves past it. False if there is no valid one;
// groups, which no TensorFlow format uses, count as invalid.
bool ReadField(Bytes& bytes, WireField& field);

// Whether `bytes` is a series of valid fields.
bool IsMessage(Bytes bytes);

// The body of the last delimited field with this number, or an empty one.
Bytes FieldBody(Bytes message, uint32_t number);

// For field numbers below 16, whose tags are one byte.
constexpr uint8_t DelimitedTag(int number) { return static_cast<uint8_t>(number << 3 | 2); }
inline size_t DelimitedSize(size_t body_size) { return 1 + VarintSize(body_size) + body_size; }
inline uint8_t* WriteDelimitedHeader(int number, size_t body_size, uint8_t* to) {
  *to = DelimitedTag(number);
  return WriteVarint(body_size, to + 1);
}

// A stretch of a message that is yet to be read, for tuned readers that expect certain fields.
struct FieldCursor {
  explicit FieldCursor(Bytes bytes = {}) : at(bytes.data()), end(at + bytes.size()) {}
  bool done() const { return at == end; }
  PaddedBytes rest() const { return PaddedBytes::Trust(at, end - at); }

  // Reads a delimited field of the given number.
  [[gnu::always_inline]] bool Field(int number, FieldCursor& body) {
    if (end - at < 2 || at[0] != DelimitedTag(number)) return false;
    const uint8_t* begin = at + 2;
    uint64_t size = at[1];
    if (size >= 0x80) {
      // Protobuf refuses sizes that are spelled with more than five bytes.
      if (!ReadVarint(--begin, end, size) || begin - at > 6) return false;
    }
    if (size > static_cast<size_t>(end - begin)) return false;
    body.at = begin;
    at = body.end = begin + size;
    return true;
  }

  // Reads a map entry.
  [[gnu::always_inline]] bool Entry(FieldCursor& key, FieldCursor& value) {
    FieldCursor entry;
    return Field(1, entry) && entry.Field(1, key) && entry.Field(2, value) && entry.done();
  }

  const uint8_t* at;
  const uint8_t* end;
};

}  // namespace tensorwire
