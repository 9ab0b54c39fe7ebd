// The values that Arrow and Parquet store as so many bytes.

#pragma once

#include "tensorwire/base/buffer.h"

namespace tensorwire {

// Every digit of a little-endian integer of 4 to 32 bytes, with a point before the last `scale`.
void AppendDecimal(Bytes integer, int32_t scale, ByteBuffer& out);

// As in "123e4567-e89b-12d3-a456-426614174000".
void AppendUuid(Bytes uuid, ByteBuffer& out);

inline constexpr int64_t kJulianDayOf1970 = 2'440'588;

struct Int96Time {
  int64_t days;  // Since 1970.
  int64_t nanoseconds;
};
Int96Time ReadInt96(Bytes stored);

}  // namespace tensorwire
