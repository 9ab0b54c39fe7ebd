#include "tensorwire/dataset/strata.h"

#include <cmath>

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

constexpr size_t kMostValuesTimesParts = 3'000'000;

std::string_view AsKey(const uint64_t& hash) {
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

}  // namespace

Status Strata::Count(uint64_t hash) {
  const NameId value = *hashes_.Intern(AsKey(hash));
  if (const size_t most = kMostValuesTimesParts / shares_.size(); value >= most) {
    return Fail(Code::kLimit, "there are over ", most,
                " values to stratify by; choose a feature with fewer, such as a class");
  }
  if (value == left_.size()) left_.push_back(0);
  ++left_[value];
  return {};
}

std::vector<uint64_t> Strata::Settle() {
  const size_t parts = shares_.size();
  std::vector<uint64_t> counts(parts);
  std::vector<double> behind(parts);
  room_.resize(left_.size() * parts);
  uint64_t total = 0;
  // The hashes are seeded, so their order is random.
  for (const uint32_t value :
       SortedOrder(left_.size(), [&](uint32_t a, uint32_t b) { return hashes_[a] < hashes_[b]; })) {
    uint64_t* const room = &room_[value * parts];
    uint64_t spare = left_[value];
    total += spare;
    for (size_t part = 0; part < parts; ++part) {
      const double exact = ExactShare(shares_[part], left_[value]);
      room[part] = static_cast<uint64_t>(exact);
      spare -= room[part];
      counts[part] += room[part];
      behind[part] = exact == std::floor(exact)
                         ? -HUGE_VAL
                         : ExactShare(shares_[part], total) - static_cast<double>(counts[part]);
    }
    for (const uint32_t part :
         SortedOrder(parts, [&](uint32_t a, uint32_t b) { return behind[a] > behind[b]; })) {
      if (spare == 0) break;
      --spare;
      ++room[part];
      ++counts[part];
    }
  }
  return counts;
}

Result<uint32_t> Strata::Next(uint64_t hash) {
  const std::optional<NameId> value = hashes_.Find(AsKey(hash));
  if (!value || left_[*value] == 0) return InvalidArgument("the record was not counted");
  return DrawPlace(random_, left_[*value]--, &room_[*value * shares_.size()]);
}

}  // namespace tensorwire
