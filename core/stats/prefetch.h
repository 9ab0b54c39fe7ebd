// The tables of all the features do not fit in the CPU's cache together.

#pragma once

#include "tensorwire/base/bytes.h"

namespace tensorwire {

// Reads through a table before so many lookups, if there are enough of them. In order, that is far
// quicker than missing the cache at random. WebAssembly has no prefetch instruction.
[[gnu::noinline]] inline void Prefetch(Bytes table, size_t lookups) {
  constexpr size_t kCacheLine = 64;
  if (4 * lookups < table.size() / kCacheLine) return;
  for (size_t at = 0; at < table.size(); at += kCacheLine)
    [[maybe_unused]] const uint8_t unused = static_cast<const volatile uint8_t&>(table[at]);
}

}  // namespace tensorwire
