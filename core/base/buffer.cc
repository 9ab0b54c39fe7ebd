#include "tensorwire/base/buffer.h"

#include <algorithm>
#include <new>

namespace tensorwire {
namespace {

[[noreturn]] void OutOfMemory() {
#ifdef __cpp_exceptions
  throw std::bad_alloc();
#else
  std::abort();
#endif
}

}  // namespace

Buffer Buffer::CopyOf(Bytes bytes) { return ByteBuffer(bytes).Finish(); }

void ByteBuffer::Grow(size_t extra) {
  constexpr size_t kLargest = PTRDIFF_MAX - kPadding;
  if (extra >= kLargest - size_) OutOfMemory();
  const size_t wanted = std::max({size_ + extra + 1, capacity_ + capacity_ / 2, expected_size_});
  const size_t capacity = std::clamp<size_t>(wanted, 64, kLargest);
  void* grown = std::realloc(data_, capacity + kPadding);
  if (grown == nullptr) OutOfMemory();
  data_ = static_cast<uint8_t*>(grown);
  capacity_ = capacity;
}

void ByteBuffer::DropFront(size_t count) {
  if (count == 0) return;
  size_ -= count;
  std::memmove(data_, data_ + count, size_);
}

Buffer ByteBuffer::Finish() {
  Reserve(0);  // Even an empty Buffer has its padding.
  expected_size_ = size_ + size_ / 8;
  capacity_ = 0;
  const auto release = [](const uint8_t* data) { std::free(const_cast<uint8_t*>(data)); };
  return {{std::exchange(data_, nullptr), release}, std::exchange(size_, 0)};
}

void ByteBuffer::Swap(ByteBuffer& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  std::swap(expected_size_, other.expected_size_);
}

}  // namespace tensorwire
