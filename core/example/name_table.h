// Numbers feature names from 0, so that the rest of decoding indexes arrays instead of hashing.

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tensorwire/base/status.h"
#include "tensorwire/example/example_view.h"

namespace tensorwire {

class NameTable {
 public:
  explicit NameTable(uint64_t max_names = UINT32_MAX) : max_names_(max_names), slots_(64, kFree) {}

  size_t size() const { return names_.size(); }
  const std::string& operator[](NameId id) const { return names_[id]; }

  std::optional<NameId> Find(std::string_view name) const;
  // The name's number, old or new. Fails past the limit.
  Result<NameId> Intern(std::string_view name);

  // The positions of `items`, features or feature lists, in the byte order of their names.
  template <typename View>
  std::vector<uint32_t> Order(std::span<const View> items) const {
    return OrderBy(items.size(), [&](uint32_t i) { return items[i].name; });
  }
  std::vector<uint32_t> OrderBy(size_t count, const std::function<NameId(uint32_t)>& name_at) const;

 private:
  static constexpr NameId kFree = UINT32_MAX;

  size_t SlotOf(std::string_view name) const;

  uint64_t max_names_;
  std::vector<std::string> names_;
  std::vector<NameId> slots_;  // Open addressing; at most a quarter full.
};

}  // namespace tensorwire
