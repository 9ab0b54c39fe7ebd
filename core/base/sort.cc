#include "tensorwire/base/sort.h"

#include <algorithm>
#include <numeric>

namespace tensorwire {

std::vector<uint32_t> SortedOrder(size_t count,
                                  const std::function<bool(uint32_t, uint32_t)>& less) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  const auto before = [&](uint32_t a, uint32_t b) { return less(a, b); };
  if (!std::is_sorted(order.begin(), order.end(), before))
    std::stable_sort(order.begin(), order.end(), before);
  return order;
}

}  // namespace tensorwire
