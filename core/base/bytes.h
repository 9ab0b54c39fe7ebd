// Borrowed runs of bytes, and unaligned little-endian access to them.

#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace tensorwire {

static_assert(std::endian::native == std::endian::little, "The formats are little-endian.");

using Bytes = std::span<const uint8_t>;

// How far past the end of a PaddedBytes a vector load may reach.
inline constexpr size_t kPadding = 64;

// Bytes that are followed by at least kPadding readable bytes of no particular value, so that
// kernels need no separate loop for the tail. Any part of a ByteBuffer qualifies.
class PaddedBytes : public Bytes {
 public:
  PaddedBytes() = default;
  // The caller vouches for the padding.
  static PaddedBytes Trust(const uint8_t* data, size_t size) { return {data, size}; }
  PaddedBytes Part(size_t begin, size_t count) const { return {data() + begin, count}; }

 private:
  PaddedBytes(const uint8_t* data, size_t size) : Bytes(data, size) {}
};

template <typename T>
T Load(const uint8_t* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void Store(uint8_t* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// Like memcpy, but an empty run may have a null address. Returns the end of the copy.
inline uint8_t* Copy(Bytes from, uint8_t* to) {
  if (!from.empty()) std::memcpy(to, from.data(), from.size());
  return to + from.size();
}

inline std::string_view AsText(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// The memory of a string, vector or span.
template <typename Range>
Bytes AsBytes(const Range& range) {
  return {reinterpret_cast<const uint8_t*>(range.data()), range.size() * sizeof(*range.data())};
}

}  // namespace tensorwire
