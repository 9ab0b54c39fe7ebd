// Owned memory: ByteBuffer grows and is written; Buffer is what it becomes, immutable and shared.

#pragma once

#include <cstdlib>
#include <memory>
#include <utility>

#include "tensorwire/base/buffer_pool.h"
#include "tensorwire/base/bytes.h"

namespace tensorwire {

// An immutable view that keeps its storage alive. Copies and slices share the storage.
class Buffer {
 public:
  Buffer() = default;
  static Buffer CopyOf(Bytes bytes);

  const uint8_t* data() const { return data_.get(); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  PaddedBytes bytes() const { return PaddedBytes::Trust(data(), size_); }
  template <typename T>
  std::span<const T> as() const {
    return {reinterpret_cast<const T*>(data()), size_ / sizeof(T)};
  }
  Buffer Slice(size_t begin, size_t size) const { return {{data_, data() + begin}, size}; }

 private:
  friend class ByteBuffer;
  Buffer(std::shared_ptr<const uint8_t> data, size_t size) : data_(std::move(data)), size_(size) {}

  std::shared_ptr<const uint8_t> data_;
  size_t size_ = 0;
};

// A vector of bytes that leaves new room uninitialised and keeps kPadding spare bytes after its
// capacity, which may be read and overwritten. Growing invalidates pointers into it. Running out of
// memory has the same effect as in `new`.
class ByteBuffer {
 public:
  ByteBuffer() = default;
  explicit ByteBuffer(Bytes bytes) { Append(bytes); }
  ByteBuffer(ByteBuffer&& other) noexcept { Swap(other); }
  ByteBuffer& operator=(ByteBuffer&& other) noexcept {
    Swap(other);
    return *this;
  }
  ~ByteBuffer() { Free(data_, capacity_); }

  uint8_t* data() { return data_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  PaddedBytes bytes() const { return PaddedBytes::Trust(data_, size_); }
  template <typename T>
  std::span<T> as() {
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

  // Makes room for `size` more bytes and returns where they would go.
  uint8_t* Reserve(size_t size) {
    if (size >= capacity_ - size_) [[unlikely]] {
      Grow(size);
    }
    return data_ + size_;
  }
  // Sets the size to one that has been reserved.
  void Resize(size_t size) { size_ = size; }
  void Clear() { size_ = 0; }

  // Adds `count` uninitialised elements and returns the first.
  template <typename T = uint8_t>
  T* Extend(size_t count) {
    uint8_t* room = Reserve(count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T));
    size_ += count * sizeof(T);
    return reinterpret_cast<T*>(room);
  }
  template <typename T>
  void Push(T value) {
    Store(Extend(sizeof value), value);
  }
  void Append(Bytes bytes) { Copy(bytes, Extend(bytes.size())); }
  void Append(std::string_view text) { Append(AsBytes(text)); }
  // Append, with short runs moved by one fixed-size copy where memcpy would be a call.
  void AppendPadded(PaddedBytes bytes) {
    constexpr size_t kShort = 32;
    uint8_t* to = Extend(bytes.size());
    if (bytes.size() - 1 < kShort) {
      std::memcpy(to, bytes.data(), kShort / 2);
      std::memcpy(to + kShort / 2, bytes.data() + kShort / 2, kShort / 2);
    } else {
      Copy(bytes, to);
    }
  }
  // Appends, if that takes one vector and no growing.
  [[gnu::always_inline]] bool TryAppendShort(PaddedBytes bytes) {
    constexpr size_t kShort = 16;
    const size_t size = size_;
    if (bytes.size() > kShort || capacity_ - size <= kShort) return false;
    size_ = size + bytes.size();
    std::memcpy(data_ + size, bytes.data(), kShort);
    return true;
  }
  void DropFront(size_t count);

  // Hands over the contents and leaves this buffer empty. It next grows straight to the same size.
  Buffer Finish();

 private:
  static void Free(uint8_t* data, size_t capacity) {
    buffer_pool::Serves(capacity + kPadding) ? buffer_pool::Give(data, capacity + kPadding)
                                             : std::free(data);
  }
  void Grow(size_t extra);
  void Swap(ByteBuffer& other) noexcept;

  uint8_t* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  size_t expected_size_ = 0;
};

}  // namespace tensorwire
