// The parts of an encoded Example, for encoders to put together.
//
// `packed` is the content of a feature: varints, floats, or the fields of a BytesList.

#pragma once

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

// The same. Most entries are so short that each length is one byte and each copy a fixed size.
[[gnu::always_inline]] inline void AppendSingleFieldEntry(PaddedBytes name, Kind kind,
                                                          PaddedBytes field, ByteBuffer& out) {
  constexpr size_t kLongestName = 48;
  constexpr size_t kLongestField = 32;
  const uint64_t size = field.size();
  if (name.size() > kLongestName || size > kLongestField)
    return AppendSingleFieldEntryPlain(name, kind, field, out);
  uint8_t* to = out.Extend(name.size() + size + 10);
  Store<uint32_t>(to,
                  DelimitedTag(1) * 0x10001 | (name.size() + size + 8) << 8 | name.size() << 24);
  std::memcpy(to + 4, name.data(), 16);
  if (name.size() > 16) std::memcpy(to + 20, name.data() + 16, kLongestName - 16);
  to += 4 + name.size();
  Store<uint64_t>(to, DelimitedTag(2) | (size + 4) << 8 |
                          DelimitedTag(static_cast<int>(kind)) << 16 | (size + 2) << 24 |
                          uint64_t{DelimitedTag(1)} << 32 | size << 40);
  std::memcpy(to + 6, field.data(), kLongestField);
}

}  // namespace tensorwire
