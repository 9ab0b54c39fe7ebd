// The parts of an encoded Example, for encoders to put together.
//
// `packed` is the content of a feature: varints, floats, or the fields of a BytesList.

#pragma once

#include <array>

#include "tensorwire/base/wire.h"
#include "tensorwire/example/example_view.h"

namespace tensorwire {

// Adds the header of a delimited field and room for its body, which it returns.
inline uint8_t* AddField(int number, size_t size, ByteBuffer& out) {
  return WriteDelimitedHeader(number, size, out.Extend(DelimitedSize(size)));
}

// An entry of the map of features.
void AppendFeatureEntry(std::string_view name, Kind kind, Bytes packed, ByteBuffer& out);
// One step of a feature list.
void AppendStep(Kind kind, Bytes packed, ByteBuffer& out);
// An entry of the map of feature lists.
void AppendListEntry(std::string_view name, Bytes steps, ByteBuffer& out);

// An entry whose list is one field: at least one number, packed, or a single string.
void AppendSingleFieldEntryPlain(Bytes name, Kind kind, Bytes field, ByteBuffer& out);

// Most entries are so short that each length is one byte and each copy a fixed size.
inline constexpr size_t kLongestShortName = 48;
inline constexpr size_t kLongestShortField = 32;

// Adds such an entry with room for its field, which it returns.
[[gnu::always_inline]] inline uint8_t* AddShortEntry(PaddedBytes name, Kind kind, uint64_t size,
                                                     ByteBuffer& out) {
  uint8_t* to = out.Extend(name.size() + size + 10);
  Store<uint32_t>(to,
                  DelimitedTag(1) * 0x10001 | (name.size() + size + 8) << 8 | name.size() << 24);
  std::memcpy(to + 4, name.data(), 16);
  if (name.size() > 16) std::memcpy(to + 20, name.data() + 16, kLongestShortName - 16);
  to += 4 + name.size();
  Store<uint64_t>(to, DelimitedTag(2) | (size + 4) << 8 |
                          DelimitedTag(static_cast<int>(kind)) << 16 | (size + 2) << 24 |
                          uint64_t{DelimitedTag(1)} << 32 | size << 40);
  return to + 6;
}

// These three give the same as AppendSingleFieldEntryPlain, faster.
[[gnu::always_inline]] inline void AppendSingleFieldEntry(PaddedBytes name, Kind kind,
                                                          PaddedBytes field, ByteBuffer& out) {
  if (name.size() > kLongestShortName || field.size() > kLongestShortField)
    return AppendSingleFieldEntryPlain(name, kind, field, out);
  std::memcpy(AddShortEntry(name, kind, field.size(), out), field.data(), kLongestShortField);
}

[[gnu::always_inline]] inline void AppendNumberEntry(PaddedBytes name, float value,
                                                     ByteBuffer& out) {
  if (name.size() > kLongestShortName)
    return AppendSingleFieldEntryPlain(name, Kind::kFloat, AsBytes(std::array{value}), out);
  Store(AddShortEntry(name, Kind::kFloat, sizeof value, out), value);
}

[[gnu::always_inline]] inline void AppendNumberEntry(PaddedBytes name, int64_t value,
                                                     ByteBuffer& out) {
  if (uint8_t varint[kMaxVarintSize]; name.size() > kLongestShortName)
    return AppendSingleFieldEntryPlain(name, Kind::kInt64, {varint, WriteVarint(value, varint)},
                                       out);
  const size_t size = VarintSize(value);
  WritePaddedVarint(value, size, AddShortEntry(name, Kind::kInt64, size, out));
}

}  // namespace tensorwire
