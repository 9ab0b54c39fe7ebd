// One compiled sort for every caller, since each instance of std::sort costs the module kilobytes.

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace tensorwire {

// The numbers below `count`, ordered by `less`. Stable, and linear if they are in order already.
std::vector<uint32_t> SortedOrder(size_t count,
                                  const std::function<bool(uint32_t, uint32_t)>& less);

}  // namespace tensorwire
