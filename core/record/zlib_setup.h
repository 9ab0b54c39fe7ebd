// What inflating and deflating have in common. Not for use outside this folder.

#pragma once

#include <zlib.h>

#include <memory>

#include "tensorwire/record/record.h"

namespace tensorwire {

// A stream that allocates with `new`, so that zlib never has a lack of memory to report.
inline std::unique_ptr<z_stream> NewZlibStream() {
  auto stream = std::make_unique<z_stream>();
  stream->zalloc = [](void*, uInt count, uInt size) {
    return ::operator new (size_t{count} * size);
  };
  stream->zfree = [](void*, void* memory) { ::operator delete(memory); };
  return stream;
}

inline int ZlibWindowBits(Compression compression) {
  constexpr int kWrapInGzip = 16;
  return MAX_WBITS + (compression == Compression::kGzip ? kWrapInGzip : 0);
}

}  // namespace tensorwire
