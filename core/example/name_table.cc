#include "tensorwire/example/name_table.h"

#include "tensorwire/base/sort.h"

namespace tensorwire {
namespace {

size_t Hash(std::string_view name) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  uint64_t hash = name.size();
  const auto mix = [&](uint64_t word) { hash = std::rotl((hash ^ word) * kMultiplier, 29); };
  const Bytes bytes = AsBytes(name);
  if (bytes.size() < 8) {
    for (const uint8_t byte : bytes) hash = hash << 8 | byte;
  } else {
    for (size_t at = 0; at + 8 < bytes.size(); at += 8) mix(Load<uint64_t>(&bytes[at]));
    mix(Load<uint64_t>(&bytes[bytes.size() - 8]));
  }
  mix(0);
  return hash * kMultiplier >> 32;
}

}  // namespace

size_t NameTable::SlotOf(std::string_view name) const {
  const size_t mask = slots_.size() - 1;
  size_t slot = Hash(name) & mask;
  while (slots_[slot] != kFree && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
  return slot;
}

std::optional<NameId> NameTable::Find(std::string_view name) const {
  const NameId id = slots_[SlotOf(name)];
  return id == kFree ? std::nullopt : std::optional(id);
}

Result<NameId> NameTable::Intern(std::string_view name) {
  const size_t slot = SlotOf(name);
  if (slots_[slot] != kFree) return slots_[slot];
  if (size() >= max_names_) {
    return Fail(Code::kLimit, "more distinct feature names than the limit maxFeatureNames of ",
                max_names_);
  }
  const auto id = static_cast<NameId>(size());
  names_.emplace_back(name);
  slots_[slot] = id;
  if (size() * 4 > slots_.size()) {
    slots_.assign(slots_.size() * 2, kFree);
    for (NameId old = 0; old <= id; ++old) slots_[SlotOf(names_[old])] = old;
  }
  return id;
}

std::vector<uint32_t> NameTable::OrderBy(size_t count,
                                         const std::function<NameId(uint32_t)>& name_at) const {
  return SortedOrder(
      count, [&](uint32_t a, uint32_t b) { return names_[name_at(a)] < names_[name_at(b)]; });
}

}  // namespace tensorwire
