#include "tensorwire/stats/tally.h"

namespace tensorwire {

bool Tally::Add(const Place& place, size_t listed) {
  if (count > 0 && !IsBefore(last, place)) return false;
  last = place;
  if (first.size() < listed) {
    first.push_back(place);
    most_listed = static_cast<uint32_t>(listed);
  }
  return ++count == 1;
}

void Tally::Merge(const Tally& other) {
  count += other.count;
  most_listed = std::max(most_listed, other.most_listed);
  std::vector<Place> both(first.size() + other.first.size());
  std::merge(first.begin(), first.end(), other.first.begin(), other.first.end(), both.begin(),
             IsBefore);
  both.resize(std::min<size_t>(both.size(), most_listed));
  first = std::move(both);
}

void Extremes::Merge(const Extremes& other) {
  if (other.empty()) return;
  if (empty()) return void(*this = other);
  if (other.min < min || (other.min == min && IsBefore(other.min_at, min_at)))
    std::tie(min, min_at) = std::tie(other.min, other.min_at);
  if (other.max > max || (other.max == max && IsBefore(other.max_at, max_at)))
    std::tie(max, max_at) = std::tie(other.max, other.max_at);
}

}  // namespace tensorwire
