#include "tensorwire/example/name_order.h"

namespace tensorwire {

std::span<const uint32_t> NameOrder::Of(std::span<const FeatureView> features,
                                        const NameTable& names) {
  // Where new names keep coming, ranking them for each record would take quadratic time.
  if (ranks_.size() < names.size() && (sorted_ += features.size()) >= 2 * names.size()) {
    positions_ = names.OrderBy(names.size(), [](uint32_t name) { return name; });
    ranks_.resize(names.size());
    for (uint32_t rank = 0; rank < ranks_.size(); ++rank) ranks_[positions_[rank]] = rank;
    present_.resize((names.size() + 63) / 64);
    sorted_ = 0;
  }
  if (ranks_.size() < names.size() || present_.size() > 8 * features.size())
    return order_ = names.Order(features);

  for (uint32_t i = 0; i < features.size(); ++i) {
    const uint32_t rank = ranks_[features[i].name];
    positions_[rank] = i;
    present_[rank / 64] |= uint64_t{1} << rank % 64;
  }
  order_.resize(features.size());
  uint32_t* to = order_.data();
  for (size_t word = 0; word < present_.size(); ++word) {
    for (uint64_t bits = std::exchange(present_[word], 0); bits != 0; bits &= bits - 1)
      *to++ = positions_[word * 64 + std::countr_zero(bits)];
  }
  return order_;
}

}  // namespace tensorwire
