#include "tensorwire/table/selection.h"

namespace tensorwire {
namespace {

// Whether `test` holds for any of "a" and "a/b", given "a/b/c".
template <typename Test>
bool AnyGroupOf(std::string_view name, Test test) {
  for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
    if (test(name.substr(0, end))) return true;
  }
  return false;
}

}  // namespace

ColumnSelection::ColumnSelection(const std::optional<std::vector<std::string>>& keep,
                                 std::span<const std::string> drop,
                                 std::span<const std::string> tested, bool tests_all)
    : keeps_all_(!keep), tests_all_(tests_all) {
  const auto add = [&](std::span<const std::string> names, NameTable& table) {
    for (const std::string& name : names) {
      static_cast<void>(table.Intern(name));
      if (&table == &dropped_) continue;
      AnyGroupOf(name, [&](std::string_view group) { return !around_.Intern(group).ok(); });
    }
  };
  if (keep) add(*keep, kept_);
  add(drop, dropped_);
  add(tested, tested_);
}

bool ColumnSelection::Keeps(std::string_view name, const IsFeature& is_feature) const {
  const auto is_in = [&](const NameTable& names) {
    return names.Find(name) || AnyGroupOf(name, [&](std::string_view group) {
             return names.Find(group) && !is_feature(group);
           });
  };
  return (keeps_all_ || is_in(kept_)) && !is_in(dropped_);
}

bool ColumnSelection::MayWant(std::string_view name) const {
  if (tests_all_ || tested_.Find(name) || around_.Find(name)) return true;
  const auto is_kept = [&](std::string_view one) { return kept_.Find(one).has_value(); };
  return !dropped_.Find(name) && (keeps_all_ || is_kept(name) || AnyGroupOf(name, is_kept));
}

}  // namespace tensorwire
