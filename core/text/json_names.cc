#include "tensorwire/text/json_names.h"

#include "tensorwire/base/simd.h"
#include "tensorwire/text/json_access.h"

namespace tensorwire {
namespace {

// The key, like any part of a block, may be read past its end.
bool IsSame(const Buffer& known, std::string_view key) {
  if (known.size() != key.size()) return false;
  if (key.size() - 1 >= simd::kWidth) return AsText(known.bytes()) == key;
  const simd::Vector differs =
      Load<simd::Vector>(known.data()) != Load<simd::Vector>(AsBytes(key).data());
  return (simd::TopBits(differs) & simd::LowBits(key.size())) == 0;
}

}  // namespace

[[gnu::noinline]] uint32_t JsonNames::ColumnNamed(std::string_view name) {
  const uint32_t column = *names_.Intern(name);
  if (column == nodes_.size()) nodes_.emplace_back().is_chosen = selection_.MayWant(name);
  return column;
}

[[gnu::noinline]] uint32_t JsonNames::Find(uint32_t parent, std::string_view key) {
  const uint32_t column =
      parent == kRoot ? ColumnNamed(key) : ColumnNamed(StrCat(names_[parent], "/", key));
  if (Node& node = nodes_[column]; node.parent != parent) {
    node.parent = parent;
    node.key = Buffer::CopyOf(AsBytes(key));
  }
  return column;
}

void JsonNames::AppendMembers(uint32_t parent, Json object, std::vector<JsonMember>& members) {
  const size_t begin = members.size();
  uint32_t previous = kNoColumn;
  const auto guess = [&]() -> uint32_t& {
    return previous == kNoColumn ? NodeOf(parent).first_member : nodes_[previous].next_member;
  };
  for (Json key = First(object), end = Next(object); key != end; key = Next(ValueOf(key))) {
    uint32_t column = guess();
    if (column == kNoColumn || nodes_[column].parent != parent ||
        !IsSame(nodes_[column].key, TextOf(key))) {
      column = Find(parent, TextOf(key));
      guess() = column;
    }
    previous = column;
    size_t& position = nodes_[column].position;
    if (position >= begin && position < members.size() && members[position].column == column) {
      members[position].value = ValueOf(key);
    } else {
      position = members.size();
      members.push_back({column, ValueOf(key)});
    }
  }
}

}  // namespace tensorwire
