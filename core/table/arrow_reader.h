// Copies some rows of an array of Arrow's C data interface into our own Arrays, and checks them on
// the way, since they may come from a damaged file.

#pragma once

#include "tensorwire/array/array.h"
#include "tensorwire/table/arrow_schema.h"

namespace tensorwire {

// Copies `size` bytes from `begin` of one of an ArrowArray's buffers. False if it is shorter than
// that. The interface does not say how long a buffer is, so a host that knows has its own function.
using CopyBuffer = bool (*)(const void* buffer, uint64_t begin, size_t size, uint8_t* to);
// For buffers that are addresses, from a producer that is trusted.
bool CopyFromMemory(const void* buffer, uint64_t begin, size_t size, uint8_t* to);

class ArrowReader {
 public:
  explicit ArrowReader(CopyBuffer copy = CopyFromMemory) : copy_(copy) {}

  // Dictionaries and views are spelled out, a boolean takes a byte, and every list has offsets from
  // 0. It fails with kLimit before it copies more than `most_bytes`. The dictionaries of `array`
  // are kept until ForgetDictionaries.
  Result<Array> Read(const ArrowField& field, const ArrowArray& array, uint64_t begin, size_t count,
                     uint64_t most_bytes);
  void ForgetDictionaries() { dictionaries_.clear(); }

 private:
  // Elements of one array. `begin` includes the array's own offset.
  struct Range {
    const ArrowField& field;
    const ArrowArray& array;
    uint64_t begin;
    size_t count;
  };

  Result<Array> Gather(const ArrowField& field, const ArrowArray& array, uint64_t begin,
                       uint64_t count);
  Result<Array> GatherValues(const Range& range, const Buffer& validity);
  Result<Array> GatherViews(const Range& range, const Array& nulls);
  Result<Array> GatherFromDictionary(const Range& range, const Array& nulls);
  // Offsets from 0, and where the first of them was.
  Result<std::pair<Buffer, uint64_t>> Offsets(const Range& range);
  Result<Buffer> Bits(const Range& range, int buffer);
  Result<Buffer> Part(const Range& range, int buffer, uint64_t begin, uint64_t size);
  Status Spend(uint64_t bytes);

  CopyBuffer copy_;
  uint64_t bytes_left_ = 0;
  std::vector<std::pair<const ArrowArray*, Array>> dictionaries_;
};

// Where both bitmaps are set. An empty one is set everywhere.
Buffer BothValid(const Buffer& a, const Buffer& b);
// Any integers, or booleans, as int64. A uint64 keeps its bits.
Array WidenedIntegers(const Array& integers);

}  // namespace tensorwire
