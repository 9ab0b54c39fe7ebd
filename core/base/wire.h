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

// For field numbers below 16, whose tags are one byte.
constexpr uint8_t DelimitedTag(int number) { return static_cast<uint8_t>(number << 3 | 2); }
inline size_t DelimitedSize(size_t body_size) { return 1 + VarintSize(body_size) + body_size; }
inline uint8_t* WriteDelimitedHeader(int number, size_t body_size, uint8_t* to) {
  *to = DelimitedTag(number);
  return WriteVarint(body_size, to + 1);
}

}  // namespace tensorwire
