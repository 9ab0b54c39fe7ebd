// Which columns of a table are imported. One that nothing needs is left out at once, since it may
// be of a type that no feature can hold.

#pragma once

#include <functional>

#include "tensorwire/example/name_table.h"

namespace tensorwire {

class ColumnSelection {
 public:
  // Every column.
  ColumnSelection() = default;
  // As in Edits, a name such as `a` may stand for `a/b`. `tested` are needed whatever the others
  // say, and with `tests_all` every column is, as where whole records are compared.
  ColumnSelection(const std::optional<std::vector<std::string>>& keep,
                  std::span<const std::string> drop, std::span<const std::string> tested,
                  bool tests_all = false);

  // Says whether a name is that of a column with values, and so stands for no group.
  using IsFeature = std::function<bool(std::string_view)>;

  bool tests_all() const { return tests_all_; }
  // Whether the column is in the job's output,
  bool Keeps(std::string_view name, const IsFeature& is_feature) const;
  // and whether it is either that or tested.
  bool Wants(std::string_view name, const IsFeature& is_feature) const {
    return tests_all_ || tested_.Find(name) || Keeps(name, is_feature);
  }
  // For a reader that finds the names as it goes: whether this column, or one under it, may be
  // wanted.
  bool MayWant(std::string_view name) const;

 private:
  bool keeps_all_ = true;
  bool tests_all_ = false;
  NameTable kept_;
  NameTable dropped_;
  NameTable tested_;
  NameTable around_;  // The groups that hold a name which is kept or tested.
};

}  // namespace tensorwire
