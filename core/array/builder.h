// Building arrays an element at a time. Finish leaves a builder empty and ready for reuse. Callers
// keep totals within kMaxOffset.

#pragma once

#include "tensorwire/array/array.h"

namespace tensorwire {

// The offsets and validity of a list.
class ListBuilder {
 public:
  size_t length() const { return offsets_.size() / sizeof(int32_t); }

  // Adds an element that spans the next `size` elements of the child.
  void Add(size_t size) { offsets_.Push(static_cast<int32_t>(std::exchange(end_, end_ + size))); }
  void AddNulls(size_t count);
  // Add in bulk: write up to `most` offsets at the address, then commit them and the child's size.
  int32_t* Reserve(size_t most) {
    return reinterpret_cast<int32_t*>(offsets_.Reserve(most * sizeof(int32_t)));
  }
  void Commit(size_t count, size_t end) {
    offsets_.Resize(offsets_.size() + count * sizeof(int32_t));
    end_ = end;
  }
  Array Finish(Array child);
  Buffer FinishOffsets();

 private:
  void CoverWithValidity(size_t length);

  ByteBuffer offsets_;
  ByteBuffer validity_;  // Lags behind: what it does not cover is valid.

  size_t end_ = 0;
};

// A primitive or binary array; which, is said at the end.
class ValuesBuilder {
 public:
  // For elements of a fixed size.
  ByteBuffer& bytes() { return bytes_; }
  size_t byte_size() const { return bytes_.size() + strings_.length() * sizeof(int32_t); }
  size_t string_count() const { return strings_.length(); }

  void AddString(PaddedBytes value) {
    strings_.Add(value.size());
    bytes_.AppendPadded(value);
  }
  void AddString(Bytes value) { Copy(value, ExtendString(value.size())); }
  // AddString for many short ones, with no checks for room. `for_each(add)` gives them: `most` or
  // fewer, of at most `size` bytes in all.
  template <typename ForEach>
  void AddStrings(size_t most, size_t size, ForEach for_each) {
    int32_t* const offsets = strings_.Reserve(most);
    size_t count = 0;
    size_t end = bytes_.size();
    uint8_t* const bytes = bytes_.Reserve(size) - end;
    for_each([&](PaddedBytes value) {
      offsets[count++] = static_cast<int32_t>(end);
      CopyPadded(value, bytes + end);
      end += value.size();
    });
    strings_.Commit(count, end);
    bytes_.Resize(end);
  }
  // Adds a string for the caller to write.
  uint8_t* ExtendString(size_t size) {
    strings_.Add(size);
    return bytes_.Extend(size);
  }
  // Adds `count` elements of a primitive or binary array.
  void AddFrom(const Array& source, size_t begin, size_t count);
  // Adds `count` zeros or empty strings.
  void AddZeros(DType dtype, size_t count);

  Array Finish(DType dtype);

 private:
  // With no call, which would be slow for a short run. It may write 15 bytes more.
  [[gnu::always_inline]] static void CopyPadded(PaddedBytes from, uint8_t* to) {
    constexpr size_t kStep = 16;
#pragma GCC unroll 1
    for (size_t at = 0; at < from.size(); at += kStep)
      std::memcpy(to + at, from.data() + at, kStep);
  }

  ByteBuffer bytes_;
  ListBuilder strings_;
};

}  // namespace tensorwire
