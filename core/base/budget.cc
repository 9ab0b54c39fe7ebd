#include "tensorwire/base/budget.h"

namespace tensorwire {

Status Budget::Spend(const char* what, uint64_t count, uint64_t each) {
  if (each != 0 && count > left_ / each) {
    return Fail(Code::kLimit, what,
                " would take more elements than the limit maxImpliedElements of ",
                limits_.max_implied_elements);
  }
  left_ -= count * each;
  return {};
}

Status CheckArraySize(uint64_t count, uint64_t size) {
  if (size == 0 || count <= INT32_MAX / size) return {};
  return Fail(Code::kLimit, "the result would be larger than the 2 GiB that one array can hold");
}

}  // namespace tensorwire
