// Keeps large blocks of memory for the next buffer. The system would take their pages back, and
// getting new ones costs more than decoding into them. WebAssembly never gives pages back, and has
// no pool.

#pragma once

#include <cstddef>
#include <cstdint>

namespace tensorwire::buffer_pool {

// Whether blocks of this size come from the pool.
constexpr bool Serves([[maybe_unused]] size_t size) {
#ifdef __EMSCRIPTEN__
  return false;
#else
  return size >= size_t{32} << 10 && size <= size_t{32} << 20;
#endif
}

// Any thread may call these. Take rounds `size` up, and Give needs that size.
uint8_t* Take(size_t& size);
void Give(uint8_t* block, size_t size);

}  // namespace tensorwire::buffer_pool
