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
  size_t size = std::clamp<size_t>(wanted, 64, kLargest) + kPadding;
  const bool is_pooled = buffer_pool::Serves(size);
  const bool moves = is_pooled || buffer_pool::Serves(capacity_ + kPadding);
  auto* const grown = is_pooled
                          ? buffer_pool::Take(size)
                          : static_cast<uint8_t*>(std::realloc(moves ? nullptr : data_, size));
  if (grown == nullptr) OutOfMemory();
  if (moves) {
    Copy({data_, capacity_}, grown);  // What was reserved may have been written already.
    Free(data_, capacity_);
  }
  data_ = grown;
  capacity_ = size - kPadding;
}

void ByteBuffer::DropFront(size_t count) {
  if (count == 0) return;
  size_ -= count;
  std::memmove(data_, data_ + count, size_);
}

Buffer ByteBuffer::Finish() {
  Reserve(0);  // Even an empty Buffer has its padding.
  expected_size_ = size_ + size_ / 8;
  const auto release = [capacity = std::exchange(capacity_, 0)](const uint8_t* data) {
    Free(const_cast<uint8_t*>(data), capacity);
  };
  return {{std::exchange(data_, nullptr), release}, std::exchange(size_, 0)};
}

void ByteBuffer::Swap(ByteBuffer& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  std::swap(expected_size_, other.expected_size_);
}

}  // namespace tensorwire
