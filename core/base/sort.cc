#include "tensorwire/base/sort.h"

#include <algorithm>
#include <numeric>

namespace tensorwire {

std::vector<uint32_t> SortedOrder(size_t count,
                                  const std::function<bool(uint32_t, uint32_t)>& less) {
  std::vector<uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  if (!std::is_sorted(order.begin(), order.end(), std::cref(less))) {
    std::stable_sort(order.begin(), order.end(), std::cref(less));
  }
  return order;
}

}  // namespace tensorwire
